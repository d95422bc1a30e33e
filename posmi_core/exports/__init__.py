"""The table of what a run can be taken away as. Each export obeys the run's edits."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from posmi_core.corpus.formats.writers import check_upos
from posmi_core.support.errors import PosmiError, quote

if TYPE_CHECKING:
    from posmi_core.model.model import Model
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


def export_chunks(run: "Run | Model", to: str, upos: bool | None = None) -> Iterable[bytes]:
    from posmi_core.exports.writers import WRITERS, tagged
    from posmi_core.store.run import Run

    if to not in EXPORTS:
        raise PosmiError(f"There is no export {quote(to)}. Choose from {', '.join(EXPORTS)}.")
    check_upos(to, upos)
    if isinstance(run, Run) and to != "run":  # which holds the log as it is, and warns likewise
        run.require_all_edits()
    return WRITERS[to](run) if upos is None or to != "conllu" else tagged(run, "conllu", upos)
