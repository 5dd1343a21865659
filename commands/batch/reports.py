"""results.jsonl and the index.html gallery."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote

import jinja2

from ...api.results import Status
from ...i18n import N_, _, language, ngettext, series
from ..files import free_name, numbered, write_whole
from ..terminal import printable
from . import HIDDEN_FOLDER
from .cards import Card
from .entries import write_stored
from .job import UNSHOWN
from .plan import public_name
from .stamps import digest_of, file_digest

RESULTS = "results.jsonl"
_GALLERY = "index.html"
_QUOTED_COMMAND = re.compile("`((?:tokivision|pip|-)[^`]*)`")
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


def write_reports(out: Path, cards: Sequence[Card], total: int) -> list[Path]:
    """Returns where the results and the gallery went."""
    public, published = public_name(out), [card.published() for card in cards]
    sections = [
        (status, _(words), alike)
        for status, words in _STATUS_WORDS.items()
        if (alike := [card for card in published if card.status is status])
    ]
    gallery = _template().render(
        _=_,
        out=public,
        unshown=UNSHOWN,
        language=language(),
        summary=summary(cards, total),
        unfinished=len(cards) < total,
        commands_work=all(card.works_in_public(out) for card in cards),
        sections=sections,
    )
    results = "".join(f"{json.dumps(card.to_dict(public))}\n" for card in published)
    return _write(out, {RESULTS: results.encode(), _GALLERY: gallery.encode()})


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(
        printable=printable,
        link=lambda path: quote(os.fsencode(path)),
        around_commands=_QUOTED_COMMAND.split,
    )
    return environment.from_string(Path(__file__).with_name("gallery.html").read_text("utf-8"))


def _write(out: Path, reports: dict[str, bytes]) -> list[Path]:
    """Each takes its own name or, past a file that is not ours, NAME.2.EXT and so on."""
    listing = out / HIDDEN_FOLDER / "reports.json"
    try:
        ours = set(dict(json.loads(listing.read_bytes())["reports"]).values()) - {None}
    except (OSError, ValueError, TypeError, LookupError):
        ours = {file_digest(out / name) for name in _recognised(out)}
    ours |= {digest_of(data) for data in (b"", *reports.values())}

    def is_taken(path: Path) -> bool:
        return os.path.lexists(path) and file_digest(path) not in ours

    paths, digests = [], {}
    for name, data in reports.items():
        paths.append(path := free_name(partial(numbered, out / name), is_taken))
        # An earlier run may have needed another name, and its report would now be untrue.
        for other in out.glob(name.replace(".", ".[0-9]*.")):
            if other != path and not is_taken(other) and other.stat().st_size:
                other.unlink()
        # Both are ours, whenever the run is killed.
        digests |= {name: digest_of(data), f"{name} before": file_digest(path)}
    write_stored(listing, {"reports": digests})
    for path, data in zip(paths, reports.values(), strict=True):
        write_whole(path, data)
    return paths


def _recognised(out: Path) -> Iterator[str]:
    """The reports that look like a batch's, where the list of them is lost or, as in 0.1, not kept.

    Results alone might be those of `solve --json`.
    """
    with suppress(OSError):
        if _GALLERY_MARK.search((out / _GALLERY).read_bytes()):
            yield _GALLERY
            lines = (out / RESULTS).read_bytes().splitlines()
            if all(line.startswith(b'{"schema": 1, "status": ') for line in lines):
                yield RESULTS
