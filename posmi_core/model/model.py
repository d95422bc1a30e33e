"""A trained tagger and its corrections."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.corpus.files import Upload
from posmi_core.corpus.formats.plain import looks_tokenised
from posmi_core.corpus.reading import read_corpus
from posmi_core.corpus.sentences import corpus_like, is_pandas
from posmi_core.corpus.splitting import Splitting
from posmi_core.corpus.text import Corpus, Ints, Text
from posmi_core.methods import IMPORTED, stored_method
from posmi_core.methods.base import Method, Resources
from posmi_core.methods.settings import Settings
from posmi_core.methods.state import State, check_shapes, pack, unpack
from posmi_core.methods.tagger import Tagger
from posmi_core.model import files
from posmi_core.model.corrections import Casing, Corrections, EditedTagger
from posmi_core.model.edits import Answers, Checks, Edit, Forget, Listing, Move, Split
from posmi_core.model.estimate import Estimate
from posmi_core.model.lesson import Lesson
from posmi_core.model.marks import as_mark
from posmi_core.model.taught import TaughtTagger
from posmi_core.numerics.devices import resolve_device
from posmi_core.numerics.threads import cores
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError

TextLike = str | Corpus | Iterable[Any]
Tagged = list[list[tuple[str, str]]]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """All that tagging needs. `fit`, `load_model` and `Run.model` give one.

    Example:
        >>> model = posmi.fit(corpus, clusters=8, effort="quick")
        >>> [word for word, label in model.tag("The dog barks.")[0]]
        ['The', 'dog', 'barks', '.']
    """

    method: Method
    settings: Settings
    vocabulary: Text  # whose words it was trained on
    trained: Callable[[str], Tagger]  # on a device, before any edit
    corrections: Corrections
    dictionary: TagDictionary | None
    splitting: Splitting
    marks: tuple[str, ...]
    answers: int = 0  # how many it was taught
    lesson: Callable[[], Lesson | None] = lambda: None  # what it has learned from them
    estimate: Callable[[], Estimate | None] = lambda: None  # its accuracy, by a spot check

    def __repr__(self) -> str:
        sizes = f"{len(self.corrections.clusters)} clusters, {len(self.vocabulary.words):,} words"
        return f"<Model: {self.method.name}{as_mark(self.marks)}, {sizes}>"

    @property
    def cluster_names(self) -> tuple[str, ...]:
        return tuple(self.corrections.names)

    def tagger(self, device: str = "cpu", *, edited: bool = True) -> Tagger:
        tagger = self.trained(device if device.startswith("cuda:") else resolve_device(device))
        if edited and (lesson := self.lesson()):
            return TaughtTagger(tagger, self.corrections, lesson, self.vocabulary.words)
        return (
            EditedTagger(tagger, self.corrections) if edited and self.corrections.edits else tagger
        )

    def read(self, text: TextLike) -> Corpus:
        """Anything that `tag` takes, as a corpus. A string is split as the model's corpus was."""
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

    def tag(self, text: TextLike, *, device: str = "cpu") -> Tagged:
        """Label each word of some text.

        Args:
            text: A string, a corpus, a list of words for each sentence, a Series or a DataFrame.
            device: auto, cpu, cuda or mps.

        Returns:
            A list of (word, label) for each sentence. A label is a cluster's name, or its number.
        """
        own = self.read(text).text
        return self.spell(own, self.tagger(device).labels(own))

    def spell(self, text: Text, labels: Ints) -> Tagged:
        names = np.array(self.corrections.names, object)[labels].tolist()
        return [list(zip(text.spell(a, b), names[a:b], strict=True)) for a, b in text.spans()]

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write the file that `load_model` and `posmi tag` read. It holds no sentence."""
        disk.write_output(file, [self.to_bytes()])

    def to_bytes(self) -> bytes:
        about, state = self._parts()
        return files.encode(about, state.arrays)

    def detached(self) -> "Model":
        """As its file would give it: with nothing that keeps a corpus in memory."""
        return _assemble(*self._parts(), self.method)

    def _parts(self) -> tuple[files.About, State]:
        if self.method.name == IMPORTED:
            raise PosmiError(
                "This run holds another tool's labels and no model. A refit of it has one."
            )
        words, corrections = self.vocabulary.words, self.corrections
        order = np.array(sorted(range(len(words)), key=words.__getitem__))
        state = self.trained("cpu").portable(order)
        if lesson := self.lesson():
            own = pack(files.LESSON, vars(lesson.reordered(order)))
            state = replace(state, arrays=state.arrays | own)
        placed = corrections.moves.keys() | corrections.listed.keys()
        moved = [w for w in corrections.casing().proper if w.lower() in placed] if placed else []
        about = files.About(
            method=self.method.name,
            method_version=self.method.version,
            package=self.method.package,
            settings=self.settings.model_dump(mode="json"),
            values=dict(state.values),
            words=sorted(words),
            proper=sorted(moved),
            dictionary=self.dictionary.words if self.dictionary else None,
            names=corrections.first_names,
            edits=[_sorted(e) for e in corrections.edits if not isinstance(e, Answers | Checks)],
            splitting=self.splitting,
            marks=self.marks,
            answers=self.answers,
            estimate=self.estimate(),
        )
        return about, state


def _sorted(edit: Edit) -> Edit:
    if isinstance(edit, Listing):
        return Listing(words=dict(sorted(edit.words.items())))
    listing = isinstance(edit, Move | Split | Forget)
    return edit.model_copy(update={"words": sorted(vars(edit)["words"])}) if listing else edit


def _assemble(about: files.About, state: State, method: Method) -> Model:
    vocabulary, settings = Text.of_words(about.words), method.settings.parse(about.settings)
    dictionary = None if about.dictionary is None else TagDictionary(about.names, about.dictionary)
    resources = Resources(threads=cores() if method.all_cores else 1, dictionary=dictionary)
    restore = partial(method.load().restore, vocabulary, settings)
    casing = partial(Casing, vocabulary.index, frozenset(about.proper))
    if len(about.names) != settings.clusters:
        raise ValueError("The names are not those of the clusters.")
    corrections, lesson = Corrections(about.names, about.edits, casing), None
    if parts := unpack(files.LESSON, state.arrays):
        sizes = {"V": len(about.words) + 1, "K": settings.clusters, "C": len(corrections.names)}
        check_shapes(parts, Lesson.shapes, P=5, Q=3, **sizes)
        lesson = Lesson(**parts)
        own = {name: x for name, x in state.arrays.items() if not name.startswith(files.LESSON)}
        state = replace(state, arrays=own)
    return Model(
        method,
        settings,
        vocabulary,
        cache(lambda device: restore(replace(resources, device=device), state)),
        corrections,
        dictionary,
        about.splitting,
        about.marks,
        about.answers,
        lambda: lesson,
        lambda: about.estimate,
    )


def load_model(file: str | os.PathLike[str]) -> Model:
    """Open a model's file. No code is run from it.

    Args:
        file: What `Model.save` or `posmi export RUN --to model` wrote.

    Returns:
        The model, with the edits that it had.

    Example:
        >>> posmi.fit(corpus, "brown", clusters=8).save("brown.model")
        >>> posmi.load_model("brown.model").settings.clusters
        8
    """
    about, arrays = files.decode(path := Path(file))
    method = stored_method(about.method, about.package, about.method_version)
    if about.method_version > method.version:
        raise PosmiError(f"{path} is from a newer {method.package or 'method'}. Upgrade to use it.")
    with disk.reading(path, files.REMEDY):
        model = _assemble(about, State(0, arrays, about.values), method)
        model.trained("cpu")  # which checks the shapes of the arrays
    return model
