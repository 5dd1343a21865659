"""Ways to fill a batch's input folder, and to read its output."""

import json
from html.parser import HTMLParser
from pathlib import Path

from tokivision.vision import picture


def save(name, image):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(picture.encode(image, path.suffix))


def in_this_process(work, tasks, _count):
    """Stands in for the worker processes, which take longer to start than to work."""
    return ((task, work(task)) for task in tasks)


def by_name(lines):
    records = [json.loads(line) for line in lines.splitlines()]
    named = {Path(record["source"]).name: record for record in records}
    assert len(named) == len(records)
    return named


def stored(out="out", name="results.jsonl"):
    return by_name(Path(out, name).read_text())


class Gallery(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.links, self.pictures, self.text = [], [], ""
        self.commands, self._in_command = [], False
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.links += [value for name, value in attrs if name in ("src", "href")]
        self.pictures += [value for name, value in attrs if name == "src"]
        self._in_command = ("class", "command") in attrs

    def handle_endtag(self, tag):
        self._in_command = False

    def handle_data(self, data):
        self.text += data
        self.commands += [data] * self._in_command
