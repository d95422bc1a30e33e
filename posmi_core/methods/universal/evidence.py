"""What a corpus's translations, glosses and word list say of each word's part of speech."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.layers import Layers
from posmi_core.corpus.morphology import word_structures
from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.base import TranslationTagger
from posmi_core.methods.tagger import Tagger
from posmi_core.methods.universal.glosses import GlossTags, gloss_tagger, read_glosses
from posmi_core.methods.universal.languages import KNOWN_IN_TEXT, choose_tagger
from posmi_core.methods.universal.translations import (
    AlignedTranslation,
    align_translation,
    sentences_of,
)
from posmi_core.numerics.sparse import Sparse, count_pairs, numbered

ARTICLES = {
    "en": "the a an",
    "es": "el la los las un una",
    "fr": "le la l' les un une",
    "pt": "o a os as um uma",
}
ARTICLE_WEIGHT = 0.2  # in a language without articles, they are linked to any common word


class Evidence(NamedTuple):
    """For V words. A row of a (V, 17) table is a mean over the word's tokens that have the layer.

    It sums to less than 1 where those are linked to nothing, or their glosses say nothing.
    """

    translated: np.ndarray  # (V,) how many of its tokens are in a translated sentence
    translation: Floats  # (V, 17) the tags of the words that they are linked to
    glossed: np.ndarray  # (V,) how many have a gloss, or a meaning in the word list
    glosses: GlossTags
    gloss_language: str  # that of the tagger which read the glosses, or empty
    listed_words: list[str]  # those of the word list that the text lacks, in lower case
    listed: GlossTags  # of their meanings


def gather_evidence(
    forms: Text,
    layers: Layers,
    train_tagger: Callable[[Text], Tagger],
    users_tagger: TranslationTagger | None = None,
    threads: int = 1,
) -> Evidence:
    """train_tagger: gives universal tags to a translation whose language has no tagger."""
    taggers = [users_tagger] if users_tagger else []
    sums = np.zeros((len(forms.words), len(UPOS)))
    translations = np.zeros(forms.sentence_count)  # how many each sentence has
    for translation in layers.translations:
        if aligned := align_translation(forms, layers, translation, threads):
            named, sentences = translation.language, sentences_of(translation)
            if not (tagger := choose_tagger(named, sentences, KNOWN_IN_TEXT, taggers)):
                tagger = TranslationTagger.of(named, train_tagger(aligned.text), aligned.text.words)
                taggers.append(tagger)
            sums += _projected(forms, aligned, tagger)
            translations += np.diff(aligned.offsets) > 0
    by_token = np.repeat(translations, np.diff(forms.offsets))
    means = sums / np.bincount(forms.tokens, by_token).clip(min=1)[:, None]

    glosses, gloss_ids, listed_words = _token_glosses(forms, layers)
    tagger = gloss_tagger(glosses, layers.gloss_language, taggers)
    tags = read_glosses(glosses, tagger)
    uses = _uses(forms, gloss_ids, (tags.meaning + tags.affixes).sum(1) > 0)
    glossed = uses.sum(1)
    return Evidence(
        translated=np.bincount(forms.tokens, by_token > 0),
        translation=means.astype(np.float32),
        glossed=glossed,
        glosses=GlossTags(*(uses @ table / glossed.clip(min=1)[:, None] for table in tags)),
        gloss_language=tagger.language if tagger else "",
        listed_words=[word.lower() for word in listed_words],
        listed=GlossTags(*(table[len(table) - len(listed_words) :] for table in tags)),
    )


def _projected(forms: Text, aligned: AlignedTranslation, tagger: TranslationTagger) -> Floats:
    """(V, 17) for each word, the tags of the translation's tokens, summed over their links."""
    other, articles = aligned.text, ARTICLES.get(tagger.language, "").split()
    tags = tagger.tagger.posteriors(other)
    is_article = np.array([word.lower() in articles for word in other.words])
    tags[is_article[other.tokens], UPOS.index("DET")] *= ARTICLE_WEIGHT
    tokens_of = count_pairs(forms.tokens, np.arange(len(forms)), (len(forms.words), len(forms)))
    sums: Floats = (tokens_of @ aligned.links) @ tags
    return sums


def _token_glosses(forms: Text, layers: Layers) -> tuple[list[str], Ints, list[str]]:
    """Glosses, each token's place among them, and the word list's words that the text lacks.

    A token without a gloss takes its word's meanings in the word list, or else its stem's. The
    first gloss is empty, and the last ones are the meanings of the words that the text lacks.
    """
    glosses = list(layers.glosses.values) if layers.glosses else [""]
    gloss_ids = layers.glosses.ids if layers.glosses else np.zeros(len(forms), np.int32)
    in_text = {word.lower() for word in forms.words}
    by_lower = {word.lower(): word for word in sorted(layers.meanings)}
    absent = [word for lower, word in sorted(by_lower.items()) if lower not in in_text]
    listed = [word for word in layers.meanings if word.lower() in in_text] + absent
    places = {word.lower(): place for word, place in numbered(listed).items()} | numbered(listed)

    def meaning_ids(words: list[str] | tuple[str, ...]) -> Ints:
        found = np.array([places.get(word, places.get(word.lower(), -1)) for word in words])
        return np.where(found < 0, 0, len(glosses) + found)

    gloss_ids = np.where(gloss_ids, gloss_ids, meaning_ids(forms.words)[forms.tokens])
    if layers.morphemes and listed:
        stems = meaning_ids([word.stem for word in word_structures(layers)])
        gloss_ids = np.where(gloss_ids, gloss_ids, stems[layers.morphemes.ids])
    return glosses + ["; ".join(layers.meanings[word]) for word in listed], gloss_ids, absent


def _uses(forms: Text, gloss_ids: Ints, telling: np.ndarray) -> Sparse:
    """(V, G) how often each word has each gloss, among the glosses that say something."""
    kept = telling[gloss_ids]
    return count_pairs(forms.tokens[kept], gloss_ids[kept], (len(forms.words), len(telling)))
