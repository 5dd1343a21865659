"""results.jsonl and the index.html gallery."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import jinja2

from ...api.results import Status
from ...i18n import N_, _, language, ngettext, series
from ..terminal import printable
from .job import UNSHOWN
from .ledger import Card, Ledger

RESULTS = "results.jsonl"
_GALLERY = "index.html"
_GALLERY_MARK = re.compile(rb'<title>tokivision: [\d, of]+ pictures?: |content="tokivision batch"')

# In the gallery's order: what the player can mend comes first.
_STATUS_WORDS = {
    Status.UNSURE: N_("unsure"),
    Status.UNSOLVABLE: N_("unsolvable"),
    Status.NOT_FOUND: N_("not found"),
    Status.BAD_INPUT: N_("bad input"),
    Status.UNAVAILABLE: N_("unavailable"),
    Status.SOLVED: N_("solved"),
}


def summary(cards: Sequence[Card], total: int) -> str:
    """As "5 pictures: 4 solved, 1 unsure.", or "5 of 22 pictures: ..." for a part of them."""
    counts = Counter(card.status for card in cards)
    parts = series(
        _("{count:,} {status}", count=counts[status], status=_(_STATUS_WORDS[status]))
        for status in dict.fromkeys([Status.SOLVED, *filter(counts.get, _STATUS_WORDS)])
    )
    if len(cards) < total:
        return _(
            "{done:,} of {total:,} pictures: {parts}.", done=len(cards), total=total, parts=parts
        )
    return ngettext("{count} picture: {parts}.", "{count:,} pictures: {parts}.", total, parts=parts)


def write_reports(ledger: Ledger, cards: Sequence[Card], total: int) -> list[Path]:
    """Returns where the results and the gallery went."""
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(printable=printable, link=lambda path: quote(os.fsencode(path)))
    template = environment.from_string(Path(__file__).with_name("gallery.html").read_text("utf-8"))
    sections = [
        (status, _(words), alike)
        for status, words in _STATUS_WORDS.items()
        if (alike := [card for card in cards if card.status is status])
    ]
    gallery = template.render(
        _=_,
        parse=json.loads,
        unshown=UNSHOWN,
        language=language(),
        summary=summary(cards, total),
        unfinished=len(cards) < total,
        sections=sections,
    )
    results = "".join(f"{card.record}\n" for card in cards)
    return ledger.write_reports(
        {RESULTS: results.encode(), _GALLERY: gallery.encode()}, _recognised
    )


def _recognised(out: Path) -> Iterator[str]:
    """The reports that look like a batch's. Results alone might be those of `solve --json`."""
    with suppress(OSError):
        if _GALLERY_MARK.search((out / _GALLERY).read_bytes()):
            yield _GALLERY
            lines = (out / RESULTS).read_bytes().splitlines()
            if all(line.startswith(b'{"schema": 1, "status": ') for line in lines):
                yield RESULTS
