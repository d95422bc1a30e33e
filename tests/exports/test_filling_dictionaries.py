import csv
import io
import re
from collections import Counter, defaultdict
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
from lxml import etree

import posmi_core as posmi
from posmi_core.corpus.dictionaries import read_entries
from posmi_core.corpus.files import FileLayout, Upload
from posmi_core.exports.filling import fill_file
from tests.corpus.dictionary_files import workbook
from tests.helpers import QUICK, reloaded, shared

CLASSES = {"NOUN": "n", "VERB": "v & aux", "ADJ": "adj"}


@pytest.fixture
def run(copy_of):
    return copy_of("consensus", **QUICK)


@pytest.fixture
def words(corpus):
    """The words that always have one of these classes, commonest first."""
    tags = defaultdict(Counter)
    for sentence in corpus.sentences():
        for word, tag in zip(*sentence, strict=True):
            tags[word][tag] += 1
    plain = (w for w in corpus.text.words if w.islower() and len(tags[w]) == 1)
    return {w: CLASSES[tag] for w in list(plain)[:240] if (tag := next(iter(tags[w]))) in CLASSES}


@pytest.fixture
def entries(words):
    rows = [(word, name * (at % 2)) for at, (word, name) in enumerate(words.items())]
    return [*rows, ("-ing", ""), ("big dog", ""), ("zorbles", "")]


def as_csv(entries, header=("Headword", "Gloss", "Part of Speech"), **dialect):
    rows = [header, *((word, 'a "b",\nc', name) for word, name in entries)]
    csv.writer(stream := io.StringIO(), **dialect).writerows(rows)
    return stream.getvalue().encode()


def as_toolbox(entries):
    shapes = "\\lx {}\n\\ps {}\n\\ge a\n\n", "\\lx {}\n\\hm 1\n\\ge a\nb\n\n"
    records = (
        shapes[at % 4 == 2 and not name].format(w, name) for at, (w, name) in enumerate(entries)
    )
    return ("\\_sh v3.0  400  MDF 4.0\n\n" + "".join(records)).replace("\n", "\r\n").encode()


def as_lift(entries):
    blanks = [
        "",
        "<sense/>",
        '<sense id="{0}"></sense>',
        "<sense>\n  <note type='grammar'><form lang='en'><text>a</text></form></note>\n</sense>",
        "<sense><grammatical-info value=''><trait name='a' value='b'/></grammatical-info></sense>",
    ]
    classed = '<sense><grammatical-info value="{1}"/></sense>'
    form = '<entry>\n<lexical-unit><form lang="qaa"><text>{0}</text></form></lexical-unit>\n'
    parts = (
        f"{form}{classed if name else blanks[at % 5]}</entry>\n".format(
            w, name.replace("&", "&amp;")
        )
        for at, (w, name) in enumerate(entries)
    )
    return f'<?xml version="1.0"?>\n<lift version="0.13">\n{"".join(parts)}</lift>'.encode()


def filled(run, data, format=None):
    return fill_file(run, Upload("mine", data), FileLayout(), format)


def is_within(old, new):
    rest = iter(new)
    return all(byte in rest for byte in old)


def listed(data):
    return [(entry.headword, entry.classes) for entry in read_entries(Upload("a", data)).entries]


@pytest.mark.parametrize("write", [as_csv, as_toolbox, as_lift])
def test_blank_entries_get_the_dictionarys_own_classes_and_nothing_is_lost(
    run, words, entries, write
):
    before = run.revision
    result = filled(run, data := write(entries))
    guesses = {guess.word: guess.tag for guess in result.guesses}
    assert set(guesses) == {w for w, name in entries if not name} - {"-ing", "big dog"}
    assert sum(words.get(w) == tag for w, tag in guesses.items()) > 0.85 * len(guesses)
    assert result.kept == len(words) // 2 and run.revision == before
    assert is_within(data.replace(b"value=''", b"value="), result.data)
    assert listed(result.data) == listed(data)  # a guess is never taken for the user's own
    assert filled(run, result.data).data == result.data


def test_other_readers_find_the_guesses(run, entries):
    expected = {g.word: g.tag for g in filled(run, as_csv(entries)).guesses}
    table = pd.read_csv(io.BytesIO(filled(run, as_csv(entries)).data), keep_default_na=False)
    assert list(zip(table["Headword"], table["Part of Speech"], strict=True)) == entries
    assert {
        w: t for w, t in zip(table["Headword"], table["posmi_tag"], strict=True) if t
    } == expected
    text = filled(run, as_toolbox(entries)).data.decode()
    pattern = r"\\lx (.*)\r\n(?:\\hm 1\r\n)?\\ps (.*)\r\n\\posmi posmi guessed: \2 \(\d+%"
    assert dict(re.findall(pattern, text)) == expected and "%, by gloss)" in text
    found = {}
    for entry in ElementTree.fromstring(filled(run, as_lift(entries)).data):
        notes = entry.findall("sense/note")
        assert len({note.get("type") for note in notes}) == len(notes)  # as LIFT demands
        if any("posmi guessed" in "".join(note.itertext()) for note in notes):
            (info,) = entry.findall("sense/grammatical-info")
            found[entry.findtext("lexical-unit/form/text")] = info.get("value")
    assert found == expected


@pytest.mark.parametrize(
    ("write", "guess", "own"),
    [
        (as_toolbox, "\\ps {}\r\n\\posmi", "\\ps mine\r\n\\posmi"),
        (as_lift, '"{}"/><n', '"mine"/><n'),
    ],
)
def test_a_guess_that_the_user_has_changed_stays(run, entries, write, guess, own):
    first = filled(run, write(entries))
    changed = first.data.replace(guess.format("n").encode(), own.encode(), 1)
    again = filled(run, changed)
    assert again.kept == first.kept + 1 and own.encode() in again.data


def test_a_filled_lift_file_is_valid(run, entries):
    schema = etree.RelaxNG(file=shared("formats/schemas/lift-0.13.rng"))
    for data in (as_lift(entries), shared("formats/field/apalai.lift").read_bytes()):
        result = filled(run, data)
        assert result.guesses
        schema.assertValid(etree.fromstring(result.data))


def test_a_variant_shares_its_main_entrys_class_and_gains_no_sense(run, entries):
    def entry(word, inside):
        form = f'<lexical-unit><form lang="qaa"><text>{word}</text></form></lexical-unit>'
        return f'<entry id="{word}">{form}{inside}</entry>'

    variant = entry("doggo", '<relation type="_component-lexeme" ref="dogg"/>')
    main = entry("dogg", '<sense><grammatical-info value="n"/></sense>')
    data = as_lift(entries).replace(b"</lift>", f"{variant}{main}</lift>".encode())
    result = filled(run, data)
    assert "doggo" not in [guess.word for guess in result.guesses]
    assert variant.encode() in result.data
    assert ("doggo", ("n",)) in listed(data)


def test_the_user_is_told_how_flex_takes_a_guess_for_an_empty_grammatical_info(run, entries):
    count = (data := as_lift(entries)).count(b"value=''")
    assert re.search(f"yours: {count}\\. .*overwrite the current data", filled(run, data).notes[-1])


@pytest.mark.slow
def test_tables_of_other_shapes(run, entries):
    expected = [(g.word, g.tag) for g in filled(run, as_csv(entries)).guesses]
    rows = [("Headword", "POS"), *entries]
    book = filled(run, workbook(About=[["By", "the committee"]], Words=rows))
    others = [
        b"My words;;\r\n" + as_csv(entries, ("word", "meaning", "pos"), delimiter=";"),
        "".join(f"{word}\t{name}\n" for word, name in entries).encode(),
        as_csv([(word.capitalize(), name) for word, name in entries]),
    ]
    for result in (book, *(filled(run, data) for data in others)):
        assert [(g.word.lower(), g.tag) for g in result.guesses][:-1] == expected[:-1]
    sheets = openpyxl.load_workbook(io.BytesIO(book.data))
    assert list(sheets["About"].values) == [("By", "the committee")]
    assert [(row[0], row[2]) for row in sheets["Words"].values if row[2]][1:] == expected


def test_a_text_in_a_table_is_no_dictionary(run, corpus):
    table = posmi.tokens(run)[["word"]].head(40).to_csv(index=False).encode()
    assert "ictionary" not in fill_file(run, Upload("a.csv", table), FileLayout()).title


def test_a_taught_run_and_its_model_guess_alike(run, words, entries):
    untaught, taught = filled(run, data := as_csv(entries)), run
    covered = posmi.coverage(run, Upload("a", data))["coverage"].item()
    with pytest.warns(UserWarning):
        answered = posmi.answer(taught, Upload("a", data))
    assert answered["coverage"].item() == pytest.approx(covered)
    assert [g.tag for g in filled(taught, data).guesses] == [g.tag for g in untaught.guesses]
    guesses = filled(reloaded(taught), data).guesses
    assert sum(words.get(g.word) == g.tag for g in guesses) > 0.7 * len(guesses)


def test_coverage_and_the_words_that_are_missing(run, corpus, words):
    table = pd.DataFrame(list(words.items())[1:], columns=["Headword", "POS"])
    counts = Counter(word.lower() for own, _ in corpus.sentences() for word in own)
    share = 100 * sum(counts[word] for word in table["Headword"]) / len(corpus.text)
    assert posmi.coverage(run, table)["listed"].item() == pytest.approx(share)
    rows = posmi.missing(run, table, 40).set_index("word")
    lacking = [
        n for w, n in counts.most_common() if w.isalpha() and w not in set(table["Headword"])
    ]
    assert list(rows["count"]) == lacking[:40]
    word, name = next(iter(words.items()))
    assert rows.loc[word, "class"] == name and f"[{word}]" in rows.loc[word, "example"].lower()


@pytest.mark.slow
def test_a_wrong_class_is_contradicted(run, words):
    table = pd.DataFrame(words.items(), columns=["Headword", "POS"])
    at = table.index[table["POS"] == "n"][3]
    assert (word := table.loc[at, "Headword"]) not in set(posmi.contradicted(run, table)["word"])
    table.loc[at, "POS"] = "adj"
    rows = posmi.contradicted(run, table).set_index("word")
    assert (
        list(rows.loc[word, ["line", "listed", "class"]]) == [at + 2, "adj", "n"] and len(rows) < 5
    )
