"""One reader serves corpora, dictionaries and DataFrames, so they agree."""

import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import posmi_core as posmi
from posmi_core.analysis.tables import to_csv
from posmi_core.corpus.advice import advice
from posmi_core.corpus.dictionaries import read_entries
from posmi_core.corpus.files import FileLayout, Upload
from posmi_core.corpus.tables import dialects
from posmi_core.exports.filling import fill_file
from posmi_core.support.errors import PosmiError
from tests.corpus.dictionary_files import CSV, LIFT, ROWS, TOOLBOX, workbook
from tests.helpers import as_tsv, read, shared

CLEAN = "sentence,word,pos\n1,mira,n\n1,tolu,v\n2,kesa,n\n2,nabu,v\n"
TAGGED = "mira\tn\ntolu\tv\n\nkesa\tn\nnabu\tv\n\n"


def upload(content):
    return Upload("table.csv", content if isinstance(content, bytes) else content.encode())


def entries(content):
    return [(entry.headword, *entry.classes) for entry in read_entries(upload(content)).entries]


def tokens(corpus):
    return [pair for sentence in corpus.sentences() for pair in zip(*sentence, strict=True)]


@pytest.fixture(scope="module")
def model(corpus):
    return posmi.fit(corpus, "brown", clusters=6, progress=False)


@pytest.mark.parametrize("tagged", [True, False])
def test_a_table_of_tokens_gives_its_corpus_back_as_a_file_and_as_a_dataframe(model, tagged):
    text = 'the\tD\n"\tP\n-ka\t-s\nnull\tN\n\n,\tP\ndog\tN\n\n'
    corpus = read(text, tag_column=None if tagged else "none")
    table = posmi.tokens(model, corpus)
    table.to_excel(book := io.BytesIO(), index=False)
    for saved in (table.to_csv(), table.to_csv(sep="\t"), to_csv(table), book.getvalue()):
        assert as_tsv(read(saved)) == as_tsv(corpus)
    assert as_tsv(posmi.corpus_from_sentences(table)) == as_tsv(corpus)


@pytest.mark.parametrize(
    ("content", "word"),
    [
        ('"dog"\tN\nran\tV\n', '"dog"'),
        ('"dog"\t"N"\n"ran"\t"V"\n', "dog"),
        ('"""dog"""\tN\nran\tV\n', '"dog"'),
        ('word,tag\n"dog",N\nran,V\n', "dog"),
        ('word\tnote\ttag\ndog\t"two\nlines"\tN\nran\t\tV\n', "dog"),
        ("word,tag\n'-a,N\nran,V\n", "'-a"),
        (workbook(a=[["tag", "word"], ["N", '"dog"'], ["V", "ran"]]), '"dog"'),
    ],
)
def test_a_corpus_and_a_dictionary_read_a_cell_alike(content, word):
    assert tokens(read(content)) == entries(content) == [(word, "N"), ("ran", "V")]


@pytest.mark.parametrize(
    "content",
    [
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("pos\n", "pos\n-,,\n"),
        CLEAN.replace("pos\n", "pos\n(number),(text),(class)\n"),
        "".join(
            f"| {line.replace(',', ' | ')} |\n"
            for line in CLEAN.replace("pos\n", "pos\n---,:---,---\n").split()
        ),
    ],
)
def test_a_fence_a_rule_and_a_row_of_units_are_no_data(content):
    assert as_tsv(read(content)) == TAGGED
    assert entries(content) == entries(CLEAN)


def test_a_first_token_that_is_a_dash_is_no_unit():
    assert tokens(read(CLEAN.replace("pos\n", "pos\n1,-,\n")))[0] == ("-", "")
    assert tokens(read("word,tag\n--,--\na,N\nb,V\n"))[0] == ("--", "--")


def test_tokens_of_whitespace_are_left_out_and_their_lines_named():
    content = CLEAN.replace("1,tolu,v\n", '1, ,SPACE\n1,tolu,v\n1,"\n\n",SPACE\n')
    assert as_tsv(corpus := read(content)) == TAGGED
    assert "Lines 3 and 5 hold only whitespace" in corpus.sources[0].warnings[0]
    with pytest.warns(UserWarning, match="only whitespace"):
        assert as_tsv(posmi.corpus_from_sentences(pd.read_csv(io.StringIO(content)))) == TAGGED


def test_a_row_that_is_left_out_between_lines_of_markup_is_named():
    corpus = read("<s>\nmira\tN\n#NAME?\tN\ntolu\tV\n</s>\n")
    assert tokens(corpus) == [("mira", "N"), ("tolu", "V")]
    assert corpus.sources[0].warnings[0].startswith("Line 3 holds the spreadsheet error")


def test_a_spreadsheets_error_is_no_word_and_no_tag():
    content = CLEAN.replace("1,tolu", "1,#NAME?,enc\n1,tolu") + "2,sani,#NAME?\n"
    corpus = read(content)
    assert tokens(corpus) == [*tokens(read(CLEAN)), ("sani", "")]
    dictionary = read_entries(upload(content))
    assert entries(content) == [*entries(CLEAN), ("sani",)]
    for note in (advice(corpus)[0], dictionary.notes[-1]):
        assert "Lines 3 and 7 hold the spreadsheet error #NAME?" in note and "formula" in note


@pytest.mark.parametrize(
    ("content", "column"),
    [(CLEAN, "posmi_tag"), (TAGGED, 3), ("word\tpos\n" + TAGGED, "posmi_tag")],
)
def test_a_tag_that_looks_like_a_formula_is_read_back(copy_of, content, column):
    run = copy_of("brown", clusters=6)
    posmi.edit(run, name=dict.fromkeys(range(6), "-ka"))
    data = fill_file(run, upload(content), FileLayout(), "columns").data
    assert b"'-ka" in data and read(data, tag_column=column).gold.names == ("-ka",)


def test_one_column_keeps_its_commas_its_quotes_and_a_word_like_its_header():
    assert read('word\na\n","\nword\n', "a.csv").text.words == ("a", ",", "word")
    assert read('word\na\n,\n"\nb\n"\n', "a.csv").text.words == ('"', "a", ",", "b")


def test_a_dataframe_is_filled_whatever_its_cells_hold(model):
    table = pd.DataFrame({"word": ["# the", "dog", None, "a\tb"], "note": ['"', "\r", None, "\0"]})
    assert posmi.fill(model, table)["posmi_tag"].notna().tolist() == [True, True, False, True]


def layers(corpus):
    return [(dict(s.translations), list(s.glosses), list(s.morphemes)) for s in corpus.annotated()]


WORD_ROWS = pd.DataFrame(
    {
        "sentence": [1, 1, 2],
        "word": ["yem", "vyan", "kuli"],
        "morphemes": ["ye=m", "_", ""],
        "Gloss (en)": ["3DU=REAL", "go", "dog"],
        "Free translation (es)": ["Fueron.", "", "Un perro."],
    }
)
CLDF = r"""ID,Primary_Text,Analyzed_Word,Gloss,Translated_Text,Meta_Language_ID
a,yem vyan,ye=m\t,3DU=REAL\tgo,They went.,eng
b,kuli,,dog,A dog.,eng
"""


def test_rows_of_words_fill_the_layers():
    expected = [
        ({"es": "Fueron."}, ["3DU=REAL", "go"], ["ye=m", ""]),
        ({"es": "Un perro."}, ["dog"], [""]),
    ]
    for corpus in (read(WORD_ROWS.to_csv(index=False)), posmi.corpus_from_sentences(WORD_ROWS)):
        assert layers(corpus) == expected
        assert (corpus.gold, corpus.layers.gloss_language) == (None, "en")


def test_cldf_examples_fill_the_layers():
    assert layers(corpus := read(CLDF, "examples.csv")) == [
        ({"en": "They went."}, ["3DU=REAL", "go"], ["ye=m", ""]),
        ({"en": "A dog."}, ["dog"], [""]),
    ]
    assert corpus.layers.gloss_language == "en"
    assert read(CLDF, "examples.csv", gloss_tier="none").layers.glosses is None
    real = posmi.read_corpus(shared("formats/field/daakaka_examples.csv"))
    assert min(real.layers.glosses.token_count, real.layers.morphemes.token_count) > 0.9 * 4408


def test_a_column_is_a_gloss_or_a_translation_by_its_cells_and_can_be_chosen():
    words = "sentence,word,English,x\n1,yem,they,a\n1,vyan,go,b\n1,.,,\n"
    assert layers(read(words, tag_column="none"))[0][:2] == ({}, ["they", "go", ""])
    assert layers(read(words, tag_column="none", gloss_tier="x"))[0][1] == ["a", "b", ""]
    rows = "text,gloss\nyem vyan.,The two of them went.\nkuli sa te.,A dog.\n"
    assert layers(read(rows, "a.csv"))[1][:2] == ({"": "A dog."}, [])


def meanings_in(word_list):
    return read("kiru sela\n", word_list=word_list).layers.meanings


MEANINGS = {"kiru": ("dog",), "sela": ("to see",)}


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        TOOLBOX,
        LIFT.replace("<reversal>", '<gloss lang="en"><text>dog</text></gloss><reversal>'),
        workbook(Words=ROWS),
        "kiru\tdog\nsela\tto see\n",
        "kiru dog\nsela to see\n",
        "Word;Part of speech;English\nkiru;n;dog\nsela;v;to see\n",
        "\\lx kiru\n\\dn chien\n\\de dog\n\n\\lx sela\n\\de to use the eyes\n\\ge to see\n",
    ],
)
def test_a_word_list_has_its_meanings_in_any_format(content):
    assert meanings_in(upload(content)).items() >= MEANINGS.items()


def test_a_cldf_dataset_has_its_meanings_in_its_senses(tmp_path):
    (tmp_path / "entries.csv").write_text("ID,Headword,Part_Of_Speech\na,kiru,n\nb,sela,v\n")
    (tmp_path / "senses.csv").write_text("ID,Description,Entry_ID\n1,to see,b\n2,dog,a\n")
    assert meanings_in(tmp_path) == MEANINGS


@pytest.mark.parametrize(
    ("content", "message"),
    [(CLEAN, "none of its words has a meaning"), ("a\tn\tdog\nb\tv\tgo\n", "which column")],
)
def test_a_word_list_without_plain_meanings_is_refused(content, message):
    with pytest.raises(PosmiError, match=message):
        meanings_in(upload(content))


@given(st.lists(st.lists(st.text('a",\n', max_size=4), min_size=2, max_size=2), max_size=8))
def test_rows_are_those_that_the_csv_module_wrote_whatever_the_size_of_a_batch(monkeypatch, rows):
    monkeypatch.setattr(dialects, "LINES_AT_ONCE", 2)
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    dialect, lines = dialects.Dialect(",", True), list(enumerate(text.getvalue().splitlines(), 1))
    assert [cells for _, cells, _ in dialect.records(lines)] == rows
    assert [cells for _, batch in dialect.batches(lines) for cells in batch] == rows
