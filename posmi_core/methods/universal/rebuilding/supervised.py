"""A tagger for translations: the tables of a `universal` model, learned from a treebank."""

import numpy as np
from scipy.special import log_softmax, softmax

from posmi_core.corpus.text import UNTAGGED, Corpus, Floats, Ints, Text
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.universal.adaptation import LEAST_COUNT, Adaptation, fit_scores
from posmi_core.methods.universal.model import UniversalModel
from posmi_core.methods.universal.rebuilding.treebanks import universal_tags
from posmi_core.methods.universal.rebuilding.variants import changed
from posmi_core.methods.universal.table_tagger import TableTagger
from posmi_core.methods.universal.trust import Trust
from posmi_core.numerics.sparse import count_pairs
from posmi_core.spelling.case import as_forms, keeping_case
from posmi_core.support.errors import PosmiError

STEPS = 50
HELD_OUT = 20  # one sentence in so many measures the tagger, and does not train it
LEAST_SENTENCES = 100
SPELLING_WEIGHT = 0.4  # a rare word's spelling counts for so many of its tokens
PREDICTABLE = 0.9  # a rare word is not stored if its spelling gives its tags this probability


def train_tagger(treebank: Corpus, source: str) -> tuple[UniversalModel, Trust]:
    """Return the tables, and their accuracy on sentences that were held out.

    source: what the treebank is called, with its licence.
    """
    if treebank.text.sentence_count < LEAST_SENTENCES:
        raise PosmiError(f"A tagger needs a treebank of {LEAST_SENTENCES} sentences at least.")
    learned = changed(treebank, [lambda sentences, rng: _without_held_out(sentences)])
    model = _learn(learned.text, universal_tags(learned))
    text, positions = treebank.text.select(np.arange(1, treebank.text.sentence_count, HELD_OUT))
    right = universal_tags(treebank)[positions]
    given = TableTagger(learned.text, model).labels(text)[right != UNTAGGED]
    confusion = count_pairs(given, right[right != UNTAGGED], (len(UPOS), len(UPOS))).toarray()
    return model, Trust.of([confusion], source)


def _without_held_out(sentences: list[list[tuple[str, str]]]) -> list[list[tuple[str, str]]]:
    return [sentence for number, sentence in enumerate(sentences) if number % HELD_OUT != 1]


def _learn(text: Text, tags: Ints) -> UniversalModel:
    forms = as_forms(text, kept := keeping_case(text))
    positions = np.flatnonzero(tags != UNTAGGED)
    shape = len(forms.words), len(UPOS)
    seen = count_pairs(forms.tokens[positions], tags[positions], shape).toarray()  # (V, 17)
    targets = np.eye(len(UPOS), dtype=np.float32)[tags[positions]]
    rare = forms.counts < LEAST_COUNT
    fitted = fit_scores(forms, positions, targets, seen.argmax(1), np.flatnonzero(~rare), STEPS)
    scores, names, spelling_weights = _centred(fitted, forms, rare)

    guessed = softmax(scores[:-1, 0], axis=1)
    counts = seen.sum(1, keepdims=True)
    posteriors = (seen + SPELLING_WEIGHT * guessed) / (counts + SPELLING_WEIGHT)
    scores[:-1, 0][rare] = log_softmax(np.log(posteriors[rare] + 1e-6), axis=1)
    predictable = rare & ((seen * guessed).sum(1) >= PREDICTABLE * counts[:, 0])
    stored = sorted(np.flatnonzero(~predictable).tolist(), key=forms.words.__getitem__)
    words = [forms.words[word] for word in stored]
    return UniversalModel(
        forms=words,
        kept=sorted(set(kept) & set(words)),
        scores=scores[None, stored].astype(np.float16),
        edge=scores[None, -1].astype(np.float16),
        shares=np.ones(len(stored), np.float16),
        posteriors=posteriors[stored].astype(np.float16),
        vectors=np.sqrt(posteriors[stored]).astype(np.float16),
        spelling_names=names,
        spelling_weights=spelling_weights.astype(np.float16),
        measures={},
    )


def _centred(fitted: Adaptation, forms: Text, rare: np.ndarray) -> Adaptation:
    """The same logits, with a rare word's usual context moved into each word's own score.

    That score alone then says what a word is out of context, as in a gloss.
    """
    around = forms.contexts(np.flatnonzero(rare[forms.tokens] | ~rare.any()), 1)
    scores, weights = fitted.scores.copy(), fitted.spelling_weights.copy()
    for place in (1, 2):
        usual: Floats = scores[around[:, place - 1], place].mean(0)
        scores[:, place] -= usual
        scores[:-1, 0] += usual
        weights[fitted.spelling_names.index("")] += usual
    return Adaptation(scores, fitted.spelling_names, weights)
