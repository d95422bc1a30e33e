"""Ordinary files of kinds that other tools' users have reported as misread."""

import json
from pathlib import Path

import pytest

import posmi_core as posmi
from posmi_core.cli.reading import NO_FLAGS
from posmi_core.corpus.advice import advice
from posmi_core.corpus.formats.writers import write_corpus
from tests.helpers import read

FOLDER = Path(__file__).with_name("reported")


def lines_of(corpus):
    return [" ".join(words) for words, _ in corpus.sentences()]


@pytest.mark.parametrize("expected", sorted(FOLDER.glob("*.expected")), ids=lambda path: path.stem)
def test_a_file_gives_its_words(expected):
    corpus = posmi.read_corpus(expected.with_suffix(""))
    assert lines_of(corpus) == expected.read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("mark", ["\\fm †\\fm* ", "\\fm a\\fm* ", "\\fm † ", "\\fm "])
def test_a_footnotes_mark_is_left_out_whether_or_not_it_is_closed(mark):
    assert lines_of(read(f"\\id MRK\n\\c 1\n\\v 1 Mira{mark}kesa lo.\n")) == ["Mira kesa lo ."]


@pytest.mark.parametrize("verse", ["Mira tolu, kesa.", "mira tolu"])
def test_verse_ranges_are_no_words_wherever_they_stand(verse):
    for verses in (3, 1_200):
        corpus = read(f"{verse} lo\n" * verses + "<range>\n\n" + f"{verse} ke\n")
        assert "range" not in "".join(corpus.text.words)


def test_conllu_without_empty_lines_keeps_each_sentences_comments():
    path = FOLDER / "conllu_no_blank.conllu"
    expected = path.read_text().replace("# sent_id = 2", "\n# sent_id = 2") + "\n"
    assert "".join(write_corpus(posmi.read_corpus(path), "conllu")) == expected


def test_a_guess_that_is_marked_on_the_morphemes_is_no_gold_tag():
    corpus = posmi.read_corpus(FOLDER / "morphemes_guessed.flextext")
    assert next(corpus.sentences())[1] == ["v", "", "", "", ""]


def test_json_spans_are_gold_tags_only_if_they_tag_the_words():
    corpus = posmi.read_corpus(FOLDER / "json_text.jsonl")
    assert [tags for _, tags in corpus.sentences()][1] == ["NOUN", "VERB", "ADV"]
    spans = [{"start": 0, "end": 3, "label": "PER"}]
    names = json.dumps([{"text": "Ana went home. It was late.", "spans": spans}], indent=1)
    assert read(names).gold is None and read(names).text.sentence_count == 2
    assert read(names, tag_column="spans").gold.names == ("PER",)
    assert lines_of(read('[{"text": "Mira tolu"}, {"text": "Lo"}]')) == ["Mira tolu", "Lo"]


def test_tokens_of_invisible_characters_are_named_when_skipped(tmp_path, capsys):
    (path := tmp_path / "a.tsv").write_text("a\tX\n\nb\tX\n\u200e\t.\nc\tY\n", encoding="utf-8")
    warning = advice(NO_FLAGS.read([str(path)]))[0]
    assert "token 2 of sentence 2 (left-to-right mark)" in warning
    assert capsys.readouterr().err == warning + "\n"
