"""Which of a corpus's layers a method gets, and the user's own model for its translations."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from posmi_core.corpus.layers import Layers
from posmi_core.corpus.text import Corpus, Floats, Text
from posmi_core.corpus.upos import UPOS, universal_tag
from posmi_core.methods.base import Method, Resources, TranslationTagger
from posmi_core.methods.settings import Settings
from posmi_core.methods.tagger import Tagger
from posmi_core.model.model import read_model
from posmi_core.support.errors import PosmiError

LAYER_MARKS = {
    "translations": "translations",
    "glosses": "glosses",
    "meanings": "word list",
    "morphemes": "morphemes",
}
"""How tables mark a model that has learned from each field of `Layers`."""


def layer_marks(layers: Layers) -> tuple[str, ...]:
    return tuple(mark for name, mark in LAYER_MARKS.items() if getattr(layers, name))


def add_layers(
    resources: Resources,
    corpus: Corpus,
    method: Method,
    settings: Settings,
    marks: Collection[str] | None = None,
) -> tuple[Resources, list[str]]:
    """Return the resources with the layers that the method is to use, and notices of the others.

    marks: those of a stored run that is being continued. It gets no layer that it began without.
    """
    if not method.uses_layers or getattr(settings, "text_only", False):
        return resources, []
    from posmi_core.methods.universal.matching import check_translation

    layers, file = corpus.layers, getattr(settings, "translation_model", "")
    if marks is not None and not set(marks) & set(LAYER_MARKS.values()):
        layers = Layers()
    checked = [check_translation(corpus.text, each) for each in layers.translations]
    layers = replace(layers, translations=()).with_translations(each.usable for each in checked)
    tagger = _read_translation_tagger(Path(file)) if file else None
    notices = [each.notice for each in checked if each.notice]
    if not tagger:
        notices += _unknown_languages(layers)
    return replace(resources, layers=layers, translation_tagger=tagger), notices


def _unknown_languages(layers: Layers) -> list[str]:
    """A notice if no shipped tagger knows the language of a translation, or of the glosses."""
    from posmi_core.methods.universal.glosses import gloss_tagger
    from posmi_core.methods.universal.languages import KNOWN_IN_TEXT, choose_tagger
    from posmi_core.methods.universal.translations import sentences_of

    advice = "For more accuracy, give a model for that language (--set translation_model=FILE)."
    for translation in layers.translations:
        if not choose_tagger(translation.language, sentences_of(translation), KNOWN_IN_TEXT):
            cause = "posmi has no tagger for the language of a translation, so it guesses its tags."
            return [f"{cause} {advice}"]
    glosses = [
        *(layers.glosses.values if layers.glosses else ()),
        *chain(*layers.meanings.values()),
    ]
    if glosses and not gloss_tagger(glosses, layers.gloss_language):
        cause = "posmi has no tagger for the language of the glosses or meanings, so it reads only "
        return [f"{cause}their grammatical labels, such as PL. {advice}"]
    return []


def _read_translation_tagger(file: Path) -> TranslationTagger:
    model = read_model(file)
    tags = [universal_tag(name) for name in model.cluster_names]
    if not {"NOUN", "VERB"} <= set(tags):
        raise PosmiError(
            f"{file} cannot tag translations: its labels are not universal tags, such as NOUN and "
            "VERB. Name its clusters so, or make a model from a treebank (posmi train-tagger)."
        )
    return TranslationTagger.of("", _ByTag(model.tagger(), tags), model.trained.text.words)


class _ByTag(Tagger):
    """Another tagger, with its clusters summed by the universal tags that name them."""

    clusters = len(UPOS)

    def __init__(self, tagger: Tagger, tags: Sequence[str | None]) -> None:
        self._tagger = tagger
        self._members = np.array([[tag == each for each in UPOS] for tag in tags], np.float32)

    def posterior_blocks(self, text: Text) -> Iterator[Floats]:
        return (block @ self._members for block in self._tagger.posterior_blocks(text))

    def word_vectors(self, words: Sequence[str]) -> Floats:
        return self._tagger.word_vectors(words)
