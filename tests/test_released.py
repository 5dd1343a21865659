"""A program written against a release keeps working: later versions may only add."""

import json
from pathlib import Path

import pytest
from released_surface import call_outcome, command_outcome, names

OBSERVERS = {"names": lambda _: names(), "commands": command_outcome, "calls": call_outcome}
RECORDS = [
    pytest.param(*case, id=f"{path.stem}: {case[1] or case[0]}")
    for path in sorted(Path(__file__).with_name("released").glob("*.jsonl"))
    for case in map(json.loads, path.read_text("utf-8").splitlines())
]


# What has changed on purpose, and what it is now. CHANGELOG.md has an upgrade step for each.
CHANGED = {("python", "annotate", "crop"): [None, "None"]}


def upgraded(released, path=()):
    if isinstance(released, dict):
        return {key: upgraded(value, (*path, key)) for key, value in released.items()}
    return CHANGED.get(path, released)


def without_additions(now, released):
    if isinstance(now, dict) and isinstance(released, dict):
        return {key: without_additions(now[key], released[key]) for key in now.keys() & released}
    return now


@pytest.mark.parametrize(("kind", "case", "released"), RECORDS)
def test_it_gives_what_the_release_gave(kind, case, released):
    assert without_additions(OBSERVERS[kind](case), released) == upgraded(released)
