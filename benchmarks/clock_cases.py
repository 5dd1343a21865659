"""The clock's part of the accuracy benchmark: each picture is right, refused or wrong."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import tokivision
from samples import clock, diagram, marks
from tokivision import ClockResult, Status

SHARED = Path(__file__).resolve().parents[2] / "shared"
PICTURES = SHARED / "clock"
REAL_FRAME = PICTURES / "real" / "pc-10.jpg"
# As given by the people who published the pictures.
REAL_DIGITS = (2, 4, 1, 3, 4, 3, 5, 2, 1, 4)
DIAGRAM_DIGITS = (2, 2, 1, 1, 3, 2)
# In each of these, a live disc is covered or outside the picture.
HIDDEN_SLOTS = {"grey-cover-08.jpg": 7, "grey-cover-10.jpg": 9, "cut-off.jpg": 3}
RENDERED_KINDS = {
    "everyday": clock.EVERYDAY_CONDITIONS,
    "harder": clock.HARDER_CONDITIONS,
    "phone": clock.PHONE_CONDITIONS,
}

Outcome = tuple[str, str, str]


def verdict(result: ClockResult, digits: Sequence[int | None], played: Sequence[int] = ()) -> str:
    """Right only if every digit is, and the order wins by the rules, checked without the solver."""
    if result.status in (Status.UNSURE, Status.NOT_FOUND):
        return "refused"
    if result.digits != tuple(
        None if slot in played else digit for slot, digit in enumerate(digits)
    ):
        return "wrong"
    if result.winning_next:
        return "refused"
    game, count = [*played, *(result.order or ())], len(digits)
    values = {slot: digit for slot, digit in enumerate(digits) if digit}
    legal = sorted(game) == list(values) and all(
        (after - slot) % count in (values[slot] % count, -values[slot] % count)
        for slot, after in pairwise(game)
    )
    return "right" if legal else "wrong"


def photographed() -> Iterator[Outcome]:
    """Kind, condition and verdict for each third-party picture, where those are present."""
    if not PICTURES.is_dir():
        return
    yield "real", "game frame", verdict(tokivision.solve_image(REAL_FRAME), REAL_DIGITS)
    result = tokivision.solve_image(PICTURES / "plain" / "diagram-221132.png")
    yield "real", "diagram", verdict(result, DIAGRAM_DIGITS)
    for path in [*PICTURES.glob("none/*"), *SHARED.glob("hp35s/real/*")]:
        yield "real", "no clock", _absence_verdict(tokivision.solve_image(path))
    for folder in ("recomposed", "looks", "hard", "cameras", "marked"):
        for line in (PICTURES / folder / "truth.jsonl").read_text("utf-8").splitlines():
            truth = json.loads(line)
            result = tokivision.solve_image(PICTURES / folder / truth["file"])
            outcome = verdict(result, truth["digits"], truth.get("played", ()))
            yield f"recomposed, {folder}/", truth["file"].rpartition("-")[0], outcome
    for name, slot in HIDDEN_SLOTS.items():
        result = tokivision.solve_image(PICTURES / "faults" / name)
        named = result.status is Status.UNSURE and slot in (result.doubtful or ())
        yield "recomposed, faults/", "a hidden disc is named", "right" if named else "wrong"


def rendered(seed: int, kind: str) -> Outcome:
    """Successive seeds take the conditions of that kind in turn."""
    conditions = RENDERED_KINDS[kind]
    condition = conditions[seed % len(conditions)]
    sample = clock.render(seed, condition)
    outcome = verdict(tokivision.solve_image(sample.image), sample.digits, sample.played)
    return f"rendered, {kind}", condition, outcome


def rendered_with_a_mark(seed: int, held_out: bool) -> Outcome:
    """Successive seeds take the kinds of mark in turn."""
    kinds = marks.HELD_OUT_KINDS if held_out else marks.FAMILIAR_KINDS
    kind = kinds[seed % len(kinds)]
    sample = clock.render_marked(seed, kind)
    outcome = verdict(tokivision.solve_image(sample.image), sample.digits, sample.played)
    return f"rendered, {'held-out' if held_out else 'familiar'} marks", kind, outcome


def rendered_diagram(seed: int) -> Outcome:
    conditions = (*diagram.CONDITIONS, "not digits")
    condition = conditions[seed % len(conditions)]
    if condition == "not digits":
        result = tokivision.solve_image(diagram.render_decoy(seed).image)
        return "rendered", condition, _absence_verdict(result)
    sample = diagram.render(seed, condition)
    result = tokivision.solve_image(sample.image)
    if result.status in (Status.UNSURE, Status.NOT_FOUND):
        return "rendered", condition, "refused"
    # These digits are random, and often have no solution.
    return "rendered", condition, "right" if result.digits == tuple(sample.digits) else "wrong"


def _absence_verdict(result: ClockResult) -> str:
    return {Status.NOT_FOUND: "right", Status.UNSURE: "refused"}.get(result.status, "wrong")
