"""A corpus made ready for the network, and kept on disk."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from posmi_core.corpus.text import UNTAGGED, Corpus, Ints, Text
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.base import Resources
from posmi_core.methods.state import Arrays, pack, unpack
from posmi_core.methods.universal import graph, sketch
from posmi_core.methods.universal.description import Description
from posmi_core.methods.universal.graph import Graph, build_graph
from posmi_core.methods.universal.rebuilding.reflections import REFLECTED
from posmi_core.methods.universal.rebuilding.treebanks import Treebank
from posmi_core.methods.universal.rebuilding.variants import VARIANTS, WHOLE, changed, some
from posmi_core.methods.universal.settings import UniversalSettings
from posmi_core.methods.universal.sketch import Sketch, consensus_snapshots
from posmi_core.numerics.threads import single_blas
from posmi_core.spelling.case import as_forms, keeping_case
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError

MOST_TOKENS = 50_000  # of a treebank
MATRICES, PARTS = ("sources", "links"), ("data", "indices", "indptr")


class Lesson(NamedTuple):
    forms: Text
    tags: Ints  # (N,) places in UPOS, or UNTAGGED
    graph: Graph


class Prepared(NamedTuple):
    """Where the lesson from one variant of a treebank lies."""

    treebank: str
    group: str
    variant: str
    path: Path

    def load(self) -> Lesson:
        parts = unpack("", disk.load_arrays(self.path, remedy="Delete it.")[0])
        for name in MATRICES:
            own = tuple(parts[f"{name} {part}"] for part in PARTS)
            parts[name] = csr_array(own, tuple(parts[f"{name} shape"]))
        forms = Text(tuple(parts["words"]), parts["tokens"], parts["offsets"])
        return Lesson(forms, parts["tags"], Graph(*(parts[name] for name in Graph._fields)))


def _arrays(lesson: Lesson) -> Arrays:
    forms, parts = lesson.forms, lesson.graph._asdict()
    for name in MATRICES:
        matrix = parts.pop(name)
        parts |= {f"{name} {part}": getattr(matrix, part) for part in (*PARTS, "shape")}
    text = {"words": forms.words, "tokens": forms.tokens, "offsets": forms.offsets}
    return pack("", parts | text | {"tags": lesson.tags})


def _sketch(corpus: Corpus, forms: Text, settings: UniversalSettings, path: Path) -> Sketch:
    with suppress(PosmiError):
        return Sketch(**disk.load_arrays(path)[0])
    (end,) = deque(consensus_snapshots(corpus.text, settings, Resources()), maxlen=1)
    found = Sketch.of(end.tagger(), corpus.text, forms)
    disk.save_arrays(path, found._asdict(), durable=False)
    return found


def _lessons(treebank: Treebank, variant: str, cache: Path) -> Iterator[Prepared]:
    """All but a whole treebank get a quick consensus, which is cheaper and adds variety."""
    changes, seed = VARIANTS[variant], list(VARIANTS).index(variant)
    if len(treebank.corpus.text) > MOST_TOKENS:
        changes = (some(MOST_TOKENS), *changes)
    corpus = changed(treebank.corpus, changes, seed)
    settings = UniversalSettings.parse({"effort": "normal" if variant == WHOLE else "quick"})
    stem = f"{corpus.digest}-{settings.effort}-consensus-{sketch.VERSION}"
    own = as_forms(corpus.text, keeping_case(corpus.text))
    for reflections in [(), *REFLECTED.get(variant, [])]:
        names = [reflect.__name__ for reflect in reflections]
        path = cache / "-".join([stem, *names, f"graph-{graph.VERSION}.safetensors"])
        if not path.exists():
            found = _sketch(corpus, own, settings, cache / f"{stem}.safetensors")
            forms, tags = own, universal_tags(corpus)
            for reflect in reflections:
                forms, tags = reflect(forms, tags)
            with single_blas():
                lesson = Lesson(forms, tags, build_graph(Description(forms), found))
            disk.save_arrays(path, _arrays(lesson), durable=False)
        yield Prepared(treebank.name, treebank.group, ", ".join([variant, *names]), path)


def prepare(treebank: Treebank, cache: Path) -> list[Prepared]:
    return [lesson for variant in VARIANTS for lesson in _lessons(treebank, variant, cache)]


def universal_tags(corpus: Corpus) -> Ints:
    if not corpus.gold:
        return np.full(len(corpus.text), UNTAGGED, np.int8)
    places: Ints = np.array([*map(UPOS.index, corpus.gold.names), UNTAGGED], np.int8)
    return places[corpus.gold.tags]
