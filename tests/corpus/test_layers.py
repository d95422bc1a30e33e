"""Translations, glosses and morphemes go wherever their corpus goes."""

from dataclasses import replace

import pytest

import posmi_core as posmi
from posmi_core.corpus.builder import sub_corpus
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.layers import Layers
from posmi_core.corpus.metadata import Strings
from posmi_core.store.archives import import_archive, pack
from posmi_core.support.errors import PosmiError
from tests.helpers import read

TREEBANK = """# text_ipa = jem vjan
# text[spa] = Fueron.
# text_eng = They  went.
1	yem	_	PRON	_	_	_	_	_	MSeg=ye=m|MGloss=3PC=REAL|Gloss=they
2	\u200e	_	X	_	_	_	_	_	Gloss=nothing
3	vyan	_	VERB	_	_	_	_	_	SpaceAfter=No|Gloss=go
4	.	_	PUNCT	_	_	_	_	_	Gloss=PUNCT

1	kuli	_	NOUN	_	_	_	_	_	Gloss=_

# english = A dog.
# text_orig = Kuli swa
# text[gloss] = dog one
1	kuli	_	NOUN	_	_	_	_	_	_
2	swa	_	NUM	_	_	_	_	_	_
"""


def layers_of(corpus):
    return [(s.translations, list(s.glosses), list(s.morphemes)) for s in corpus.annotated()]


@pytest.fixture
def glossed():
    corpus = read(TREEBANK)
    layers = replace(corpus.layers, gloss_language="en", meanings={"kuli": ("dog",)})
    return replace(corpus, layers=layers)


def test_conllu_gives_its_layers_under_their_usual_names(glossed):
    assert layers_of(glossed) == [
        ({"en": "They went.", "es": "Fueron."}, ["3PC=REAL", "go", ""], ["ye=m", "", ""]),
        ({}, [""], [""]),
        ({"en": "A dog."}, ["dog", "one"], ["", ""]),
    ]
    assert glossed.about(0) == {"translation": "They went."}
    counts = glossed.layers.token_counts(glossed.text.offsets)
    assert counts == {"translated": 5, "glossed": 4, "segmented": 1}


def test_a_column_that_holds_the_gold_tags_is_no_layer():
    plus = "# global.columns = ID FORM UPOS MY:GLOSS\n1\tkuli\tNOUN\tdog\n"
    assert read(plus).layers.glosses[0] == "dog"
    assert not read(plus, tag_column="my:gloss").layers


def test_layers_follow_parts_and_joins(glossed):
    expected = layers_of(glossed)
    part = sub_corpus(glossed, [2, 0])
    assert layers_of(part) == [expected[2], expected[0]]
    joined = posmi.join_corpora(sub_corpus(glossed, [0]), sub_corpus(glossed, [1, 2]))
    assert joined.digest == glossed.digest
    assert not sub_corpus(read(TREEBANK), [1]).layers


def test_corpora_that_differ_only_in_layers_are_stored_apart(glossed, tmp_path):
    workspace, layers = posmi.Workspace(tmp_path), glossed.layers
    changes = [{}, {"translations": ()}, {"glosses": None}, {"morphemes": None}, {"meanings": {}}]
    corpora = [replace(glossed, layers=replace(layers, **change)) for change in changes]
    corpora.append(bare := replace(glossed, layers=Layers()))
    assert all(map(workspace.add_corpus, corpora)) and bare.digest == glossed.text_digest
    for corpus in corpora:
        stored = workspace.corpus(corpus.digest)
        assert layers_of(stored) == layers_of(corpus)
        assert stored.layers.meanings == corpus.layers.meanings


def test_lost_layers_are_named_and_mended_by_adding_the_corpus_again(glossed, tmp_path):
    (workspace := posmi.Workspace(tmp_path)).add_corpus(glossed)
    next(tmp_path.rglob("layers.safetensors")).unlink()
    with pytest.raises(PosmiError, match=r"layers\.safetensors"):
        workspace.corpus(glossed.digest)
    assert workspace.add_corpus(glossed) and workspace.corpus(glossed.digest).layers


def test_layers_travel_in_a_runs_archive(glossed, tmp_path):
    (path := tmp_path / "run.zip").write_bytes(pack(posmi.train(glossed, "brown", clusters=2)))
    imported = import_archive(InputFile(path), posmi.Workspace(tmp_path / "other")).corpus
    assert imported.layers.digest == glossed.layers.digest


def test_format_3s_translations_become_a_layer_under_the_old_digest(corpus, tmp_path):
    translations = Strings.of(f"Sentence {at}" for at in range(corpus.text.sentence_count))
    old = replace(corpus, layers=Layers(), metadata={"translation": translations})
    first, second = posmi.Workspace(tmp_path / "a"), posmi.Workspace(tmp_path / "b")
    first.add_corpus(old)
    second.add_corpus(first.corpus(old.digest))  # as when a run is imported
    for workspace in (first, second):
        stored = workspace.corpus(old.digest)
        assert stored.digest == old.digest and not stored.metadata
        assert stored.layers.translation_of(1) == "Sentence 1"
