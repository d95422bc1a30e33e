"""`universal` with translations, glosses, morphemes and word lists."""

import codecs
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.corpus.layers import Layers, Translation
from posmi_core.corpus.metadata import Strings
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.base import Resources
from posmi_core.methods.universal import languages, training
from posmi_core.methods.universal.adaptation import adapt, usual_structures
from posmi_core.methods.universal.combiner import load_combiners
from posmi_core.methods.universal.equivalents import Equivalents
from posmi_core.methods.universal.glosses import gloss_probabilities
from posmi_core.methods.universal.languages import KNOWN_IN_TEXT, choose_tagger
from posmi_core.methods.universal.rebuilding import combining
from posmi_core.methods.universal.rebuilding.treebanks import Treebank
from posmi_core.model.layer_resources import add_layers
from posmi_core.model.planning import plan_run
from posmi_core.model.treebank_tagger import treebank_model
from posmi_core.support.errors import PosmiError
from tests.helpers import QUICK, reloaded, shared

ENGLISH = list(posmi.demo_corpus(150).sentences())
TRANSLATIONS = [" ".join(words) for words, _ in ENGLISH]
OTHER_LANGUAGES = "trained on other languages"


def cipher(word):
    return codecs.encode(word.lower(), "rot13")[::-1]


def foreign(**layers):
    """The demo's sentences backwards, in lower case and in a cipher."""
    words = [[cipher(word) for word in words[::-1]] for words, _ in ENGLISH]
    return posmi.corpus_from_sentences(words, [tags[::-1] for _, tags in ENGLISH], **layers)


@cache
def corpus_with(layer):
    if layer == "word list":
        meanings = {cipher(word): (word,) for words, _ in ENGLISH for word in words}
        unseen = {"Zzyzx": ("to swim",), "qqorp": ("a big fish",)}
        return replace(foreign(), layers=Layers(meanings=meanings | unseen))
    glosses = [[w + "-PST" * (t == "VERB") for w, t in zip(*s, strict=True)][::-1] for s in ENGLISH]
    given = {"translations": TRANSLATIONS, "glosses": glosses}
    return foreign(**({layer: given[layer]} if layer else {}))


def fit(corpus, **settings):
    return posmi.fit(corpus, "universal", device="cpu", progress=False, **QUICK, **settings)


@cache
def model_with(layer):
    return fit(corpus_with(layer))


def are_the_same(*models):
    return np.array_equal(*(model.tagger().posteriors(foreign().text) for model in models))


def accuracy(model, corpus=None):
    return posmi.evaluate(model, corpus or foreign()).accuracy


@pytest.mark.slow
@pytest.mark.parametrize("layer", ["translations", "glosses", "word list"])
def test_each_layer_is_learned_marked_and_kept_for_bare_text(layer):
    model = reloaded(model_with(layer))
    assert model.marks == (OTHER_LANGUAGES, layer)
    assert accuracy(model) > accuracy(model_with("")) + 10


@pytest.mark.slow
def test_text_only_ignores_the_layers_in_training_and_in_tagging():
    model = fit(glossed := corpus_with("glosses"), text_only=True)
    assert model.marks == (OTHER_LANGUAGES,)
    assert model.tag(glossed) == model_with("").tag(foreign()) != model_with("").tag(glossed)


@pytest.mark.slow
def test_gold_tags_change_nothing():
    corpus = corpus_with("translations")
    assert are_the_same(fit(replace(corpus, gold=None)), model_with("translations"))


@pytest.mark.parametrize("layer", ["", "glosses"])
def test_the_glosses_of_new_text_tell_homographs_apart(layer):
    words, glosses = [["rug", "blick", "."]] * 2, [["DEF", g, None] for g in ("stone", "eat-PST")]
    tagged = reloaded(model_with(layer)).tag(posmi.corpus_from_sentences(words, glosses=glosses))
    assert [sentence[1][1] for sentence in tagged] == ["NOUN", "VERB"]


def test_a_word_list_tags_its_words_that_the_text_lacked():
    tagged = reloaded(model_with("word list")).tag([["zzyzx"], ["qqorp"]])
    assert [tag for ((_, tag),) in tagged] == ["VERB", "NOUN"]


@pytest.mark.slow
def test_a_runs_score_is_that_of_its_tags_and_suggestions_use_the_layers():
    corpus = corpus_with("glosses")
    run = posmi.train(corpus, "universal", device="cpu", progress=False, **QUICK)
    assert run.scores["accuracy"] == pytest.approx(accuracy(reloaded(run), corpus))
    assert run.scores["accuracy"] != pytest.approx(accuracy(reloaded(run)))
    scores = []
    for each in (foreign(), corpus):
        posmi.suggest(model := posmi.fit(each, "brown", clusters=20, progress=False), apply=True)
        scores.append(accuracy(model))
    assert scores[1] > scores[0] + 5


def test_a_continued_run_gets_the_layers_only_if_it_began_with_them():
    plan = plan_run(corpus := corpus_with("translations"), "universal")
    for marks, count in ((plan.marks, 1), ((OTHER_LANGUAGES,), 0)):
        resources, _ = add_layers(Resources(), corpus, plan.method, plan.settings, marks)
        assert len(resources.layers.translations) == count
    assert not plan_run(corpus, "consensus").resources.layers


def test_a_translation_is_not_used_from_where_it_slips():
    assert plan_run(corpus_with("translations"), "universal").notices == ()
    plan = plan_run(foreign(translations=[*TRANSLATIONS[:80], *TRANSLATIONS[81:], ""]), "universal")
    (translation,), (notice,) = plan.resources.layers.translations, plan.notices
    kept = np.flatnonzero(translation.sentences.filled)
    assert 75 <= len(kept) == kept[-1] + 1 <= 85
    assert f"from about sentence {len(kept) + 1} on" in notice


@pytest.mark.slow
def test_the_translation_of_another_text_changes_nothing_and_the_user_is_told():
    other = [" ".join(words) for words, _ in posmi.demo_corpus(300).sentences()][150:]
    with pytest.warns(UserWarning, match="English translation does not match the text"):
        model = fit(foreign(translations={"en": other}))
    assert are_the_same(model, model_with("")) and model.marks == (OTHER_LANGUAGES,)


@pytest.mark.slow
def test_one_translated_sentence_hardly_changes_the_other_tags():
    model, text = fit(foreign(translations=[TRANSLATIONS[0], *[""] * 149])), foreign().text
    changes = model.tagger().posteriors(text) - model_with("").tagger().posteriors(text)
    assert 0 < abs(changes).max() < 0.1


@pytest.mark.filterwarnings("ignore:posmi has no tagger")
@pytest.mark.parametrize("translation", ["…", "a", "1 2 3", "字"])
def test_the_strangest_layers_give_finite_probabilities(translation):
    layers = {"glosses": [["***", "-", "="]], "morphemes": [["-", "b-", "=c=d"]]}
    corpus = posmi.corpus_from_sentences([["a", "b", "c"]], translations=[translation], **layers)
    model = posmi.fit(corpus, "universal", iterations=1, effort="quick", progress=False)
    assert np.isfinite(posmi.tokens(model, corpus)["probability"]).all()


@pytest.mark.slow
def test_another_language_is_tagged_by_the_users_model_or_by_universal_itself(
    tmp_path, monkeypatch
):
    def other(words):
        return [word + "ix" if word.isalpha() else word for word in words]

    treebank = [(other(words), tags) for words, tags in posmi.demo_corpus(400).sentences()]
    tagger, trust = treebank_model(posmi.corpus_from_sentences(*zip(*treebank)), "", "mine")  # noqa: B905
    tagger.save(file := tmp_path / "other.model")
    assert trust.mean > 90 and "learned from mine" in trust.warning
    corpus = foreign(translations=[" ".join(other(words)) for words, _ in ENGLISH])
    with pytest.warns(UserWarning, match="no tagger for the language of a translation"):
        assert accuracy(fit(corpus)) > accuracy(model_with("")) + 2
    (notice,) = plan_run(foreign(glosses=[other(w) for w, _ in ENGLISH]), "universal").notices
    assert "only their grammatical labels" in notice
    monkeypatch.setattr(training, "quick_tagger", lambda *_: pytest.fail("It has a tagger."))
    assert accuracy(fit(corpus, translation_model=file)) > accuracy(model_with("")) + 10
    posmi.fit(corpus, "brown", progress=False).save(file)
    with pytest.raises(PosmiError, match="its labels are not universal tags"):
        plan_run(corpus, "universal", {"translation_model": file})


SAMPLES = {
    "en": "You/PRON went/VERB to/ADP the/DET river/NOUN",
    "es": "Yo/PRON fui/AUX al/ADP río/NOUN con/ADP mi/DET hermano/NOUN",
    "fr": "Je/PRON vais/VERB au/ADP marché/NOUN avec/ADP mon/DET frère/NOUN",
    "pt": "Eu/PRON vou/VERB ao/ADP mercado/NOUN com/ADP o/DET irmão/NOUN",
    "id": "Aku/PRON pergi/VERB ke/ADP pasar/NOUN dengan/ADP ibu/NOUN",
    "ru": "Я/PRON иду/VERB в/ADP город/NOUN с/ADP братом/NOUN",
}


@pytest.mark.parametrize("language", languages.SHIPPED)
def test_a_shipped_tagger_is_an_ordinary_model_and_is_chosen_by_its_words(language):
    pairs = [tuple(pair.split("/")) for pair in SAMPLES[language].split()]
    model = posmi.load_model(languages.FOLDER / f"{language}.model")
    sentence = " ".join(word for word, _ in pairs)
    assert model.tag(sentence + ".")[0][:-1] == pairs
    assert "CC BY-SA" in model.trained.state.values["trust"]["treebank"]
    for named in ("", language, "English"):
        assert choose_tagger(named, [sentence] * 10, KNOWN_IN_TEXT).language == language


def test_the_shipped_taggers_are_small_and_claim_no_other_language():
    assert sum(file.stat().st_size for file in languages.FOLDER.iterdir()) < 10**7
    german = ["Ich gehe mit meinem Bruder in die Stadt, und wir kaufen dort Brot."] * 10
    assert [choose_tagger(named, german, KNOWN_IN_TEXT) for named in ("", "de", "en")] == [None] * 3


GLOSSES = """2SG-become-PST:VERB 3SG:PRON 3pl.acc:PRON $3d=$neg.real:AUX DEF.SG.M=:DET LOC:ADP
    fish-PL:NOUN work-PST:VERB work-PL:NOUN to_fish;_to_hunt:VERB a_kind_of_tree:NOUN be_ready:VERB
    small_child:NOUN big:ADJ all:DET DOG:NOUN 3Sing.Aor:AUX house_(of_a_chief):NOUN two:NUM
    I:PRON $disc:PART $mod:PART $house.dog:PART"""


def test_glosses_and_meanings_as_they_are_written():
    glosses, tags = zip(*(pair.split(":") for pair in GLOSSES.split()), strict=True)
    for separator in "_ ":
        found = gloss_probabilities([*(g.replace("_", separator) for g in glosses), "", "***"])
        assert [UPOS[tag] for tag in found[:-2].argmax(1)] == list(tags)
        np.testing.assert_allclose(found.sum(1), [1] * len(tags) + [0, 0], atol=1e-5)
    french = gloss_probabilities(["se.précipiter", "tige.de.mil", "manger", "dans", "enfant"])
    assert [UPOS[tag] for tag in french.argmax(1)] == ["VERB", "NOUN", "VERB", "ADP", "NOUN"]


def test_real_affixes_take_the_place_of_strings_of_letters():
    words = [stem + "ka" for stem in ("bol", "sil", "tul", "mol")]
    cut = [[f"{word[:3]}-ka" for word in words]]
    corpus, scores = posmi.corpus_from_sentences([words], morphemes=cut), np.zeros((5, 3, 17), "f")
    by_letters, by_morphemes = (
        {name for name in adapt(corpus.text, scores, given).spelling_names if "-" in name}
        for given in ({}, usual_structures(corpus.text, corpus.layers))
    )
    assert by_letters == {"-a", "-ka", "-lka"} and by_morphemes == {"-ka"}


def test_equivalents_point_at_the_translations_words():
    corpus = corpus_with("translations")
    found, text, right = Equivalents.of(corpus.text, corpus.layers), corpus.text, []
    for (start, stop), translation in zip(text.spans(), TRANSLATIONS, strict=True):
        for position, word in enumerate(text.spell(start, stop), start):
            span = found.span(position)
            right.append(bool(span) and cipher(translation[slice(*span)]) == word)
    assert np.mean(right) > 0.8
    ((word, tag, share),) = found.commonest(cipher("farmer"), 1)
    assert (word, tag) == ("farmer", "NOUN") and share > 0.8 and found.commonest("absent") == []
    empty = Layers((Translation("en", Strings.of(["…"] * text.sentence_count)),))
    assert Equivalents.of(text, Layers()) is None and Equivalents.of(text, empty) is None


def test_no_combiner_learns_from_the_group_that_it_is_asked_to_leave_out(monkeypatch, tmp_path):
    glossed, groups = corpus_with("glosses"), {"a": "North", "b": "North", "c": "South"}
    treebanks = [Treebank(name, group, glossed) for name, group in groups.items()]
    treebanks.append(Treebank("d", "West", foreign()))
    monkeypatch.setattr(combining, "treebank_examples", lambda treebank, cache: [treebank.name])
    monkeypatch.setattr(combining, "fit_combiner", "".join)
    combiners = combining.train_combiners(treebanks, tmp_path, lambda *_: None)
    assert [combiners.without(group) for group in ("", " north", "West")] == ["abc", "c", "abc"]
    shipped = load_combiners()
    assert set(shipped.by_left_out_group) == {"", *shipped.treebanks.values()}


@pytest.mark.slow
def test_a_real_language_gains_from_its_translation_with_its_group_left_out():
    corpus = posmi.read_corpus(shared("treebanks/translated/nhi.conllu.gz"))
    corpus = replace(corpus, layers=Layers(corpus.layers.translations))
    with_it, without = (fit(corpus, leave_out="Americas", text_only=x) for x in (False, True))
    assert accuracy(with_it, corpus) > accuracy(without, corpus) + 5
