"""Word alignment: IBM Model 1 in both directions, which share their counts (Liang et al. 2006).

No library's aligner is used. Those of sil-thot were measured on four languages: its fast_align and
HMM gave worse tags, and its eflomal gave half a point more in over a hundred times the time.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from posmi_core.corpus.text import Floats, Ints
from posmi_core.numerics.lanes import kernel
from posmi_core.numerics.sparse import Sparse, canonical
from posmi_core.numerics.threads import in_parallel

LONGEST = 80  # tokens: a longer sentence is aligned in pieces, so that memory stays linear
ROUNDS, SOFT_ROUNDS = 6, 2  # in the first few, a link counts even if one direction doubts it
UNALIGNED = 0.2  # the prior weight of the empty word, against all the others together
SAME_SPELLING, OTHER_KIND = 9.0, 0.01  # what multiplies the prior of a link
DISTANCE_COST = 1.5  # how much the prior falls between places at opposite ends of two sentences
NEARBY = 3.0  # how much a link raises the prior of the links around it
SMOOTHING = 1.0  # added to each word's count, lest a rare word explain its whole sentence
WEAKEST = 0.02  # of the links that are kept


class Side(NamedTuple):
    """The T tokens of a text or of its translation, in S sentences, some of them empty."""

    offsets: Ints  # (S + 1,)
    spellings: Ints  # (T,) equal for tokens of either side that are spelled nearly alike
    is_word: np.ndarray  # (T,) false for punctuation


def align(
    source: Side, target: Side, views: Sequence[tuple[Ints, Ints]], threads: int = 1
) -> Sparse:
    """Return the probability of a link for each token of the source and each of the target.

    views: ways to say which tokens are the same word, as a number for each token of the source and
    of the target. Each way is aligned apart, and the results are averaged.
    """
    source_starts, target_starts = _pieces(source.offsets, target.offsets)
    widths = np.diff(target_starts)
    # A token pair is one token of each side, in the same piece. They are stored row by row.
    row_starts = np.append(0, np.repeat(widths, np.diff(source_starts)).cumsum())
    first_columns = np.repeat(target_starts[:-1], np.diff(source_starts))
    pieces = _Pieces(source_starts, target_starts, row_starts, first_columns)
    links = np.zeros(row_starts[-1], np.float32)
    for found in in_parallel(lambda view: _train(pieces, source, target, *view), views, threads):
        links += found
    kept = np.flatnonzero(links >= WEAKEST * len(views))
    rows = np.searchsorted(row_starts, kept, side="right") - 1
    columns = first_columns[rows] + kept - row_starts[rows]
    shape = len(source.spellings), len(target.spellings)
    return canonical(csr_array((links[kept] / len(views), (rows, columns)), shape))


class _Pieces(NamedTuple):
    source_starts: Ints  # (P + 1,)
    target_starts: Ints  # (P + 1,)
    row_starts: Ints  # (T + 1,) where each source token's pairs begin
    first_columns: Ints  # (T,) the first target token that it is paired with


def _pieces(source_offsets: Ints, target_offsets: Ints) -> tuple[Ints, Ints]:
    """Offsets of pieces: a long sentence and its translation are cut into as many equal parts."""
    longer = np.maximum(np.diff(source_offsets), np.diff(target_offsets))
    parts = np.maximum(1, -(-longer // LONGEST))
    sentences = np.repeat(np.arange(len(parts)), parts)
    numbers = np.arange(len(sentences)) - (parts.cumsum() - parts)[sentences]

    def starts(offsets: Ints) -> Ints:
        within = np.diff(offsets)[sentences] * numbers // parts[sentences]
        return np.append(offsets[sentences] + within, offsets[-1]).astype(np.int64)

    return starts(source_offsets), starts(target_offsets)


def _train(
    pieces: _Pieces, source: Side, target: Side, source_words: Ints, target_words: Ints
) -> Floats:
    """Expectation maximisation. Returns the probability of a link for each token pair."""
    by_word = np.argsort(source_words, kind="stable")
    word_pairs, pair_sources, pair_targets = _number_word_pairs(
        by_word, source_words, target_words, pieces.row_starts, pieces.first_columns
    )
    translated = np.diff(pieces.row_starts) > 0
    source_counts, target_counts = np.bincount(source_words, translated), np.bincount(target_words)
    forward, backward = np.ones((2, len(pair_sources)), np.float32)
    source_alone, target_alone = np.ones(len(source_counts)), np.ones(len(target_counts))
    links = np.zeros(len(word_pairs), np.float32)
    for number in range(ROUNDS):
        counts = _expect(
            *pieces[:3],
            *source[1:],
            *target[1:],
            source_alone[source_words],
            target_alone[target_words],
            word_pairs,
            forward,
            backward,
            number < SOFT_ROUNDS,
            links,
        )
        source_linked = np.bincount(pair_sources, counts, len(source_counts))
        target_linked = np.bincount(pair_targets, counts, len(target_counts))
        forward = counts / (target_linked + SMOOTHING).astype(np.float32)[pair_targets]
        backward = counts / (source_linked + SMOOTHING).astype(np.float32)[pair_sources]
        source_alone = _shares(source_counts - source_linked)
        target_alone = _shares(target_counts - target_linked)
    return links


def _shares(counts: np.ndarray) -> np.ndarray:
    shares: np.ndarray = counts.clip(min=1e-3) / counts.clip(min=1e-3).sum()
    return shares


@kernel
def _number_word_pairs(
    by_word: Ints, source_words: Ints, target_words: Ints, row_starts: Ints, first_columns: Ints
) -> tuple[Ints, Ints, Ints]:
    """Each token pair's number among the distinct word pairs, and the two words of each of those.

    by_word: the source's tokens, with those of each word together.
    """
    word_pairs = np.empty(row_starts[-1], np.int32)
    sources, targets = np.empty_like(word_pairs), np.empty_like(word_pairs)
    latest, found = np.full(target_words.max() + 1, -1), 0  # each target word's latest word pair
    for token in by_word:
        for step in range(row_starts[token + 1] - row_starts[token]):
            word = target_words[first_columns[token] + step]
            if latest[word] < 0 or sources[latest[word]] != source_words[token]:
                latest[word], sources[found], targets[found] = found, source_words[token], word
                found += 1
            word_pairs[row_starts[token] + step] = latest[word]
    return word_pairs, sources[:found].copy(), targets[:found].copy()


@kernel
def _links_around(links: Floats) -> Floats:
    """For each cell of a piece, the links within two rows and columns, but not in its own row."""
    height, width = links.shape
    across, around = links.copy(), np.zeros_like(links)
    for row in range(height):
        for gap in (1, 2):
            for column in range(width - gap):
                across[row, column] += links[row, column + gap] / gap
                across[row, column + gap] += links[row, column] / gap
    for gap in (1, 2):
        for row in range(height - gap):
            for column in range(width):
                around[row, column] += across[row + gap, column] / gap
                around[row + gap, column] += across[row, column] / gap
    return around


@kernel
def _expect(
    source_starts: Ints,
    target_starts: Ints,
    row_starts: Ints,
    source_spellings: Ints,
    source_is_word: np.ndarray,
    target_spellings: Ints,
    target_is_word: np.ndarray,
    source_alone: Floats,
    target_alone: Floats,
    word_pairs: Ints,
    forward: Floats,
    backward: Floats,
    soft: bool,
    links: Floats,
) -> Floats:
    """Update `links`, and return each word pair's expected count.

    forward, backward: P(source word | target word) and the reverse, by word pair.
    source_alone, target_alone: P(word | the empty word), by token.
    """
    counts = np.zeros(len(forward), np.float32)
    for piece in range(len(source_starts) - 1):
        top, left = source_starts[piece], target_starts[piece]
        height, width = source_starts[piece + 1] - top, target_starts[piece + 1] - left
        if not height * width:
            continue
        cells = slice(row_starts[top], row_starts[top + height])
        pairs = word_pairs[cells].reshape(height, width)
        piece_links = links[cells].reshape(height, width)
        priors = np.zeros_like(piece_links) if soft else _links_around(piece_links)
        row_sums, column_sums, total = np.zeros(height), np.zeros(width), 0.0
        for row in range(height):
            for column in range(width):
                distance = abs((row + 0.5) / height - (column + 0.5) / width)
                prior = (1 + NEARBY * priors[row, column]) / (1 + DISTANCE_COST * distance)
                if source_spellings[top + row] == target_spellings[left + column]:
                    prior *= SAME_SPELLING
                elif source_is_word[top + row] != target_is_word[left + column]:
                    prior *= OTHER_KIND
                priors[row, column] = prior
                total += prior
                row_sums[row] += prior * forward[pairs[row, column]]
                column_sums[column] += prior * backward[pairs[row, column]]
        row_sums += UNALIGNED * total / height * source_alone[top : top + height]
        column_sums += UNALIGNED * total / width * target_alone[left : left + width]
        for row in range(height):
            for column in range(width):
                pair, prior = pairs[row, column], priors[row, column]
                both = prior * forward[pair] * prior * backward[pair]
                both /= row_sums[row] * column_sums[column]
                piece_links[row, column] = np.sqrt(both)
                counts[pair] += piece_links[row, column] if soft else both
    return counts
