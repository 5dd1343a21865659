"""The catalogues match the source, and a language belongs to whoever asked for it."""

import ast
import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import catalogues
from tokivision import BadInputError, ClockResult, i18n
from tokivision.i18n import _, best_language, english, listed, ngettext, sentences, speaking

OTHERS = i18n.languages()[1:]


def fields(text):
    return set(re.findall(r"\{(\w*)[^{}]*\}", text))


def forms(value):
    return [value] if isinstance(value, str) else list(value)


@pytest.fixture(scope="module")
def in_source():
    return catalogues.source_sentences()


@pytest.mark.parametrize("code", OTHERS)
def test_every_sentence_is_translated_and_every_entry_is_used(code, in_source):
    """Run `python tests/catalogues.py`, and fill in what it prints."""
    entries = [entry for entry in catalogues.read(code) if entry.id]
    done = {entry.id for entry in entries if all(forms(entry.string)) and not entry.fuzzy}
    assert in_source - done == set()
    assert {entry.id for entry in entries} - in_source == set()


@pytest.mark.parametrize("code", OTHERS)
def test_a_translation_has_the_fields_of_its_english(code):
    for entry in filter(lambda entry: entry.id, catalogues.read(code)):
        *others, last = forms(entry.string)
        assert fields(last) == fields(forms(entry.id)[-1]), entry.id
        assert all(fields(form) <= fields(last) for form in others), entry.id


@pytest.mark.parametrize("code", OTHERS)
def test_the_catalogue_is_read_as_babel_reads_it(code):
    expected = {}
    for entry in filter(lambda entry: entry.id, catalogues.read(code)):
        if entry.pluralizable:
            expected |= {f"{entry.id[0]}[{n}]": form for n, form in enumerate(entry.string)}
        else:
            expected[entry.id] = entry.string
    assert {key: text for key, text in i18n.catalogue(code).items() if key} == expected


def test_each_call_gives_the_fields_that_its_sentence_names():
    checked = 0
    for path in filter(lambda path: path.suffix == ".py", catalogues.source_files()):
        for call in catalogues.marked_calls(path):
            plural = catalogues.name_of(call) == "ngettext"
            message, given = call.args[plural], {each.arg for each in call.keywords}
            assert not isinstance(message, ast.JoinedStr | ast.IfExp), (path, call.lineno)
            if (
                isinstance(message, ast.Constant)
                and None not in given
                and catalogues.name_of(call) != "N_"
            ):
                named = fields(message.value) - ({"count"} if plural else set())
                assert named == given, (path, call.lineno)
                checked += 1
    assert checked


def test_the_sentences_of_a_page():
    html = """<title>A  b</title><style>p {}</style><p title="Tip">One
      two<br><b translate="no" title="x">x<i>y</i></b><img alt="Alt"/>Three</p><script>z</script>"""
    assert catalogues.PageSentences(html).found == ["A b", "Tip", "One two", "Alt", "Three"]


def test_the_sentences_of_a_script(tmp_path):
    (script := tmp_path / "a.js").write_text(
        """say(`${_("A {b}", { b: _(\n'It is "c"') })}`, N_("It's \\"d\\""), _(e), f_("g"));"""
    )
    assert catalogues.sentences_in(script) == ["A {b}", 'It is "c"', 'It\'s "d"']


@pytest.mark.parametrize(
    ("tags", "best"),
    [
        (["ja"], "ja"),
        (["JA-jp"], "ja"),
        (["ja_JP.UTF-8"], "ja"),
        (["xx-YY", " ja;q=0.9", "en;q=0.8"], "ja"),
        (["en-GB", "ja"], "en"),
        (["jam", "C", "", "../ja"], "en"),
        ([], "en"),
    ],
)
def test_the_best_language(tags, best):
    assert best_language(tags) == best


def test_a_translation_keeps_its_english_through_errors_and_processes():
    with speaking("ja"):
        said = sentences(listed("ABC"), None, listed([1, 2], "or"))
    result = pickle.loads(pickle.dumps(ClockResult.from_error(BadInputError(said))))
    assert result.message == "A、B、C1または2"
    assert result.to_dict()["message"] == english(said) == "A, B and C 1 or 2"


def test_a_language_does_not_leak_to_another_thread_or_a_later_request():
    with speaking("ja"), ThreadPoolExecutor() as pool:
        assert pool.submit(listed, "AB").result() == "A and B"
    assert listed("AB") == "A and B"


def test_a_third_language_is_one_file(tmp_path, monkeypatch):
    monkeypatch.setattr(i18n, "CATALOGUES", tmp_path)
    (tmp_path / "pl_PL.po").write_text(
        '#, fuzzy\nmsgid ""\nmsgstr ""\n'
        '"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n<5 ? 1 : 2);\\n"\n\n'
        '# A comment\nmsgid "Say \\"{word}\\""\nmsgstr ""\n"Powiedz "\n"\\"{word}\\""\n\n'
        'msgid "Not yet"\nmsgstr ""\n\n'
        '#, fuzzy, python-brace-format\n#| msgid "Old"\nmsgid "Draft"\nmsgstr "Szkic"\n\n'
        'msgid "{count} move"\nmsgid_plural "{count} moves"\n'
        'msgstr[0] "{count} ruch"\nmsgstr[1] "{count} ruchy"\nmsgstr[2] "{count} ruchów"\n',
        "utf-8",
    )
    with speaking("pl_PL.UTF-8"):
        moves = [ngettext("{count} move", "{count} moves", count) for count in (1, 2, 5)]
        assert moves == ["1 ruch", "2 ruchy", "5 ruchów"]
        assert list(map(english, moves)) == ["1 move", "2 moves", "5 moves"]
        assert _('Say "{word}"', word="{x}") == 'Powiedz "{x}"'
        assert (_("Not yet"), _("Draft")) == ("Not yet", "Draft")
    assert best_language(["pl-pl;q=0.9"]) == "pl-PL"
    catalogues.update("pl-PL", ["Draft"])
    assert catalogues.read("pl-PL")["Draft"].fuzzy
