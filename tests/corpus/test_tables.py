"""Tables whose headers posmi does not know, and tables with a sentence to a row."""

import csv
import io

import pandas as pd
import pytest

from posmi_core.support.errors import ChoiceError, PosmiError
from tests.helpers import as_tsv, read

TOKENS = [(1, "The", "DET"), (1, "old", "ADJ"), (1, "dog", "NOUN"), (1, "sleeps", "VERB")]
TOKENS += [(2, "A", "DET"), (2, "cat", "NOUN"), (2, "sits", "VERB")]
TAGGED = "The\tDET\nold\tADJ\ndog\tNOUN\nsleeps\tVERB\n\nA\tDET\ncat\tNOUN\nsits\tVERB\n\n"
TEXTS = ["Hunden sover, tror jag.", 'Hon sa "hej".', "Vi går hem nu.", "Det regnar i dag."]
TEXTS += ["Katten sitter där."]
SPLIT = ["Hunden sover , tror jag .", 'Hon sa " hej " .', "Vi går hem nu .", "Det regnar i dag ."]
SPLIT += ["Katten sitter där ."]
ENGLISH = ["The dog sleeps, I think.", "She said\nhello.", "We go home.", "It is wet.", "It sits."]


def written(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def lines(corpus):
    return [" ".join(words) for words, _ in corpus.sentences()]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "header",
    [("sentence", "transcription", "pos"), ("Mening", "Ord", "Ordklass"), ("n", "word", "klass")],
)
def test_the_one_column_that_can_hold_the_words_is_chosen(header, separator):
    assert as_tsv(read(written([header, *TOKENS], separator))) == TAGGED


def test_a_header_is_known_by_its_capitals_and_a_first_word_is_not_taken_for_one():
    rows = [row[1:] for row in TOKENS]
    assert read(written([("Ord", "Ordklass"), *rows])).text.words[0] == "The"
    assert read(written([("Text", "NOUN"), *rows], "\t")).text.words[0] == "Text"
    assert read(written([("word", "tag"), *rows]), header=False).text.words[0] == "word"
    assert read(written([("ORD", "KLASS"), *rows]), header=True).text.words[0] == "The"


def test_where_two_columns_could_hold_the_words_each_is_listed_with_a_sample():
    table = written([("n", "Ord", "Glosa", "K"), *((n, w, w[::-1], t) for n, w, t in TOKENS)])
    with pytest.raises(ChoiceError, match=r"(?s)--word-column.*“Ord”: “The · old.*“Glosa”: “ehT"):
        read(table)
    assert as_tsv(read(table, word_column="ord", tag_column="K")) == TAGGED
    assert as_tsv(read(table, word_column=2, tag_column=4)) == TAGGED
    with pytest.raises(ChoiceError, match="no column “Wort”"):
        read(table, word_column="Wort")


def test_sentences_of_two_documents_may_share_an_id():
    rows = [("doc_id", "sentence_id", "token"), ("a", 1, "x"), ("a", 1, "y"), ("b", 1, "z")]
    assert lines(read(written(rows))) == ["x y", "z"]


def test_two_bare_quotation_marks_do_not_swallow_the_rows_between_them():
    with pytest.raises(PosmiError, match="line 3: a quotation mark is not closed"):
        read('word,tag\na,X\n",P\nb,X\n",P\n')


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "rows",
    [
        [("text", "label"), *((text, "pos") for text in TEXTS)],
        [("ID", "Sentence"), *enumerate(TEXTS)],
        [("nr", "mening"), *enumerate(TEXTS)],
        [("mening", "klass"), *((text, "ab"[n % 2]) for n, text in enumerate(TEXTS))],
        [("My texts",), (), ("id", "text"), *enumerate(TEXTS)],
        [(f"s{n}", text) for n, text in enumerate(TEXTS)],
        [("text",), *((text,) for text in TEXTS)],
    ],
)
def test_a_row_may_be_a_sentence(rows, separator):
    corpus = read(written(rows, separator), "texts.csv")
    assert (lines(corpus), corpus.gold, corpus.sources[0].format) == (SPLIT, None, "sentences")


def test_a_sentence_keeps_its_id_and_a_translation_that_spans_lines():
    rows = [("id", "text", "translation"), *zip("abcde", TEXTS, ENGLISH, strict=True)]
    pd.DataFrame(rows[1:], columns=rows[0]).to_excel(book := io.BytesIO(), index=False)
    for corpus in read(written(rows)), read(book.getvalue(), format="xlsx"):
        assert lines(corpus) == SPLIT
        assert corpus.about(1).items() >= {("reference", "b"), ("translation", "She said hello.")}


def test_parallel_texts_under_unknown_headers_need_a_choice():
    table = written([("svenska", "engelska"), *zip(TEXTS, ENGLISH, strict=True)])
    with pytest.raises(ChoiceError, match="“svenska”: “Hunden"):
        read(table, "texts.csv")
    assert lines(read(table, word_column="Svenska")) == SPLIT


def test_a_tag_for_each_word_of_a_row_is_gold():
    rows = [("text", "pos"), ("The old dog sleeps", "DET ADJ NOUN VERB")]
    assert as_tsv(read(written([*rows, ("A cat sits", "DET NOUN VERB")]))) == TAGGED


def test_one_long_japanese_word_does_not_make_the_rows_sentences():
    rows = [("sentence", "transcription", "pos"), (1, "国際ディスカッション", "NOUN"), *TOKENS]
    assert len(read(written(rows)).text) == len(TOKENS) + 1


def test_a_verse_is_known_by_its_book_and_chapter():
    rows = [("Book", "Chapter", "Verse", "Text"), *(("MRK", 1, n, TEXTS[n]) for n in (1, 2))]
    assert read(written(rows), "a.csv").about(1)["reference"] == "MRK 1 2"


def test_prose_with_commas_is_no_table():
    prose = "Words, mere words.\nWell, we came home.\nLater, we slept.\nThen, we woke up.\n"
    assert read(prose).sources[0].format == "text"
    with pytest.raises(PosmiError, match="has no tiers"):
        read(prose, tier="tx")


@pytest.mark.parametrize("first", ["n/a", "1E+00", "#REF!"])
def test_a_stray_cell_among_sentence_numbers_does_not_hide_an_unknown_header(first):
    rows = f"Mening;Ord;Ordklass\n{first};Ja;IN\n2;Vi;PN\n2;går;VB\n3;Hunden;NN\n3;sover;VB\n"
    assert as_tsv(read(rows)) == "Ja\tIN\n\nVi\tPN\ngår\tVB\n\nHunden\tNN\nsover\tVB\n\n"
