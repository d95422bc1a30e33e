"""A trained tagger with all that it was taught."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from posmi_core.corpus.files import Upload
from posmi_core.corpus.formats.plain import looks_tokenised
from posmi_core.corpus.reading import read_corpus
from posmi_core.corpus.sentences import corpus_like, is_pandas
from posmi_core.corpus.splitting import Splitting
from posmi_core.corpus.text import Corpus, Ints, Text
from posmi_core.methods import IMPORTED
from posmi_core.methods.base import Method
from posmi_core.methods.settings import Settings
from posmi_core.methods.state import State
from posmi_core.methods.tagger import Tagger
from posmi_core.model import files
from posmi_core.model.corrections import Corrections
from posmi_core.model.edits import AlreadyLearned, Edit, Learn, TagTokens
from posmi_core.model.estimate import Estimate
from posmi_core.model.log import EditLog
from posmi_core.model.marks import as_mark, with_edited
from posmi_core.model.sentence_hashes import find_tokens
from posmi_core.model.stage import Stage
from posmi_core.model.trained import TrainedModel
from posmi_core.model.weights import REPLACED, LearnedWeights
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError

TextLike = str | Corpus | Iterable[Any]
Tagged = list[list[tuple[str, str]]]


@dataclass(eq=False, repr=False)
class Model:
    """All that tagging needs, in memory. `fit`, `load_model` and `Run.model` give one.

    Every function that takes a run takes a model too. `edit` and `answer` change it in place.

    Example:
        >>> model = posmi.fit(corpus, clusters=8, effort="quick")
        >>> [word for word, label in model.tag("The dog barks.")[0]]
        ['The', 'dog', 'barks', '.']
    """

    trained: TrainedModel
    edits: EditLog
    corpus: Corpus | None = None  # on which it is explored and taught. Its file never has one
    weights: LearnedWeights | None = None  # learned from the edits, if those have answers
    estimate: Estimate | None = None  # of its accuracy, by a spot check
    curves: list[dict[str, float]] = field(default_factory=list)  # measured during training
    milestones: dict[str, State] = field(default_factory=dict)  # a network's earlier weights

    def __repr__(self) -> str:
        sizes = f"{len(self.corrections.clusters)} clusters, {len(self.trained.text.words):,} words"
        return f"<Model: {self.title}, {sizes}>"

    @property
    def method(self) -> Method:
        return self.trained.method

    @property
    def settings(self) -> Settings:
        return self.trained.settings

    @property
    def splitting(self) -> Splitting:
        return self.trained.splitting

    @property
    def corrections(self) -> Corrections:
        return self.edits.corrections

    @property
    def cluster_names(self) -> tuple[str, ...]:
        return tuple(self.corrections.names)

    @property
    def marks(self) -> tuple[str, ...]:
        """What it has learned from beyond its text, such as the user's edits."""
        return with_edited(self.trained.marks, self.edits.is_edited)

    @property
    def name(self) -> str:
        """That of its method. Only a run can be given another."""
        return self.method.name

    @property
    def title(self) -> str:
        return self.name + as_mark(self.marks)

    def metrics(self) -> list[dict[str, float]]:
        """Return what was measured during training, a row per point in time."""
        return self.curves

    def _stage(self) -> Stage:
        return Stage(self.corrections, self.trained.vocabulary(self.corpus), self.weights)

    def tagger(
        self, device: str = "cpu", *, edited: bool = True, corpus: Corpus | None = None
    ) -> Tagger:
        """corpus: the one that is about to be tagged, so that its glosses and such are used."""
        tagger = self.trained.tagger(device, corpus or self.corpus)
        return self._stage().tagger(tagger) if edited else tagger

    def read(self, text: TextLike) -> Corpus:
        """Make a corpus of anything that `tag` takes. A string is split as the model's text was."""
        like = self.splitting
        if isinstance(text, Corpus):
            return text
        if isinstance(text, str):
            format = like.format
            if format == "tokenised" and not looks_tokenised(text[:100_000].splitlines(), like):
                format = "text"
            return read_corpus(Upload("the text", text.encode()), format=format, like=like)
        if not is_pandas(text, "DataFrame", "Series"):
            text = list(text)
            if any(isinstance(sentence, str) for sentence in text):
                raise PosmiError("Give one string, or a list of words for each sentence.")
        return corpus_like(like, text)

    def labels_of(self, corpus: Corpus, device: str = "cpu", *, edited: bool = True) -> Ints:
        """Return (N,) the cluster of each token of any corpus."""
        return self.tagger(device, edited=edited, corpus=corpus).labels(corpus.text)

    def tag(self, text: TextLike, *, device: str = "cpu") -> Tagged:
        """Label each word of some text.

        Args:
            text: A string, a corpus, a list of words for each sentence, a Series or a DataFrame.
            device: auto, cpu, cuda or mps.

        Returns:
            A list of (word, label) for each sentence. A label is a cluster's name, or its number.
        """
        corpus = self.read(text)
        return self.spell(corpus.text, self.labels_of(corpus, device))

    def spell(self, text: Text, labels: Ints) -> Tagged:
        """Pair each word of a text with the name of its label."""
        names = np.array(self.cluster_names, object)[labels].tolist()
        return [list(zip(text.spell(a, b), names[a:b], strict=True)) for a, b in text.spans()]

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write the file that `load_model` and `posmi tag` read. It holds no sentence."""
        disk.write_output(file, [self.to_bytes()])

    def to_bytes(self) -> bytes:
        if self.method.name == IMPORTED:
            raise PosmiError(
                "This run holds another tool's labels and no model. A refit of it has one."
            )
        stages = self.trained.stages
        if self.edits.is_edited or not stages:
            stages = (*stages, self._stage())
        count = self.corrections.answer_count
        return files.encode(self.trained, stages, self.marks, count, self.estimate)


def read_model(path: Path, corpus: Corpus | None = None) -> Model:
    """Open a model's file, to tag as it did. With a corpus, it can also be taught further."""
    trained, answer_count = files.decode(path)
    inherited = _inherited_edits(trained.stages, answer_count, corpus)
    return Model(trained, EditLog(trained.names, inherited), corpus, estimate=trained.estimate)


def _inherited_edits(
    stages: tuple[Stage, ...], answer_count: int, corpus: Corpus | None
) -> tuple[Edit, ...]:
    """Return all that a file was told of words, and of the corpus's tokens, so that it keeps
    holding when the model is taught further."""
    last = stages[-1].corrections
    edits: list[Edit] = [
        *last.inheritance(),
        *last.word_edits(last.moves.keys() - last.pins, False),
    ]
    answers, replaced = dict[int, int](), list[int]()
    for corrections, _, weights in stages:
        if weights:
            trained_tags = weights.tags[: len(corrections.first_names)]
            replaced = np.flatnonzero(trained_tags == REPLACED).tolist()
        if weights and corpus:
            rows, positions = find_tokens(corpus.text, weights.answered_tokens)
            clusters = [last.merged.get(c, c) for c in weights.answered_clusters[rows].tolist()]
            answers |= zip(positions.tolist(), clusters, strict=True)
    if answers:
        edits.append(TagTokens(positions=[*answers], clusters=[*answers.values()]))
    if last.learns_from_pins:
        edits.append(Learn())
    others = max(0, answer_count - len(answers) - len(last.listed))
    return (*edits, AlreadyLearned(other_answers=others, replaced=replaced))
