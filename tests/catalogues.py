"""Finds every sentence in the source. As a script, it brings the catalogues up to date.

`python tests/catalogues.py` adds each new sentence with no translation, and drops the unused.
`python tests/catalogues.py fr` also starts a catalogue for that language.
"""

import ast
import re
import sys
from html.parser import HTMLParser

from babel.messages import Catalog, extract, pofile
from jinja2.ext import babel_extract

from support import ROOT
from tokivision.i18n import ENGLISH, catalogue_path, languages

KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2)}
# These translate their message if they are given fields.
WITH_FIELDS = ("BadInputError", "UnavailableError", "warn")
IN_SCRIPT = re.compile(r"""\bN?_\(\s*((["'])(?:\\.|(?!\2).)*\2)""")
TOOLS = ("benchmarks", "samples", "training")
PACKAGES = [
    path.parent.name for path in ROOT.glob("*/__init__.py") if path.parent.name not in TOOLS
]
ATTRIBUTES = ("aria-label", "placeholder", "title", "alt")
NEVER_CLOSED = ("area", "br", "col", "hr", "img", "input", "link", "meta", "source", "track", "wbr")


class PageSentences(HTMLParser):
    """What the page's script translates in a document: its text, and some attributes."""

    def __init__(self, html):
        super().__init__()
        self.found, self.skipping = [], [False]
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        skip = self.skipping[-1] or tag in ("script", "style") or ("translate", "no") in attrs
        self.skipping.append(skip)
        for name, value in attrs:
            if name in ATTRIBUTES:
                self.handle_data(value or "")
        if tag in NEVER_CLOSED:
            self.skipping.pop()

    def handle_endtag(self, tag):
        if tag not in NEVER_CLOSED:
            self.skipping.pop()

    def handle_data(self, data):
        if not self.skipping[-1] and (text := " ".join(data.split())):
            self.found.append(text)


def name_of(call):
    return getattr(call.func, "id", getattr(call.func, "attr", ""))


def marked_calls(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Call) and (
            name_of(node) in KEYWORDS or (name_of(node) in WITH_FIELDS and node.keywords)
        ):
            yield node


def sentences_in(path):
    """Each is a string or, for a plural, a pair."""
    source = path.read_text("utf-8")
    if path.suffix == ".js":
        return [ast.literal_eval(found[1]) for found in IN_SCRIPT.finditer(source)]
    if path.suffix == ".py":
        calls = [call.args[: 1 + (name_of(call) == "ngettext")] for call in marked_calls(path)]
        texts = [[each.value for each in call if isinstance(each, ast.Constant)] for call in calls]
        return [tuple(each) if each[1:] else each[0] for each in texts if each]
    if path.is_relative_to(ROOT / "web"):
        return PageSentences(source).found if (ROOT / "web/page/language.js").exists() else []
    found = extract.extract_from_file(babel_extract, path, KEYWORDS, options={"silent": "false"})
    return [message for _, message, *_ in found]


def source_files():
    inside = (path for package in PACKAGES for path in (ROOT / package).rglob("*"))
    return [
        path for path in (*ROOT.glob("*.py"), *inside) if path.suffix in (".py", ".js", ".html")
    ]


def source_sentences():
    return {sentence for path in source_files() for sentence in sentences_in(path)}


def read(code):
    with catalogue_path(code).open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def update(code, sentences):
    old = read(code) if catalogue_path(code).exists() else Catalog(code.replace("-", "_"))
    header = (
        f"Language: {code}\nContent-Type: text/plain; charset=UTF-8\n"
        f"Plural-Forms: {old.plural_forms}\n"
    )
    entries = [f'msgid ""\nmsgstr {pofile.normalize(header, width=0)}\n']
    for sentence in sorted(sentences, key=lambda each: each if isinstance(each, str) else each[0]):
        known = old.get(sentence)
        flags = "#, fuzzy\n" if known and known.fuzzy else ""
        known = known.string if known and known.pluralizable != isinstance(sentence, str) else None
        if isinstance(sentence, str):
            fields = {"msgid": sentence, "msgstr": known or ""}
        else:
            forms = known or [""] * old.num_plurals
            fields = {"msgid": sentence[0], "msgid_plural": sentence[1]}
            fields |= {f"msgstr[{index}]": form for index, form in enumerate(forms)}
        lines = (f"{key} {pofile.escape(text)}\n" for key, text in fields.items())
        entries.append(flags + "".join(lines))
        if flags or not all(fields.values()):
            print(f"{code}: {fields['msgid']}")
    catalogue_path(code).write_text("\n".join(entries), "utf-8", newline="\n")


if __name__ == "__main__":
    for code in {*languages(), *sys.argv[1:]} - {ENGLISH}:
        update(code, source_sentences())
