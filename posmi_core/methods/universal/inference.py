"""From a consensus of a text to its `universal` model: the networks, then the layers' evidence."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from posmi_core.corpus.morphology import WordStructure
from posmi_core.corpus.text import Floats, Text
from posmi_core.methods.base import Resources
from posmi_core.methods.tagger import Tagger
from posmi_core.methods.universal.adaptation import STEPS, adapt, usual_structures
from posmi_core.methods.universal.clustering import WordClusters
from posmi_core.methods.universal.combiner import (
    WordMeans,
    combine,
    load_combiners,
    read_inputs,
)
from posmi_core.methods.universal.evidence import Evidence, gather_evidence
from posmi_core.methods.universal.graph import build_graph
from posmi_core.methods.universal.model import (
    UniversalModel,
    alphabetical,
    build_model,
)
from posmi_core.methods.universal.network import network_scores
from posmi_core.methods.universal.settings import UniversalSettings
from posmi_core.methods.universal.similar_words import SimilarWords
from posmi_core.methods.universal.weights import load_weights
from posmi_core.methods.universal.word_features import WordFeatures
from posmi_core.numerics.threads import single_blas
from posmi_core.spelling.case import as_forms, keeping_case

ROUGH_STEPS = 4  # of the adaptation, in a model from before the end of training


class Inference:
    """Makes models of one text. What does not depend on the consensus is worked out once."""

    def __init__(
        self,
        text: Text,
        settings: UniversalSettings,
        resources: Resources,
        train_tagger: Callable[[Text], Tagger],
    ) -> None:
        """train_tagger: gives universal tags to a translation whose language has no tagger."""
        self._text, self._settings, self._resources = text, settings, resources
        self._train_tagger, self._kept = train_tagger, keeping_case(text)
        self.weights = load_weights(settings.weights).without(settings.leave_out)

    @cached_property
    def forms(self) -> Text:
        return as_forms(self._text, self._kept)

    def model(self, consensus: Tagger, rough: bool = False) -> UniversalModel:
        """rough: for a snapshot on the way, which asks only one network."""
        forms = self.forms
        with single_blas():
            clusters = WordClusters.of(consensus, self._text, forms)
            scores = self.network_scores(clusters, rough)
            if evidence := self._evidence:
                scores = self._combined(scores, clusters, evidence)
            adaptation = adapt(forms, scores, self._structures, ROUGH_STEPS if rough else STEPS)
            parts = scores, adaptation, clusters.vectors, consensus.measure()
            return self._with_glosses(build_model(forms, self._kept, *parts))

    def network_scores(self, clusters: WordClusters, rough: bool = False) -> Floats:
        """(V + 1, 3, 17) calibrated scores, from the text alone."""
        networks = self.weights.networks[: 1 if rough else None]
        graph = build_graph(self._features, clusters, self._resources.threads)
        scores = network_scores(networks, graph, self._resources.threads)
        return scores / self.weights.card.temperature

    @cached_property
    def _features(self) -> WordFeatures:
        return WordFeatures(self.forms)

    @cached_property
    def _structures(self) -> dict[int, WordStructure]:
        return usual_structures(self.forms, self._resources.layers)

    @cached_property
    def _evidence(self) -> Evidence | None:
        layers, users_tagger = self._resources.layers, self._resources.translation_tagger
        if not (layers.translations or layers.glosses or layers.meanings):
            return None
        threads = self._resources.threads
        return gather_evidence(self.forms, layers, self._train_tagger, users_tagger, threads)

    def _combined(self, scores: Floats, clusters: WordClusters, evidence: Evidence) -> Floats:
        means = WordMeans.of(self.forms, scores)
        similar = SimilarWords(self.forms.words, clusters.vectors, self._structures)
        inputs = read_inputs(self.forms.counts, means.posteriors, similar, evidence)
        combiner = load_combiners().without(self._settings.leave_out)
        return combine(combiner, inputs, scores, means)

    def _with_glosses(self, model: UniversalModel) -> UniversalModel:
        """The model, with what it needs to use new text's glosses and to tag listed words."""
        if self._settings.text_only:
            return model
        if not (evidence := self._evidence):
            return replace(model, gloss_language="")
        by_form = evidence.glosses.scores()[alphabetical(self.forms.words)].astype(np.float16)
        return replace(
            model,
            gloss_language=evidence.gloss_language,
            gloss_scores=by_form if by_form.any() else None,
            listed_words=evidence.listed_words,
            listed_scores=evidence.listed.scores() if evidence.listed_words else None,
        )
