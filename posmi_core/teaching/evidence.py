"""The learner's training rows: every kind of answer, as tokens and the clusters that they allow."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.builder import CorpusBuilder
from posmi_core.corpus.text import BOUNDARY, Floats, Ints, Text
from posmi_core.corpus.upos import UPOS
from posmi_core.model.corrections import Corrections, choice_matrix
from posmi_core.model.decoding import Decoder, Vocabulary
from posmi_core.model.sentence_hashes import EVERY_COPY, token_keys
from posmi_core.spelling.features import PUNCTUATION
from posmi_core.teaching.corpus_features import CorpusFeatures
from posmi_core.teaching.homographs import token_choices
from posmi_core.teaching.reliability import Sentences, WeighedEntry, WeighedSources
from posmi_core.teaching.token_features import UNKNOWN, Tokens

TOKENS_OF_A_WORD, ROWS_OF_WORDS = 6, 1_500  # the more words there are, the fewer tokens of each
TOKENS_OF_A_HOMOGRAPH = 30
WORD_POWER = 0.5  # so many tokens of a word weigh as their number to this power
ABSENT_WEIGHT, MOST_ABSENT = 0.2, 20_000  # of words that the corpus lacks
LEAST_WEIGHT = 1e-3  # of an entry that is learned from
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


def _placed(sentences: Sentences) -> tuple[Text, dict[int, int]] | None:
    """Return some answered sentences as a text, and their answers by position in it."""
    if not (sentences := {words: tags for words, tags in sentences.items() if tags}):
        return None
    text = text_of(list(sentences))
    placed = zip(text.offsets.tolist(), sentences.values(), strict=False)
    return text, {start + at: cluster for start, tags in placed for at, cluster in tags.items()}


def answered_tokens(text: Text, corrections: Corrections) -> tuple[Ints, Ints]:
    """Return the answered tokens' keys and clusters, in an order that says nothing of the text."""
    positions, clusters = _as_arrays(corrections.answers)
    keys = token_keys(text, positions)
    if other := _placed(corrections.elsewhere):
        other_positions, other_clusters = _as_arrays(other[1])
        other_keys = token_keys(other[0], other_positions)
        other_keys[:, 1] = EVERY_COPY
        keys, clusters = np.vstack([keys, other_keys]), np.append(clusters, other_clusters)
    order = np.lexsort(keys.T[::-1])
    return keys[order], clusters[order].astype(np.int16)


def _token_answers(answers: Mapping[int, Sequence[int]], cluster_count: int) -> _Answers:
    positions, size = np.array(list(answers), np.int64), len(answers)
    allowed = choice_matrix(list(answers.values()), cluster_count)
    return _Answers(positions, allowed, np.ones(size), np.zeros(size, bool))


def _slips_on_marks(text: Text, corrections: Corrections) -> set[int]:
    """Return the answered marks that alone of all marks were given a tag for words."""
    marks, for_words = defaultdict[str, list[int]](list), set(UPOS) - {"PUNCT", "SYM"}
    for position, cluster in corrections.answers.items():
        if PUNCTUATION.fullmatch(text.words[text.tokens[position]]):
            marks[corrections.names[cluster]].append(position)
        else:
            for_words.add(corrections.names[cluster])
    return {first for tag, (first, *others) in marks.items() if tag in for_words and not others}


def _word_answers(
    corpus: CorpusFeatures, decoder: Decoder, entries: Mapping[str, WeighedEntry]
) -> _Answers:
    """Let a few random tokens of each pinned or listed word stand for it."""
    text, corrections = corpus.text, decoder.corrections
    pins, numbers = decoder.word_tags(pinned_only=True), decoder.entry_numbers(list(entries))
    eligible = (pins >= 0) | (numbers >= 0)
    eligible[[*corrections.answers, *corrections.either]] = False
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(eligible))
    by_word = shuffled[np.argsort(text.tokens[shuffled], kind="stable")]
    _, starts, counts = np.unique(text.tokens[by_word], return_index=True, return_counts=True)

    # A frequent word that may have several tags gets more tokens, to cover its uses.
    has_choice = np.array([len(entry.clusters) > 1 for entry in entries.values()])
    has_choice |= corpus.has_glosses and bool(corrections.listed)
    most = np.clip(ROWS_OF_WORDS // max(1, len(counts)), 2, TOKENS_OF_A_WORD)
    more = has_choice[numbers[by_word[starts]]] * np.minimum(counts**0.5, TOKENS_OF_A_HOMOGRAPH)
    taken = np.minimum(counts, np.maximum(most, more.astype(int)))
    rank_in_word = np.arange(len(by_word)) - np.repeat(starts, counts)
    positions = by_word[rank_in_word < np.repeat(taken, counts)]

    listed, pairs = list(entries.values()), zip(pins[positions], numbers[positions], strict=True)
    said = [WeighedEntry([pin], 1, 1) if pin >= 0 else listed[number] for pin, number in pairs]
    allowed = choice_matrix([entry.clusters for entry in said], len(corrections.names))
    trust, words = np.array([entry.weight for entry in said]), text.tokens[positions]
    if (is_listed := pins[positions] < 0).any():
        choices = allowed.copy()
        choices[is_listed] = token_choices(corpus, positions[is_listed], allowed[is_listed])
        # If glosses have found an unlisted homograph, that explains any doubt about the entry.
        trust[np.isin(words, words[(choices & ~allowed).any(1)])] = 1
        allowed = choices
    weights = np.repeat(taken ** (WORD_POWER - 1), taken) * trust
    kept = trust > LEAST_WEIGHT
    return _Answers(positions[kept], allowed[kept], weights[kept], ~is_listed[kept])


def training_rows(
    corpus: CorpusFeatures,
    vocabulary: Vocabulary,
    corrections: Corrections,
    sources: WeighedSources,
) -> tuple[TrainingRows, Tokens]:
    """Return the rows to learn from. A token that was checked and then answered gives none."""
    text, size, ids = corpus.text, len(corrections.names), dict(corpus.text.index)
    of_clusters = corrections.of_clusters()

    def token_rows(source: CorpusFeatures, answers: _Answers) -> TrainingRows:
        positions, source_text = answers.positions, source.text
        word_ids = np.array([*(ids.setdefault(w, len(ids)) for w in source_text.words), BOUNDARY])
        words, around = source_text.tokens[positions], source_text.contexts(positions, 2)
        labels, trained = source.at(positions)
        edited = Decoder(of_clusters, vocabulary, source_text).decode(positions, labels, trained)
        return TrainingRows(word_ids[words], word_ids[around], trained, *edited, *answers[1:])

    left_out = corrections.checks.keys() | _slips_on_marks(text, corrections)
    answers = {at: [cluster] for at, cluster in corrections.answers.items()} | corrections.either
    answers = {at: clusters for at, clusters in answers.items() if at not in left_out}
    parts = [token_rows(corpus, _token_answers(answers, size))]
    if other := _placed(sources.sentences):
        answers = {at: [cluster] for at, cluster in other[1].items()}
        source = CorpusFeatures(other[0], corpus.tagger)
        parts.append(token_rows(source, _token_answers(answers, size)))
    pinned = {word: WeighedEntry([corrections.moves[word]], 1, 1) for word in corrections.pins}
    if entries := {word: entry for word, entry in sources.entries.items() if entry.weight} | pinned:
        decoder = Decoder(corrections, vocabulary, text)
        parts.append(token_rows(corpus, _word_answers(corpus, decoder, entries)))
    if absent := sorted(word for word in entries if word not in text.index)[:MOST_ABSENT]:
        trained = corpus.tagger.word_posteriors(text_of([absent]))
        parts.append(
            TrainingRows(
                words=np.array([ids.setdefault(word, len(ids)) for word in absent]),
                around=np.full((len(absent), 4), UNKNOWN),
                trained=trained,
                labels=np.full(len(absent), -1),
                edited=of_clusters.reroute(trained, *of_clusters.routes(absent)),
                allowed=choice_matrix([entries[word].clusters for word in absent], size),
                weights=ABSENT_WEIGHT * np.array([entries[word].weight for word in absent]),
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
