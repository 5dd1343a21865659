"""Sentences in the reader's language. Each language is one gettext catalogue in languages/.

A message is a whole sentence with named fields, as in _("Wrote {path}", path=path).
"""

import errno
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, reduce
from pathlib import Path

ENGLISH = "en"
CATALOGUES = Path(__file__).parent / "languages"
# Enough to recognise what was typed, and short enough to keep a message on one line.
_QUOTE_LENGTH = 40
# A keyword of a .po file, with the comments before it and the strings after it.
_PO_FIELD = re.compile(r'^((?:#.*\n)*)(msgid|msgstr)(\[\d+\])? ((?:".*"\s*)+)', re.MULTILINE)
_FUZZY = re.compile(r"^#,.*\bfuzzy\b", re.MULTILINE)

# A new thread or process starts in English, so it must be told its request's language.
_language = ContextVar("language", default=ENGLISH)
language = _language.get


class Translated(str):
    """Text in another language. It keeps its English, which is what JSON carries."""

    english: str

    def __str__(self) -> str:
        return self  # A copy, as of an error's message, would lose the English.


def english(text: str) -> str:
    return text.english if isinstance(text, Translated) else text


def languages() -> list[str]:
    """As browsers write them: the catalogue pt_BR.po is the language pt-BR."""
    return [ENGLISH, *sorted(path.stem.replace("_", "-") for path in CATALOGUES.glob("*.po"))]


def catalogue_path(code: str) -> Path:
    return CATALOGUES / f"{code.replace('-', '_')}.po"


def best_language(tags: Iterable[str], default: str = ENGLISH) -> str:
    """The first that is spoken here, of tags such as ja, ja-JP;q=0.9 and ja_JP.UTF-8."""
    known = {code.lower(): code for code in languages()}
    parts = (re.split("[-_.;@]", tag.strip().lower()) for tag in tags)
    wanted = (code for each in parts for code in ("-".join(each[:2]), each[0]))
    return next((known[code] for code in wanted if code in known), default)


@contextmanager
def speaking(tag: str) -> Iterator[None]:
    token = _language.set(best_language([tag]))
    try:
        yield
    finally:
        _language.reset(token)


@cache
def catalogue(code: str) -> dict[str, str]:
    """Each translation by its English. The forms of a plural are under "English[0]" and so on.

    The .po file is read as it is, so there is no compiled copy to go stale.
    """
    source = "" if code == ENGLISH else catalogue_path(code).read_text("utf-8")
    entries, message, is_draft = {}, "", False
    for comments, keyword, form, strings in _PO_FIELD.findall(source):
        text = "".join(map(json.loads, re.findall('".*"', strings)))
        if keyword == "msgid":
            # As in gettext, a fuzzy entry is not used, unless it is the header.
            message, is_draft = text, bool(text and _FUZZY.search(comments))
        elif text and not is_draft:
            entries[message + form] = text
    return entries


def _(message: str, /, **fields: object) -> str:
    return _filled(message, message, fields)


def N_(message: str) -> str:  # noqa: N802 (gettext's name for it)
    """Marks a sentence in a table, which `_` translates when it is used."""
    return message


def ngettext(one: str, many: str, count: int, /, **fields: object) -> str:
    """The form that suits `count`, which is also a field."""
    key = f"{one}[{_plural_rule(language())(count)}]"
    return _filled(one if count == 1 else many, key, fields | {"count": count})


@cache
def _plural_rule(code: str) -> Callable[[int], int]:
    if not (rule := re.search("plural=([^;\n]+)", catalogue(code).get("", ""))):
        return int
    import gettext

    return gettext.c2py(rule[1])


def _filled(message: str, key: str, fields: dict[str, object]) -> str:
    in_english = {name: getattr(field, "english", field) for name, field in fields.items()}
    if language() == ENGLISH:
        return message.format_map(in_english)
    text = Translated(catalogue(language()).get(key, message).format_map(fields))
    text.english = message.format_map(in_english)
    return text


def sentences(*said: str | None) -> str:
    """One after another, leaving out the empty ones. Unlike `join`, this keeps their English."""
    return chained(N_("{first} {second}"), filter(None, said))


def series(items: Iterable[object]) -> str:
    """A, B, C."""
    return chained(N_("{first}, {second}"), items)


# "none" is for a list that is denied, as in "Nothing points at A or B". English says "or" there,
# and other languages do not.
_CONJUNCTIONS = {
    "and": N_("{items} and {last}"),
    "or": N_("{items} or {last}"),
    "none": N_("{denied} or {last}"),
}


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """One or more items as in a sentence: A, B and C."""
    *others, last = items
    if not others:
        return series([last])
    return _(_CONJUNCTIONS[conjunction], items=series(others), denied=series(others), last=last)


def chained(joint: str, items: Iterable[object]) -> str:
    texts = list(map(str, items)) or [""]
    return reduce(lambda first, second: _(joint, first=first, second=second), texts)


def ended(caption: str) -> str:
    """With a full stop, which a caption lacks."""
    return _("{sentence}.", sentence=caption)


def quoted(text: str) -> str:
    return _('"{text}"', text=text if len(text) <= _QUOTE_LENGTH else f"{text[:_QUOTE_LENGTH]}...")


_CAUSES: dict[int | None, str] = {
    errno.ENOENT: N_("No such file or directory"),
    errno.EACCES: N_("Permission denied"),
    errno.ENOSPC: N_("No space left on device"),
}


def cause_of(error: Exception) -> str:
    """On one line, with no full stop. The system words its errors in English."""
    if known := _CAUSES.get(getattr(error, "errno", None)):
        return _(known)
    if error.args and isinstance(error.args[0], Translated):
        return error.args[0]
    return " ".join(str(getattr(error, "strerror", None) or error).split()).rstrip(".")
