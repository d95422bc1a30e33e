"""What the networks train on: the graph of a corpus with its gold tags, kept on disk."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scipy.sparse import csr_array

from posmi_core.corpus.text import Corpus, Ints, Text
from posmi_core.methods.base import Resources
from posmi_core.methods.state import Arrays, pack, unpack
from posmi_core.methods.universal import clustering, graph
from posmi_core.methods.universal.clustering import WordClusters, consensus_snapshots
from posmi_core.methods.universal.graph import Graph, build_graph
from posmi_core.methods.universal.rebuilding.reversals import REVERSALS
from posmi_core.methods.universal.rebuilding.treebanks import Treebank, universal_tags
from posmi_core.methods.universal.rebuilding.variants import VARIANTS, WHOLE, changed, some
from posmi_core.methods.universal.settings import UniversalSettings
from posmi_core.methods.universal.word_features import WordFeatures
from posmi_core.numerics.threads import single_blas
from posmi_core.spelling.case import as_forms, keeping_case
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError

MOST_TOKENS = 50_000  # of a treebank
MATRICES, PARTS = ("sources", "links"), ("data", "indices", "indptr")


class TaggedGraph(NamedTuple):
    forms: Text
    tags: Ints  # (N,) places in UPOS, or UNTAGGED
    graph: Graph


class StoredGraph(NamedTuple):
    """The file that holds the tagged graph of one variant of a treebank."""

    treebank: str
    group: str
    variant: str
    path: Path

    def load(self) -> TaggedGraph:
        parts = unpack("", disk.load_arrays(self.path, remedy="Delete it.")[0])
        for name in MATRICES:
            arrays = tuple(parts[f"{name} {part}"] for part in PARTS)
            parts[name] = csr_array(arrays, tuple(parts[f"{name} shape"]))
        forms = Text(tuple(parts["words"]), parts["tokens"], parts["offsets"])
        return TaggedGraph(forms, parts["tags"], Graph(*(parts[name] for name in Graph._fields)))


def _arrays(tagged: TaggedGraph) -> Arrays:
    forms, parts = tagged.forms, tagged.graph._asdict()
    for name in MATRICES:
        matrix = parts.pop(name)
        parts |= {f"{name} {part}": getattr(matrix, part) for part in (*PARTS, "shape")}
    text = {"words": forms.words, "tokens": forms.tokens, "offsets": forms.offsets}
    return pack("", parts | text | {"tags": tagged.tags})


def _cache_name(corpus: Corpus, settings: UniversalSettings) -> str:
    return f"{corpus.text_digest}-{settings.effort}-consensus-{clustering.VERSION}"


def stored_clusters(
    corpus: Corpus, forms: Text, settings: UniversalSettings, cache: Path
) -> WordClusters:
    """The consensus of a corpus, which is trained only if the folder `cache` lacks it."""
    path = cache / f"{_cache_name(corpus, settings)}.safetensors"
    with suppress(PosmiError):
        return WordClusters(**disk.load_arrays(path)[0])
    (end,) = deque(consensus_snapshots(corpus.text, settings, Resources()), maxlen=1)
    found = WordClusters.of(end.tagger(), corpus.text, forms)
    disk.save_arrays(path, found._asdict(), durable=False)
    return found


def _stored_graphs(treebank: Treebank, variant: str, cache: Path) -> Iterator[StoredGraph]:
    """All but a whole treebank get a quick consensus, which is cheaper and adds variety."""
    changes, seed = VARIANTS[variant], list(VARIANTS).index(variant)
    if len(treebank.corpus.text) > MOST_TOKENS:
        changes = (some(MOST_TOKENS), *changes)
    corpus = changed(treebank.corpus, changes, seed)
    settings = UniversalSettings.parse({"effort": "normal" if variant == WHOLE else "quick"})
    stem = _cache_name(corpus, settings)
    unreversed = as_forms(corpus.text, keeping_case(corpus.text))
    for reversals in [(), *REVERSALS.get(variant, [])]:
        names = [reverse.__name__ for reverse in reversals]
        path = cache / "-".join([stem, *names, f"graph-{graph.VERSION}.safetensors"])
        if not path.exists():
            found = stored_clusters(corpus, unreversed, settings, cache)
            forms, tags = unreversed, universal_tags(corpus)
            for reverse in reversals:
                forms, tags = reverse(forms, tags)
            with single_blas():
                tagged = TaggedGraph(forms, tags, build_graph(WordFeatures(forms), found))
            disk.save_arrays(path, _arrays(tagged), durable=False)
        yield StoredGraph(treebank.name, treebank.group, ", ".join([variant, *names]), path)


def prepare(treebank: Treebank, cache: Path) -> list[StoredGraph]:
    return [stored for variant in VARIANTS for stored in _stored_graphs(treebank, variant, cache)]
