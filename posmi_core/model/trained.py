"""A model before the user's edits: what training made, or what a model's file holds."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.corpus.splitting import Splitting
from posmi_core.corpus.text import Corpus, Text
from posmi_core.methods.base import Method, Resources
from posmi_core.methods.settings import Settings
from posmi_core.methods.state import State
from posmi_core.methods.tagger import Tagger
from posmi_core.model.decoding import Vocabulary
from posmi_core.model.estimate import Estimate
from posmi_core.model.stage import Stage
from posmi_core.numerics.devices import resolve_device
from posmi_core.support import disk

REMEDY = "Restore it from a backup, or train it again."


@dataclass(frozen=True, eq=False, repr=False)
class TrainedModel:
    """A method's result. Its arrays are read, and its method is imported, when it first tags."""

    method: Method
    settings: Settings
    text: Text  # that it was trained on; or only the words of that, if it is from a file
    splitting: Splitting
    names: tuple[str, ...]  # of its clusters
    read_state: Callable[[], State]
    marks: tuple[str, ...] = ()
    dictionary: TagDictionary | None = None
    threads: int = 1
    file: Path | None = None  # for a message to name, if the arrays do not fit each other
    stages: tuple[Stage, ...] = ()  # of teaching, which a model's file has been through
    estimate: Estimate | None = None  # which a model's file came with
    _taggers: dict[str, Tagger] = field(default_factory=dict, init=False)

    @cached_property
    def state(self) -> State:
        return self.read_state()

    def method_tagger(self, device: str = "cpu") -> Tagger:
        """Return the tagger that the method made, without any stage of teaching."""
        device = device if device.startswith("cuda:") else resolve_device(device)
        if device not in self._taggers:
            restore, state = self.method.load().restore, self.state
            resources = Resources(device, self.threads, dictionary=self.dictionary)
            with disk.reading(self.file, REMEDY) if self.file else nullcontext():
                self._taggers[device] = restore(self.text, self.settings, resources, state)
        return self._taggers[device]

    def tagger(self, device: str = "cpu", corpus: Corpus | None = None) -> Tagger:
        """corpus: the one that is about to be tagged, so that its glosses and such are used."""
        tagger = self.method_tagger(device)
        if corpus:
            tagger = tagger.with_layers(corpus.text, corpus.layers)
        for stage in self.stages:
            tagger = stage.tagger(tagger)
        return tagger

    def vocabulary(self, corpus: Corpus | None) -> Vocabulary:
        """Return that of further edits, which are made on this corpus or without any."""
        proper = {word for stage in self.stages for word in stage.vocabulary.proper}
        return Vocabulary(corpus.text if corpus else self.text, proper)
