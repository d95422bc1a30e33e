"""Translations and word lists that come in files of their own, or from a program."""

import json
from dataclasses import asdict

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.cli.corpora import inspect
from posmi_core.cli.reading import ReadingFlags
from posmi_core.corpus.advice import advice
from posmi_core.corpus.files import Upload
from posmi_core.support.errors import PosmiError
from tests.helpers import read


def file(content, name="english.txt"):
    return Upload(name, content.encode())


def translated(corpus, number=0):
    sentences = corpus.layers.translations[number].sentences
    return [sentences[at] for at in range(len(sentences))]


def book(name, *verses):
    return f"\\id {name}\n\\c 1\n\\p\n" + "".join(f"\\v {verse}\n" for verse in verses)


def test_lines_are_matched_with_empty_ones_and_ranges():
    text = "\nMira tolu. Kesa.\nNabu lo.\n<range>\nSani.\nAna.\nLo.\n\n"
    english = "Title\r\nOne.\r\nTwo.\r\nThree.\r\nFour and five.\r\n<range>\r\n\r\n"
    corpus = read(text, translation=file(english))
    assert translated(corpus) == ["One.", "Two. Three.", "Four and five.", "Four and five.", ""]
    assert "first at line 7 of english.txt" in advice(corpus)[0]
    assert "--translation=english.txt" in corpus.sources[0].arguments


def test_several_files_take_a_translation_each_or_one_for_all():
    texts = file("Mira tolu.\nKesa.\n", "1.txt"), file("Nabu lo.\n", "2.txt")
    each = posmi.read_corpus(*texts, translation=[file("a\nb\n"), file("c")])
    both = posmi.read_corpus(*texts, translation=[file("a\nb\nc\n"), file("x\ny\nz\n")])
    assert translated(each) == translated(both) == ["a", "b", "c"]
    assert translated(both, 1) == ["x", "y", "z"]
    assert translated(posmi.join_corpora(both, each), 1) == ["x", "y", "z", "", "", ""]


def test_a_tagged_corpus_takes_a_line_for_each_sentence():
    assert translated(read("a\tX\nb\tY\n\nc\tX\n", translation=file("1\n2\n"))) == ["1", "2"]


@pytest.mark.parametrize("shorter", ["text", "translation"])
def test_unequal_files_are_refused_at_the_line_where_they_part(shorter):
    lengths = np.random.default_rng(0).integers(2, 30, 100)
    lines = {"text": ["mira " * n + "lo." for n in lengths]}
    lines["translation"] = ["word " * (n + n // 3 + 1) for n in lengths]
    del lines[shorter][36]
    with pytest.raises(PosmiError, match=r"english.txt, line 37: it has (99|100) lines, but"):
        read("\n".join(lines["text"]), translation=file("\n".join(lines["translation"])))


def test_inspect_counts_the_layers_and_warns_of_another_texts_translation(tmp_path, capsys):
    lengths = np.random.default_rng(0).integers(2, 30, (2, 200))
    for name, word, row in zip(("a.txt", "en.txt"), ("mira ", "word "), lengths, strict=True):
        (tmp_path / name).write_text("".join(word * n + "\n" for n in row))
    inspect(
        files=[str(tmp_path / "a.txt")],
        json=True,
        **asdict(ReadingFlags(translation=[str(tmp_path / "en.txt")])),
    )
    printed = json.loads(capsys.readouterr().out)
    assert [printed[key] for key in ("translated", "glossed")] == [lengths[0].sum(), 0]
    assert "does not match the text" in printed["warnings"][-1]


def test_verses_are_matched_by_their_numbers():
    text = book("MRK", "1 Mira.", "2-3 Tolu kesa.", "4 Nabu.", "5 Lo.", "6 Ana.")
    english = book("MRK", "2 Two\\f + \\ft a note\\f*.", "3 Three.", "1 One.", "4-5 Four, five.")
    luke = file(book("LUK", "1 Luke."))
    corpus = posmi.read_corpus(
        file(text), file(book("LUK", "1 Sani.")), translation=[file(english), luke]
    )
    assert translated(corpus) == ["One.", "Two. Three.", "Four, five.", "Four, five.", "", "Luke."]
    assert len(corpus.layers.translations) == 1 and "lacks MRK 1:6." in advice(corpus)[0]
    with pytest.raises(PosmiError, match="begins at LUK 1:1, and the text at MRK 1:1"):
        read(text, translation=luke)
    with pytest.raises(PosmiError, match="the text has no references"):
        read("Mira tolu.", translation=luke)


def test_word_lists_give_meanings():
    lists = [file("word,gloss\nmira,dog\nzz,cat\n", "a.csv"), file("\\lx mira\n\\ge hound\n")]
    corpus = read("Mira tolu.", word_list=lists)
    assert corpus.layers.meanings == {"mira": ("dog", "hound"), "zz": ("cat",)}
    assert "The text has 1 of the 2 words in the word list a.csv." in corpus.sources[0].notes


def test_a_program_gives_layers_with_its_sentences():
    sentences = [["yem", "vyan"], None, ["kuli"]]
    corpus = posmi.corpus_from_sentences(
        sentences,
        translations={"English": ["They went.", None, None], "spa": ["Fueron.", "", "Perro."]},
        glosses=["3PL=REAL go", None, ["dog"]],
        morphemes=[["ye=m", None], None, None],
    )
    assert [t.language for t in corpus.layers.translations] == ["es", "en"]
    assert translated(corpus) == ["Fueron.", "Perro."]
    assert corpus.layers.glosses.spell(0, 3) == ["3PL=REAL", "go", "dog"]
    assert corpus.layers.morphemes.spell(0, 3) == ["ye=m", "", ""]
    with pytest.raises(PosmiError, match="3 sentences, but translations for 1"):
        posmi.corpus_from_sentences(sentences, translations=["They went."])
    with pytest.raises(PosmiError, match="Sentence 1 needs a gloss"):
        posmi.corpus_from_sentences(sentences, glosses=[["they"], None, None])
