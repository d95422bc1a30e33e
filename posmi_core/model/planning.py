"""From a request for training to a Plan. All that can be refused is refused here."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np

from posmi_core.corpus.dictionary import TagDictionary, gold_dictionary, read_dictionary
from posmi_core.corpus.files import FileLike, Upload
from posmi_core.corpus.text import Corpus, Text
from posmi_core.corpus.upos import UPOS
from posmi_core.corpus.vectors import WordVectors, read_vectors
from posmi_core.methods import COMMON_SETTINGS, DEFAULT_METHOD, METHODS, find_method
from posmi_core.methods.base import Method, Resources
from posmi_core.methods.settings import DEFAULT_CLUSTERS, GOLD, OWN_VECTORS, Settings
from posmi_core.model.layer_resources import add_layers, layer_marks
from posmi_core.model.marks import OTHER_LANGUAGES, OUTSIDE_TEXT, WEAKLY_SUPERVISED
from posmi_core.numerics.devices import choose_device
from posmi_core.numerics.threads import cores
from posmi_core.support import limits
from posmi_core.support.errors import PosmiError

MAX_THREADS = 256


@dataclass(frozen=True)
class Plan:
    """A request that has been checked and resolved."""

    corpus: Corpus
    method: Method
    settings: Settings
    resources: Resources
    notices: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """The clusters' names: the universal tags, a dictionary's tags, or their numbers."""
        if self.method.universal_tags:
            return UPOS
        dictionary = self.resources.dictionary
        return dictionary.tags if dictionary else tuple(map(str, range(self.settings.clusters)))

    @property
    def marks(self) -> tuple[str, ...]:
        """What the model will have learned from beyond its text, which tables say."""
        if self.method.universal_tags:
            return (OTHER_LANGUAGES, *layer_marks(self.resources.layers))
        weak, outside = self.resources.dictionary is not None, self.method.outside_text
        return (WEAKLY_SUPERVISED,) * weak + (OUTSIDE_TEXT,) * outside


def default_clusters(corpus: Corpus) -> int:
    """The number of gold tags, by the field's convention. Nothing else of them reaches a method."""
    if corpus.gold and len(corpus.gold.names) > 1:
        return len(corpus.gold.names)
    return DEFAULT_CLUSTERS


def plan_run(
    corpus: Corpus,
    method: str = DEFAULT_METHOD,
    values: Mapping[str, Any] | None = None,
    device: str = "auto",
    threads: int | None = None,
    *,
    vectors: WordVectors | None = None,
    dictionary: TagDictionary | None = None,
) -> Plan:
    """`values` are settings. One that takes a file may be a path or an Upload.

    vectors, dictionary: what such a setting stands for, if that has been read already.
    """
    chosen, text = find_method(method), corpus.text
    given = {key: value for key, value in (values or {}).items() if value is not None}
    notices = list(_drop_foreign(chosen, given))
    file = _take_file(given, chosen.settings.vectors_setting() or "")
    source = _take_file(given, "dictionary")
    usual = len(UPOS) if chosen.universal_tags else default_clusters(corpus)
    settings = chosen.settings.parse({"clusters": usual} | given)
    if chosen.universal_tags and given.get("clusters", usual) not in (usual, str(usual)):
        notices.append(f"The method {chosen.name} always has {usual} clusters, one for each tag.")
    dictionary = _dictionary(corpus, dictionary or source, getattr(settings, "cutoff", 1))
    if dictionary:
        if "clusters" in given and settings.clusters != len(dictionary.tags):
            raise PosmiError(
                f"There cannot be {settings.clusters} clusters: the dictionary has "
                f"{len(dictionary.tags)} tags, and each is a cluster. Leave the number out."
            )
        settings = settings.model_copy(update={"clusters": len(dictionary.tags)})
    elif settings.clusters > len(text.words) and not chosen.universal_tags:
        raise PosmiError(
            f"There cannot be {settings.clusters} clusters: the corpus has only "
            f"{len(text.words)} word types. Ask for fewer clusters, or add text."
        )
    if threads is not None and not 1 <= threads <= MAX_THREADS:
        raise PosmiError(f"The number of threads must be from 1 to {MAX_THREADS}.")
    asked = device
    device, passed_over = choose_device("cpu" if not chosen.gpu and asked == "auto" else asked)
    notices += [passed_over] if passed_over else []
    if not chosen.gpu and device != "cpu":
        notices.append(f"The method {chosen.name} has no path for {asked}, and runs on the CPU.")
        device = "cpu"
    if file is not None and vectors is None:
        vectors = _vectors(text, file, getattr(settings, "dimension", 50))
    notices += dictionary.notes if dictionary else ()
    threads = threads or (cores() if chosen.all_cores else 1)
    resources = Resources(device, threads, vectors, dictionary)
    resources, unused = add_layers(resources, corpus, chosen, settings)
    cost = chosen.load().cost(text, settings, resources)
    limits.check_cost(*cost, "Choose fewer clusters, smaller settings or a smaller corpus.")
    return Plan(corpus, chosen, settings, resources, (*notices, *unused))


def _take_file(given: dict[str, Any], key: str) -> FileLike | None:
    """Return the file that a setting gives, if any, and leave only its name in the settings."""
    if not isinstance(file := given.get(key), Upload | str | os.PathLike):
        return None
    name = file.name if isinstance(file, Upload) else PurePath(file).name
    given[key] = f"./{name}" if name in (GOLD, OWN_VECTORS) and file != name else name
    return file


def _dictionary(
    corpus: Corpus, source: TagDictionary | FileLike | None, cutoff: int
) -> TagDictionary | None:
    if source is None:
        if cutoff > 1:
            raise PosmiError("A cut-off needs a dictionary. Set dictionary to a file, or to gold.")
        return None
    if not isinstance(source, TagDictionary):
        source = gold_dictionary(corpus) if source == GOLD else read_dictionary(source, corpus.text)
    return source.without_rare(corpus.text, cutoff)


def _vectors(text: Text, source: FileLike, dimension: int) -> WordVectors:
    if source != OWN_VECTORS:
        return read_vectors(source, text.words)
    from posmi_core.methods.context_vectors import context_vectors

    values = context_vectors(text, dimension)
    return WordVectors(text.words, np.pad(values, ((0, 0), (0, dimension - values.shape[1]))))


def _drop_foreign(method: Method, given: dict[str, Any]) -> Iterator[str]:
    """Check and remove the common settings that the method lacks, with a notice for each."""
    for key in [key for key in given if key not in method.settings.model_fields]:
        owners = [other for other in METHODS.values() if key in other.settings.model_fields]
        lacks = f"The method {method.name} has no setting {key}"
        if key in COMMON_SETTINGS:
            owners[0].settings.parse({key: given.pop(key)})
            yield f"{lacks}, and trains without it."
        elif owners:
            raise PosmiError(f"{lacks}. It belongs to {', '.join(one.name for one in owners)}.")
