"""The table of what a run can be taken away as. Each export obeys the run's edits."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from posmi_core.errors import PosmiError, quote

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
        "The labels as XPOS. A CoNLL-U corpus keeps its other columns and its comments.",
    ),
    "paths": Export(
        "Brown paths", "paths.txt", "Each word's bit string, in a tree of the clusters."
    ),
    "vectors": Export("Word vectors", "vectors.txt", "Those of the map, as word2vec text."),
    "report": Export(
        "Report (HTML)", "report.html", "One page with the clusters, scores and edits."
    ),
    "run": Export(
        "The whole run",
        "run.posmi",
        "For another posmi, or Python. It holds the model, the edits and the corpus.",
        True,
    ),
}


def export_chunks(run: "Run", to: str) -> Iterable[bytes]:
    if to not in EXPORTS:
        raise PosmiError(f"There is no export {quote(to)}. Choose from {', '.join(EXPORTS)}.")
    chunks: Iterable[bytes] = import_module(f"{__name__}.writers").WRITERS[to](run)
    return chunks


def export(run: "Run", to: str, file: str | os.PathLike[str] | None = None) -> bytes:
    """One of `EXPORTS`, which is also written to the file if one is given."""
    data = b"".join(export_chunks(run, to))
    if file is not None:
        with open(file, "wb") as stream:
            stream.write(data)
    return data
