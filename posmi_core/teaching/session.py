"""A model, a corpus and the user's answers, joined in memory."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from posmi_core.analysis.lexicon import Lexicon
from posmi_core.analysis.metrics import score
from posmi_core.analysis.structure import Structure
from posmi_core.analysis.tables import with_names
from posmi_core.analysis.words import word_table
from posmi_core.corpus.text import UNTAGGED, Corpus, Floats, Gold, Ints, Text
from posmi_core.methods import IMPORTED
from posmi_core.model.edits import Edit
from posmi_core.model.estimate import Estimate
from posmi_core.model.log import EditLog
from posmi_core.model.model import Model
from posmi_core.model.sentence_hashes import find_tokens
from posmi_core.support.cache import ArrayCache
from posmi_core.teaching.baseline import Baseline
from posmi_core.teaching.labelling import Labelling, LearnedLabelling, labelling_key
from posmi_core.teaching.new_text import labels_as_new

RECENT = 3  # how many labellings are kept, so that a check or an undo need not learn again


class Session:
    """The only place where answers become labels. It never changes: an edit gives a new session.

    Making one costs nothing. It learns from its answers when its labels are first needed.
    """

    def __init__(
        self, baseline: Baseline, log: EditLog, recent: dict[str, Labelling] | None = None
    ) -> None:
        """recent: the latest labellings of the baseline, by key, which its sessions share."""
        self.baseline, self.log, self.corrections = baseline, log, log.corrections
        self.trained, self.cache = baseline.trained, baseline.cache
        self._recent = {} if recent is None else recent
        self._is_trial = False

    @classmethod
    def of(cls, model: Model) -> "Session":
        session = cls(Baseline(model.trained, model.corpus), model.edits)
        if model.weights and isinstance(session.labelling, LearnedLabelling):
            session.labelling.assume(model.weights)
        return session

    def with_log(self, log: EditLog) -> "Session":
        """Return the session that follows this one, after an edit or an undo."""
        return Session(self.baseline, log, self._recent)

    def trial(self, edits: Iterable[Edit] = (), log: EditLog | None = None) -> "Session":
        """Return a session with more edits, or another log, that leaves no trace in any cache."""
        recent = self._recent | {self.key: self.labelling}
        session = Session(self.baseline, (log or self.log).with_step(edits), recent)
        session._is_trial = True
        return session

    @property
    def corpus(self) -> Corpus:
        return self.baseline.corpus

    @property
    def text(self) -> Text:
        return self.baseline.corpus.text

    @property
    def names(self) -> tuple[str, ...]:
        """What each cluster is called: its tag, or else its number."""
        return tuple(self.corrections.names)

    # From answers to labels

    @cached_property
    def key(self) -> str:
        """The same for all sessions on one baseline that give the same labels."""
        return labelling_key(self.corrections)

    @cached_property
    def labelling(self) -> Labelling:
        if not (labelling := self._recent.pop(self.key, None)):
            cache = ArrayCache() if self._is_trial else self.cache
            labelling = (
                LearnedLabelling(self.baseline, self.corrections, cache)
                if self.corrections.taught
                else Labelling(self.baseline, self.corrections)
            )
        self._recent[self.key] = labelling
        for oldest in list(self._recent)[:-RECENT]:
            self._recent.pop(oldest, None)
        return labelling

    @property
    def labels(self) -> Ints:
        """(N,) the cluster of each token of the corpus."""
        return self.labelling.labels

    @cached_property
    def model(self) -> Model:
        """For tagging other text. It is shared, and has no estimate: see `new_model`."""
        return Model(self.trained, self.log, self.baseline.corpus_if_any, self.labelling.weights)

    def new_model(self) -> Model:
        """Return a model that the user may save or change."""
        return replace(self.model, estimate=self.estimate)

    def labels_of(self, corpus: Corpus, device: str = "cpu") -> Ints:
        """Return (N,) clusters for any corpus. The session's text gets `labels`."""
        return self.labels if self._has_text_of(corpus) else self.model.labels_of(corpus, device)

    def _has_text_of(self, corpus: Corpus) -> bool:
        return bool((known := self.baseline.corpus_if_any) and corpus.text.same_as(known.text))

    # How good the labels are

    def gold_to_score(self, corpus: Corpus) -> tuple[Gold | None, int]:
        """Return a corpus's gold tags without the answered tokens, and how many those are.

        There are no tags if none is left.
        """
        if (gold := corpus.gold) is None:
            return None, 0
        tags, corrections = gold.tags.copy(), self.corrections
        if self._has_text_of(corpus):
            tags[[*corrections.answers, *corrections.either]] = UNTAGGED
        for weights in [*(stage.weights for stage in self.trained.stages), self.model.weights]:
            if weights:
                tags[find_tokens(corpus.text, weights.answered_tokens)[1]] = UNTAGGED
        answered = int((tags != gold.tags).sum())
        return Gold(gold.names, tags) if (tags != UNTAGGED).any() else None, answered

    @cached_property
    def scores(self) -> dict[str, float]:
        """Against the gold tags of the tokens that were not answered, if there are any."""
        gold, answered = self.gold_to_score(self.corpus)
        if gold is None:
            return {}
        return score(self.labels, gold, self.names)._replace(answered=answered or None).known()

    @cached_property
    def estimate(self) -> Estimate | None:
        """The accuracy on the spot checks; or that which a model's file came with, while it holds.

        A token that was checked and then answered counts by the model's own guess.
        """
        if not (checks := (corrections := self.corrections).checks):
            return None if self.log.is_edited else self.trained.estimate
        positions, names = np.array(list(checks)), np.array(self.names)
        tags = [corrections.name_of(tag) for tag in checks.values()]
        guesses, right_as_new = self.labelling.at(positions, obey=False)[0], None
        if not self._is_trial and self.trained.method.name != IMPORTED:
            as_new = labels_as_new(self.model, self.text, positions)
            is_answered = np.isin(positions, [*corrections.answers, *corrections.either])
            right_as_new = int((names[np.where(is_answered, guesses, as_new)] == tags).sum())
        right, skipped = int((names[guesses] == tags).sum()), len(corrections.skipped_checks)
        return Estimate.of(right, len(checks), skipped, right_as_new, len(corrections.answers))

    # What the labels make of words and clusters

    @cached_property
    def clusters_in_use(self) -> list[int]:
        """All but those that were merged, or that have lost every token to the user's tags."""
        if not (replaced := self.labelling.replaced):
            return self.corrections.clusters
        sizes = np.bincount(self.labels, minlength=len(self.names))
        return [c for c in self.corrections.clusters if sizes[c] or c not in replaced]

    @property
    def word_vectors(self) -> Floats:
        """(V, D) unit vectors, by word id. No edit changes them."""
        return self.baseline.word_vectors

    @property
    def words(self) -> pd.DataFrame:
        """A row per word id: word, count, cluster, and any name, confidence and gold_tag."""
        return self._words.copy(deep=False)

    @cached_property
    def _words(self) -> pd.DataFrame:
        table = word_table(self.corpus, self.labels, self.labelling.confidence)
        return with_names(table, self.names)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(
            self.corpus,
            self.labels,
            self.names,
            self.labelling.word_posteriors,
            self.word_vectors,
            self.labelling.confidence,
            self.corrections.pins,
            self.labelling.decoder.is_tagged_word,
        )

    @cached_property
    def structure(self) -> Structure:
        return Structure(self.text, self.labels, self.names)
