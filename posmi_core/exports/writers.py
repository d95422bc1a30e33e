"""A function for each export."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from posmi_core import queries
from posmi_core.analysis.tables import to_csv, to_xlsx
from posmi_core.corpus.formats.writers import Output, fills_upos, write_tagged
from posmi_core.exports.report import report
from posmi_core.exports.spacy import zipped_pipeline
from posmi_core.store import archives
from posmi_core.store.derived import word_vectors, words_of
from posmi_core.store.run import Run


def tagged(run: Run, to: Output, upos: bool | None = None) -> Iterator[bytes]:
    labels, names = run.labels(), run.cluster_names
    upos = fills_upos(labels, names, queries.has_universal_tags(run), upos)
    return map(str.encode, write_tagged(run.corpus, labels, names, to, upos))


def _paths(run: Run) -> Iterator[bytes]:
    """As Liang's program writes them: by bit string, then from the commonest word."""
    from posmi_core.methods.rivals.brown import bit_strings

    words = queries.lexicon(run) if run.corrections.moves else words_of(run)
    clusters = words["cluster"].to_numpy()
    labels = clusters[run.corpus.text.tokens]
    labels = np.append(labels, np.setdiff1d(clusters, labels))  # some may have only pinned words
    bits = [path or "0" for path in bit_strings(labels, len(run.cluster_names))]
    rows = words.assign(bits=np.array(bits)[clusters]).sort_values("bits", kind="stable")
    for path, word, count in zip(rows["bits"], rows["word"], rows["count"], strict=True):
        yield f"{path}\t{word}\t{count}\n".encode()


def _vectors(run: Run) -> Iterator[bytes]:
    """The format has no spaces in a word, so they become underscores."""
    vectors = word_vectors(run)
    yield "{} {}\n".format(*vectors.shape).encode()
    numbers = " %.4f" * vectors.shape[1]
    for word, vector in zip(run.corpus.text.words, vectors, strict=True):
        yield f"{'_'.join(word.split()) or '_'}{numbers % tuple(vector.tolist())}\n".encode()


def _archive(run: Run) -> Iterator[bytes]:
    run.stored_state(), run.labels(), run.confidence()  # which say so if any is absent or damaged
    yield archives.pack(run)


WRITERS: dict[str, Callable[[Run], Iterable[bytes]]] = {
    "lexicon": lambda run: [to_csv(queries.lexicon(run))],
    "xlsx": lambda run: [
        to_xlsx({"Words": queries.lexicon(run), "Clusters": queries.clusters(run)})
    ],
    "tsv": lambda run: tagged(run, "tsv"),
    "conllu": lambda run: tagged(run, "conllu"),
    "paths": _paths,
    "vectors": _vectors,
    "report": lambda run: [report(run).encode()],
    "model": lambda run: [run.model().to_bytes()],
    "spacy": lambda run: [zipped_pipeline(run)],
    "run": _archive,
}
