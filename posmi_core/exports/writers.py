"""A function for each export."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from posmi_core.analysis.tables import to_csv, to_xlsx
from posmi_core.corpus.formats.writers import Output, fills_upos, write_tagged
from posmi_core.exports.report import report
from posmi_core.exports.spacy import zipped_pipeline
from posmi_core.model.model import Model
from posmi_core.store import archives
from posmi_core.store.importing import as_run
from posmi_core.store.run import Run, session_of
from posmi_core.teaching.session import Session
from posmi_core.teaching.tables import cluster_table, lexicon_table


def tagged(source: Run | Model, to: Output, upos: bool | None = None) -> Iterator[bytes]:
    session = session_of(source)
    upos = fills_upos(session.labels, session.names, source.method.universal_tags, upos)
    return map(str.encode, write_tagged(session.corpus, session.labels, session.names, to, upos))


def _paths(session: Session) -> Iterator[bytes]:
    """As Liang's program writes them: by bit string, then from the commonest word."""
    from posmi_core.methods.rivals.brown import bit_strings

    words = lexicon_table(session) if session.corrections.moves else session.words
    clusters = words["cluster"].to_numpy()
    labels = clusters[session.text.tokens]
    labels = np.append(labels, np.setdiff1d(clusters, labels))  # some may have only pinned words
    bits = [path or "0" for path in bit_strings(labels, len(session.names))]
    rows = words.assign(bits=np.array(bits)[clusters]).sort_values("bits", kind="stable")
    for path, word, count in zip(rows["bits"], rows["word"], rows["count"], strict=True):
        yield f"{path}\t{word}\t{count}\n".encode()


def _vectors(session: Session) -> Iterator[bytes]:
    """The format has no spaces in a word, so they become underscores."""
    vectors = session.word_vectors
    yield "{} {}\n".format(*vectors.shape).encode()
    numbers = " %.4f" * vectors.shape[1]
    for word, vector in zip(session.text.words, vectors, strict=True):
        yield f"{'_'.join(word.split()) or '_'}{numbers % tuple(vector.tolist())}\n".encode()


def _workbook(session: Session) -> bytes:
    return to_xlsx({"Words": lexicon_table(session), "Clusters": cluster_table(session)})


def _archive(source: Run | Model) -> bytes:
    with as_run(source) as run:
        run.stored_state(), run.labels()  # which say so if any array is absent or damaged
        return archives.pack(run)


WRITERS: dict[str, Callable[[Run | Model], Iterable[bytes]]] = {
    "lexicon": lambda source: [to_csv(lexicon_table(session_of(source)))],
    "xlsx": lambda source: [_workbook(session_of(source))],
    "tsv": lambda source: tagged(source, "tsv"),
    "conllu": lambda source: tagged(source, "conllu"),
    "paths": lambda source: _paths(session_of(source)),
    "vectors": lambda source: _vectors(session_of(source)),
    "report": lambda source: [report(source).encode()],
    "model": lambda source: [session_of(source).new_model().to_bytes()],
    "spacy": lambda source: [zipped_pipeline(source)],
    "run": lambda source: [_archive(source)],
}
