"""Which tokens to ask about: those that teach most, or for a spot check any at random."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from posmi_core.corpus.text import Floats, Ints
from posmi_core.model.corrections import Corrections
from posmi_core.numerics.threads import single_blas
from posmi_core.spelling.features import PUNCTUATION
from posmi_core.teaching.batches import check_order
from posmi_core.teaching.corpus_features import CorpusFeatures
from posmi_core.teaching.session import Session
from posmi_core.teaching.token_features import TokenFeatures, tokens_at

POOL, MOST_POOL = 2_000, 5_000  # how many tokens are drawn, by their doubt, to choose from
MOST_KNOWN = 1_500  # answered tokens that the choice takes into account
NOISE, LEAST_DOUBT = 0.15, 0.02
SETTLED = 0.05  # the doubt below which a token of a listed word is not asked about
LEAST_LIKELY = 0.01  # to be suggested, where the tag or the token's label is only a number


class Question(NamedTuple):
    position: int
    likeliest: list[str]  # the tags in order, or none for a spot check


def best_questions(
    session: Session, count: int, skipped: Collection[int] = (), pending: Collection[int] = ()
) -> list[Question]:
    """Return the tokens whose tags would teach most, best first.

    skipped: positions not to ask about. pending: positions that are about to be answered.
    """
    candidates, doubt = _open_tokens(session, [*skipped, *pending])
    if not len(candidates):
        return []
    corrections, in_file = session.corrections, _answered_in_file(session)
    known = np.array([*corrections.answers, *corrections.either, *pending, *in_file], np.int64)
    chosen = _most_informative(session.baseline.features, candidates, doubt, known, count)
    return _questions(session, chosen)


def quick_questions(session: Session, count: int, skipped: Collection[int] = ()) -> list[Question]:
    """Return a token of each of the words that have the most doubt in all, punctuation last.

    These need no word vectors, so they can be asked while `best_questions` waits for those.
    """
    candidates, doubt = _open_tokens(session, skipped)
    if not len(candidates):
        return []
    drawn = _drawn_by_doubt(doubt, np.random.default_rng(0))
    words = session.text.tokens[candidates[drawn]]
    types, first_drawn = np.unique(words, return_index=True)
    is_mark = [bool(PUNCTUATION.fullmatch(session.text.words[id])) for id in types.tolist()]
    most_doubted = np.lexsort((-np.bincount(words, doubt[drawn])[types], np.array(is_mark)))[:count]
    return _questions(session, candidates[drawn[first_drawn[most_doubted]]])


def _open_tokens(session: Session, left_out: Collection[int]) -> tuple[Ints, Floats]:
    """Return the positions that may be asked about, and the model's doubt about each."""
    corrections, labelling = session.corrections, session.labelling
    labels, probabilities, _ = labelling.predictions
    doubt = 1 - probabilities.astype(np.float32)
    numbered = corrections.numbered()
    numbered[list(corrections.taught_clusters())] = False
    doubt[numbered[labels]] = 1  # a number is no answer, however sure

    is_listed = labelling.decoder.entry_numbers(list(corrections.listed)) >= 0
    is_open = (labelling.decoder.word_tags() < 0) & ~(is_listed & (doubt < SETTLED))
    is_open[[*corrections.answers, *corrections.either, *corrections.checks, *left_out]] = False
    return np.flatnonzero(is_open), doubt[is_open] + LEAST_DOUBT


def _drawn_by_doubt(doubt: Floats, random: np.random.Generator) -> Ints:
    """Return a random order of some tokens, in which the doubtful ones tend to come first."""
    return np.argsort(random.exponential(size=len(doubt)) / doubt)


def _questions(session: Session, positions: Ints) -> list[Question]:
    guesses = zip(positions.tolist(), *session.labelling.at(positions, obey=False), strict=True)
    return [Question(at, _ranked_tags(session.corrections, *guess)) for at, *guess in guesses]


def _answered_in_file(session: Session) -> Ints:
    """Return a token of each word that the model was taught before it was saved to a file.

    These stand for those answers, whose sentences are gone, so that they are not asked for again.
    """
    stages = session.trained.stages
    words = {word for stage in stages if stage.weights for word in stage.weights.answered_words()}
    if not words:
        return np.zeros(0, np.int64)
    ids = session.text.ids_of(sorted(words))
    first_tokens = np.unique(session.text.tokens, return_index=True)[1]
    return np.asarray(first_tokens[ids[ids >= 0]])


def spot_checks(session: Session, count: int) -> list[Question]:
    """Return the next of one shuffle of all tokens, so that asking twice gives the same ones."""
    taken, size = list(session.corrections.asked_positions()), len(session.text)
    order = check_order(size)[: count + len(taken)]
    return [Question(position, []) for position in order[~np.isin(order, taken)][:count].tolist()]


def _ranked_tags(corrections: Corrections, label: int, probabilities: Floats) -> list[str]:
    """Return the token's label first, and then the other tags from the likeliest down."""
    sums, is_named = defaultdict[str, float](float), corrections.is_named(label)
    for cluster in corrections.clusters:
        name, share = corrections.names[cluster], float(probabilities[cluster]) + (cluster == label)
        if (is_named and corrections.is_named(cluster)) or share >= LEAST_LIKELY:
            sums[name] += share
    return sorted(sums, key=sums.__getitem__, reverse=True)


def _most_informative(
    corpus: CorpusFeatures, candidates: Ints, doubt: Floats, known: Ints, count: int
) -> Ints:
    """Choose among some positions, each with its doubt. known: the positions that have answers."""
    random = np.random.default_rng(len(known))
    drawn = _drawn_by_doubt(doubt, random)
    pool = drawn[: np.clip(6 * count, POOL, MOST_POOL)]
    known = random.permutation(known)[:MOST_KNOWN]
    with single_blas():
        tokens, size = tokens_at(corpus, np.append(known, candidates[pool])), len(known)
        kernel = TokenFeatures(corpus, tokens).products()
        covariance = kernel[size:, size:]
        if size:  # take out what the answers already explain
            among_known = kernel[:size, :size] + NOISE * np.eye(size, dtype=np.float32)
            root = cholesky(among_known, lower=True)
            explained = solve_triangular(root, kernel[:size, size:], lower=True)
            covariance = covariance - explained.T @ explained
        picks = greedy(
            covariance, NOISE / doubt[pool] ** 0.5, min(count, MOST_POOL // 4, len(pool))
        )
    rest = np.delete(drawn, picks)[: count - len(picks)]
    return np.asarray(candidates[np.append(pool[picks], rest)])


def greedy(covariance: Floats, noise: Floats, count: int) -> list[int]:
    """Pick points of a Gaussian process, each of which most reduces the total variance left."""
    gains, variances = (covariance**2).sum(0), covariance.diagonal().copy()
    factors, picks = np.zeros((count, len(noise)), covariance.dtype), list[int]()
    for step in range(count):
        scores = gains / (variances + noise)
        scores[picks] = -np.inf
        picks.append(best := int(scores.argmax()))
        past = factors[:step]  # the covariance left is covariance - past.T @ past
        new = (covariance[best] - past[:, best] @ past) / np.sqrt(variances[best] + noise[best])
        gains += new * (new * (new @ new) - 2 * (covariance @ new - past @ new @ past))
        variances -= new**2
        factors[step] = new
    return picks
