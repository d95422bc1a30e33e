"""The table of what a run can be taken away as. Each export obeys the run's edits."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from posmi_core.corpus.formats.writers import check_upos
from posmi_core.support.errors import PosmiError, quote

if TYPE_CHECKING:
    from posmi_core.store.run import Run


@dataclass(frozen=True)
class Export:
    title: str
    file: str
    summary: str
    binary: bool = False


EXPORTS = {
    "lexicon": Export(
        "Lexicon (CSV)",
        "lexicon.csv",
        "Every word with its count, cluster, confidence and runner-up.",
    ),
    "xlsx": Export(
        "Lexicon (Excel)", "lexicon.xlsx", "The same, with a second sheet for the clusters.", True
    ),
    "tsv": Export(
        "Tagged text (TSV)", "tagged.tsv", "The corpus, with a word and its label on each line."
    ),
    "conllu": Export(
        "Tagged text (CoNLL-U)",
        "tagged.conllu",
        "The labels as XPOS, or a `universal` run's as UPOS. A CoNLL-U corpus keeps all else.",
    ),
    "paths": Export(
        "Brown paths", "paths.txt", "Each word's bit string, in a tree of the clusters."
    ),
    "vectors": Export("Word vectors", "vectors.txt", "Those of the map, as word2vec text."),
    "report": Export(
        "Report (HTML)", "report.html", "One page with the clusters, scores and edits."
    ),
    "model": Export(
        "The model alone",
        "tagger.model",
        "For `posmi tag` or Python. It holds the corpus's words and the edits, but no sentence.",
        True,
    ),
    "spacy": Export(
        "spaCy pipeline",
        "spacy.zip",
        "Unzipped, `spacy.load` opens it without posmi. Making it takes up to a minute.",
        True,
    ),
    "run": Export(
        "The whole run",
        "run.posmi",
        "For another posmi, or Python. It holds the model, the edits and the corpus.",
        True,
    ),
}


def export_chunks(run: "Run", to: str, upos: bool | None = None) -> Iterable[bytes]:
    from posmi_core.exports.writers import WRITERS, tagged

    if to not in EXPORTS:
        raise PosmiError(f"There is no export {quote(to)}. Choose from {', '.join(EXPORTS)}.")
    check_upos(to, upos)
    return WRITERS[to](run) if upos is None or to != "conllu" else tagged(run, "conllu", upos)


def export(
    run: "Run", to: str, file: str | os.PathLike[str] | None = None, *, upos: bool | None = None
) -> bytes:
    """Take a run away in one of several forms, each of which obeys its edits.

    Args:
        run: A run that has a model.
        to: lexicon, xlsx, tsv, conllu, paths, vectors, report, model, spacy or run.
        file: Where to write it as well. If that fails, a file that was there stays as it was.
            For spacy it is a folder, unless its name ends in .zip.
        upos: Whether CoNLL-U gets the labels as UPOS, and not XPOS. By default, for `universal`.

    Returns:
        The export's bytes. Those of spacy are a zip.

    Example:
        >>> posmi.export(run, "lexicon").decode("utf-8-sig").split(",")[:3]
        ['word', 'count', 'cluster']
    """
    from posmi_core.exports import spacy
    from posmi_core.support.disk import write_output

    folder = file if to == "spacy" and not str(file).lower().endswith(".zip") else None
    if folder is not None:
        spacy.check_folder(folder)
    data = b"".join(export_chunks(run, to, upos))
    if folder is not None:
        spacy.unzip(data, folder)
    elif file is not None:
        write_output(file, [data])
    return data
