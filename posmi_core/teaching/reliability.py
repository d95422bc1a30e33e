"""How far to believe each dictionary and each file of tagged sentences.

What a source says of a word is compared with a second opinion, which comes from the word's use,
its glosses and its answered tokens. A source is taken to be right for some share of its words,
and to give tags at random for the others. That share is its reliability.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.model.corrections import Corrections
from posmi_core.model.edits import USER
from posmi_core.teaching.corpus_features import CorpusFeatures
from posmi_core.teaching.second_opinion import SecondOpinion

Sentences = dict[tuple[str, ...], dict[int, int]]
"""For each sentence, the clusters of some of its tokens, by their place in it."""
Entries = Mapping[str, list[int]]
"""The clusters that each word may have."""

COMMONEST_WORDS = 50
SAME_LANGUAGE = 0.7  # the least overlap. Other genres had over 0.8, and close relatives under 0.65
LEAST_RELIABILITY = 0.3  # for a file's sentences to be learned from as they stand
USUAL_RELIABILITY, FOREIGN_RELIABILITY = 0.95, 0.3  # before any word is compared
MOST_RELIABILITY = 0.98  # so that any entry can be overruled
WORDS_OF_PRIOR = 10  # those two weigh as much as so many words
LEAST_SHARE = 0.2  # of the count of a word's commonest tag in a file, that another tag needs
BELIEF_POWER = 8  # an entry weighs as its belief to this power, since even a light row is obeyed
HINT_WEIGHT = 0.3  # at most, of a hint that is learned from


class WeighedEntry(NamedTuple):
    clusters: list[int]  # the source's, and any that the word's tokens were answered with
    belief: float  # the probability that the source is right about this word
    weight: float  # of its training rows, from 0 to 1


class SourceFit(NamedTuple):
    """How well one dictionary or file fits the corpus."""

    name: str
    words: int  # how many of its words the corpus has
    reliability: float  # from 0 to 1
    overlap: float | None = None  # for a file of sentences
    is_same_language: bool = True
    doubted: tuple[str, ...] = ()  # words that it is more likely wrong about, the commonest first

    @property
    def is_taken_whole(self) -> bool:
        """Whether a file's sentences are learned from as the user's own answers are."""
        return self.is_same_language and self.reliability >= LEAST_RELIABILITY

    @property
    def is_doubtful(self) -> bool:
        """Whether some of it counts for less, or it may be in another language."""
        if self.overlap is None:
            return bool(self.doubted)
        return not self.is_taken_whole or self.overlap < SAME_LANGUAGE


class WeighedSources(NamedTuple):
    sentences: Sentences  # that the corpus lacks, and that are learned from as they stand
    entries: dict[str, WeighedEntry]  # from dictionaries, and from the other files of sentences
    fits: list[SourceFit]


def vocabulary_overlap(text: Text, sentences: Iterable[tuple[str, ...]]) -> tuple[float, float]:
    """Return the share of a text's commonest words that some sentences have, and its error.

    It is 1 if they have as many as an equally large sample of the text itself would.
    """
    theirs, ours = Counter(word.lower() for words in sentences for word in words), Counter[str]()
    for word, count in zip(text.words, text.counts.tolist(), strict=True):
        if any(map(str.isalpha, word)):
            ours[word.lower()] += count
    if not ours:
        return 1, 0
    commonest, counts = zip(*ours.most_common(COMMONEST_WORDS), strict=True)
    chances = -np.expm1(-np.array(counts) * theirs.total() / len(text))  # to be in the sample
    expected, found = float(chances.sum()), sum(word in theirs for word in commonest)
    return min(1, found / expected), float(chances @ (1 - chances)) ** 0.5 / expected


def estimate_reliability(ratios: Floats, usual: float) -> tuple[float, Floats]:
    """Return the likeliest share of right entries, and the probability that each is right.

    ratios: (W,) how much likelier each entry is if it is right than if it is random.
    """
    shares = np.arange(0.005, MOST_RELIABILITY, 0.005)
    prior = WORDS_OF_PRIOR * (usual * np.log(shares) + (1 - usual) * np.log1p(-shares))
    fitness = [np.log(share * ratios + 1 - share).sum() for share in shares]
    best = float(shares[np.argmax(prior + fitness)])
    return best, best * ratios / (best * ratios + 1 - best)


def _tag_counts(sentences: Sentences) -> dict[str, Counter[int]]:
    counts = defaultdict[str, Counter[int]](Counter)
    for words, tags in sentences.items():
        for place, cluster in tags.items():
            counts[words[place]][cluster] += 1
    return counts


def _as_entries(sentences: Sentences) -> Entries:
    """Return each word's usual tags."""
    return {
        word: [tag for tag, count in tags.items() if count >= LEAST_SHARE * max(tags.values())]
        for word, tags in _tag_counts(sentences).items()
    }


class _EntryWeigher:
    """Weighs entries against what the corpus and the answers so far say of their words."""

    def __init__(self, corpus: CorpusFeatures, corrections: Corrections) -> None:
        self._corpus, self._corrections, text = corpus, corrections, corpus.text
        self._answered = defaultdict[int, Counter[int]](Counter)  # clusters, by word id
        for position, cluster in corrections.answers.items():
            if position not in corrections.checks:
                self._answered[int(text.tokens[position])][cluster] += 1
        self._capitalised = {word.lower(): id for id, word in enumerate(text.words)}

    def ids_of(self, words: Iterable[str]) -> Ints:
        """A word that the corpus only has with a capital is found too. Others get -1."""
        index = self._corpus.text.index
        return np.array([index.get(w, self._capitalised.get(w, -1)) for w in words], np.int64)

    def add_answers(self, sentences: Sentences) -> None:
        """Count these sentences' tags among the answers that later entries are weighed against."""
        counts = _tag_counts(sentences)
        for id, tags in zip(self.ids_of(counts).tolist(), counts.values(), strict=True):
            if id >= 0:
                self._answered[id] += tags

    def weigh(
        self, name: str, entries: Entries, usual: float, learns_from_others: bool
    ) -> tuple[dict[str, WeighedEntry], SourceFit]:
        """learns_from_others: whether the opinion of a word rests on the other entries too."""
        text, ids = self._corpus.text, self.ids_of(entries)
        is_judged = (ids >= 0) & [any(map(str.isalpha, word)) for word in entries]
        judged = [word for word, keep in zip(entries, is_judged, strict=True) if keep]
        opinion = SecondOpinion(self._corpus, self._corrections, self._answered)
        tags = [entries[word] for word in judged]
        ratios = opinion.likelihood_ratios(ids[is_judged], tags, learns_from_others)
        reliability, judged_beliefs = estimate_reliability(ratios, usual)
        beliefs = np.full(len(entries), reliability)
        beliefs[is_judged] = judged_beliefs

        weighed = {}
        for word, id, belief in zip(entries, ids.tolist(), beliefs.tolist(), strict=True):
            answers: Mapping[int, int] = self._answered.get(id, {})
            weight = belief**BELIEF_POWER / (1 + sum(answers.values()))
            weighed[word] = WeighedEntry(sorted({*entries[word], *answers}), belief, weight)
        by_count = np.argsort(-text.counts[ids[is_judged]], kind="stable")
        doubted = tuple(judged[at] for at in by_count if judged_beliefs[at] < 0.5)
        return weighed, SourceFit(name, len(judged), reliability, doubted=doubted)


def _hints(
    text: Text, sentences: Sentences, entries: dict[str, WeighedEntry], weight: float
) -> dict[str, WeighedEntry]:
    """Keep those entries from a file of sentences whose words the text has.

    A word that is much commoner in the text than in the file is likely to be another word with the
    same spelling, and is believed less. weight: the most that an entry's training rows get.
    """
    counts, size = Counter(chain.from_iterable(sentences)), sum(map(len, sentences))
    hints = {}
    for word in (word for word in entries if word in text.index):
        frequency = text.counts[text.index[word]] / len(text)
        belief = entries[word].belief * min(1, counts[word] / size / frequency)
        hints[word] = WeighedEntry(entries[word].clusters, belief, weight * belief**2)
    return hints


def _has_the_tags_of(corrections: Corrections, sentences: Sentences) -> bool:
    """Whether the model gave most of these sentences' tags before it had any answer."""
    names = corrections.names
    given = set(names[: len(corrections.first_names)])
    known = [names[tag] in given for tags in sentences.values() for tag in tags.values()]
    return 2 * sum(known) > len(known)


def weigh_sources(corpus: CorpusFeatures, corrections: Corrections) -> WeighedSources:
    """Sort all that was said of words, and of sentences that the corpus lacks, by its source.

    The user's own answers are always believed. A file whose tags disagree with the corpus is not
    learned from. One in another language gives hints about the words that the two share. Those are
    no fair sample, so other words learn from them only if the model lacks the file's tags.
    """
    files = defaultdict[str, Sentences](dict)
    for words, tags in corrections.elsewhere.items():
        if tags:
            files[corrections.sentence_sources.get(words, USER)][words] = tags
    dictionaries = defaultdict[str, dict[str, list[int]]](dict)
    for word, clusters in corrections.listed.items():
        dictionaries[corrections.entry_sources.get(word, USER)][word] = clusters
    found = WeighedSources(files.pop(USER, {}), {}, [])
    if not (files or dictionaries):
        return found

    weigher = _EntryWeigher(corpus, corrections)
    weigher.add_answers(found.sentences)
    for name, sentences in files.items():
        overlap, error = vocabulary_overlap(corpus.text, sentences)
        is_same_language = overlap + 2 * error >= SAME_LANGUAGE
        usual = USUAL_RELIABILITY if is_same_language else FOREIGN_RELIABILITY
        entries, fit = weigher.weigh(name, _as_entries(sentences), usual, learns_from_others=False)
        fit = fit._replace(overlap=overlap, is_same_language=is_same_language)
        found.fits.append(fit)
        if fit.is_taken_whole:
            found.sentences.update(sentences)
            weigher.add_answers(sentences)
        elif not is_same_language:
            weight = 0 if _has_the_tags_of(corrections, sentences) else HINT_WEIGHT * overlap
            found.entries.update(_hints(corpus.text, sentences, entries, weight))
    for name, listed in dictionaries.items():
        entries, fit = weigher.weigh(name, listed, USUAL_RELIABILITY, learns_from_others=True)
        found.entries.update(entries)
        found.fits.append(fit)
    return found
