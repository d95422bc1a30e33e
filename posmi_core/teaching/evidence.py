"""The learner's training rows: every kind of answer, as tokens and the clusters that they allow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.builder import CorpusBuilder
from posmi_core.corpus.text import BOUNDARY, Floats, Ints, Text
from posmi_core.model.corrections import Corrections
from posmi_core.model.decoding import Decoder, Vocabulary
from posmi_core.model.sentence_hashes import EVERY_COPY, token_keys
from posmi_core.teaching.corpus_features import CorpusFeatures
from posmi_core.teaching.token_features import UNKNOWN, Tokens

TOKENS_OF_A_WORD, ROWS_OF_WORDS = 6, 1_500  # the more words there are, the fewer tokens of each
WORD_POWER = 0.5  # so many tokens of a word weigh as their number to this power
ABSENT_WEIGHT, MOST_ABSENT = 0.2, 20_000  # of words that the corpus lacks
MOST_ROWS = 120_000


class TrainingRows(NamedTuple):
    """B rows. Words have the corpus's ids, and those that it lacks have the ids after them."""

    words: Ints  # (B,)
    around: Ints  # (B, 4) the neighbours, BOUNDARY or UNKNOWN
    trained: Floats  # (B, K) the trained tagger's probabilities
    labels: Ints  # (B,) after the edits of clusters alone, or -1 for a word with no sentence
    edited: Floats  # (B, C) the probabilities, likewise
    allowed: np.ndarray  # (B, C) the clusters that the answer allows
    weights: Floats  # (B,)
    pinned: np.ndarray  # (B,) whether the row stands for a pinned word


class _Answers(NamedTuple):
    """What is said of some tokens of one text. The last three are as in `TrainingRows`."""

    positions: Ints
    allowed: np.ndarray
    weights: Floats
    pinned: np.ndarray


def text_of(sentences: Sequence[Sequence[str]]) -> Text:
    (builder := CorpusBuilder(verbatim=True)).add((words, [""] * len(words)) for words in sentences)
    return builder.build("answers", ()).text


def _as_arrays(answers: dict[int, int]) -> tuple[Ints, Ints]:
    return np.array(list(answers), np.int64), np.array(list(answers.values()), np.int64)


def _other_sentences(corrections: Corrections) -> tuple[Text, dict[int, int]] | None:
    """Return the answered sentences that the corpus lacks, and the answers by position in them."""
    if not (sentences := {words: tags for words, tags in corrections.elsewhere.items() if tags}):
        return None
    text = text_of(list(sentences))
    placed = zip(text.offsets.tolist(), sentences.values(), strict=False)
    return text, {start + at: cluster for start, tags in placed for at, cluster in tags.items()}


def answered_tokens(text: Text, corrections: Corrections) -> tuple[Ints, Ints]:
    """Return the answered tokens' keys and clusters, in an order that says nothing of the text."""
    positions, clusters = _as_arrays(corrections.answers)
    keys = token_keys(text, positions)
    if other := _other_sentences(corrections):
        other_positions, other_clusters = _as_arrays(other[1])
        other_keys = token_keys(other[0], other_positions)
        other_keys[:, 1] = EVERY_COPY
        keys, clusters = np.vstack([keys, other_keys]), np.append(clusters, other_clusters)
    order = np.lexsort(keys.T[::-1])
    return keys[order], clusters[order].astype(np.int16)


def _token_answers(answers: dict[int, int], cluster_count: int) -> _Answers:
    positions, clusters = _as_arrays(answers)
    allowed = clusters[:, None] == np.arange(cluster_count)
    return _Answers(positions, allowed, np.ones(len(answers)), np.zeros(len(answers), bool))


def _word_answers(text: Text, decoder: Decoder) -> _Answers:
    """Let a few random tokens of each pinned or listed word stand for it."""
    pins, (choices, entries) = decoder.word_tags(pinned_only=True), decoder.dictionary_choices
    eligible = (pins >= 0) | (entries > 0)
    eligible[list(decoder.corrections.answers)] = False
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(eligible))
    by_word = shuffled[np.argsort(text.tokens[shuffled], kind="stable")]
    _, starts, counts = np.unique(text.tokens[by_word], return_index=True, return_counts=True)
    most = int(np.clip(ROWS_OF_WORDS // max(1, len(counts)), 2, TOKENS_OF_A_WORD))
    rank_in_word = np.arange(len(by_word)) - np.repeat(starts, counts)
    positions, counts = by_word[rank_in_word < most], counts.clip(max=most)
    pin = pins[positions, None]
    allowed = np.where(pin < 0, choices[entries[positions]], pin == np.arange(choices.shape[1]))
    return _Answers(
        positions, allowed, np.repeat(counts ** (WORD_POWER - 1), counts), pin[:, 0] >= 0
    )


def gather(
    corpus: CorpusFeatures, vocabulary: Vocabulary, corrections: Corrections
) -> tuple[TrainingRows, Tokens]:
    """Return the rows to learn from. A token that was checked and then answered gives none."""
    text, size, ids = corpus.text, len(corrections.names), dict(corpus.text.index)
    of_clusters = Corrections(corrections.first_names, corrections.cluster_edits())

    def token_rows(source: CorpusFeatures, answers: _Answers) -> TrainingRows:
        positions, source_text = answers.positions, source.text
        word_ids = np.array([*(ids.setdefault(w, len(ids)) for w in source_text.words), BOUNDARY])
        words, around = source_text.tokens[positions], source_text.contexts(positions, 2)
        labels, trained = source.at(positions)
        edited = Decoder(of_clusters, vocabulary, source_text).decode(positions, labels, trained)
        return TrainingRows(word_ids[words], word_ids[around], trained, *edited, *answers[1:])

    unchecked = {at: c for at, c in corrections.answers.items() if at not in corrections.checks}
    parts = [token_rows(corpus, _token_answers(unchecked, size))]
    if other := _other_sentences(corrections):
        source = CorpusFeatures(other[0], corpus.tagger)
        parts.append(token_rows(source, _token_answers(other[1], size)))
    entries = corrections.listed | {word: [corrections.moves[word]] for word in corrections.pins}
    if entries:
        parts.append(
            token_rows(corpus, _word_answers(text, Decoder(corrections, vocabulary, text)))
        )
    if absent := sorted(word for word in entries if word not in text.index)[:MOST_ABSENT]:
        trained = corpus.tagger.word_posteriors(text_of([absent]))
        parts.append(
            TrainingRows(
                words=np.array([ids.setdefault(word, len(ids)) for word in absent]),
                around=np.full((len(absent), 4), UNKNOWN),
                trained=trained,
                labels=np.full(len(absent), -1),
                edited=of_clusters.reroute(trained, *of_clusters.routes(absent)),
                allowed=np.array([np.bincount(entries[w], minlength=size) > 0 for w in absent]),
                weights=np.full(len(absent), ABSENT_WEIGHT),
                pinned=np.array([word in corrections.pins for word in absent]),
            )
        )
    columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
    if len(columns[0]) > MOST_ROWS:
        sample = np.random.default_rng(0).permutation(len(columns[0]))[:MOST_ROWS]
        columns = [column[sample] for column in columns]
    rows = TrainingRows(*columns)
    spellings = tuple(ids) if len(ids) > len(text.words) else text.words
    tokens = Tokens(spellings, rows.words, rows.around, rows.trained)
    return rows._replace(weights=rows.weights.astype(np.float32)), tokens
