"""Commands that use a trained run."""

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import posmi_core as posmi
from posmi_core.cli import options as o
from posmi_core.cli.output import (
    print_fields,
    print_json,
    print_rows,
    print_sentences,
    records,
    working,
)
from posmi_core.cli.reading import NO_FLAGS, ReadingFlags, reads_corpus
from posmi_core.cli.runs import SCORE_MEANINGS, marks
from posmi_core.corpus.builder import normalise
from posmi_core.corpus.formats.writers import check_upos, fills_upos, write_tagged
from posmi_core.numerics.devices import resolve_device
from posmi_core.support.errors import PosmiError, quote

if TYPE_CHECKING:
    from posmi_core.model.model import Model
    from posmi_core.store.run import Run

RunOrModel = Annotated[str, Argument(metavar="RUN", help="A run's id or name, or a model's file.")]


def open_run_or_model(reference: str) -> "Run | Model":
    """A file that is no model does not hide a run of its name."""
    if not os.path.isfile(reference):
        return posmi.load_run(reference)
    try:
        return posmi.load_model(reference)
    except PosmiError:
        with suppress(PosmiError):
            return posmi.load_run(reference)
        raise


@reads_corpus
def tag(
    run: RunOrModel,
    files: o.Files,
    to: o.To = "tsv",
    upos: o.Upos = None,
    device: o.Device = "cpu",
    reading: ReadingFlags = NO_FLAGS,
) -> None:
    """Print each token of a file with its cluster."""
    from posmi_core.store.run import session_of

    check_upos(to, upos)
    session = session_of(open_run_or_model(run))
    corpus = reading.read(files, session.trained.splitting)
    with working("Tagging"):
        labels = session.labels_of(corpus, resolve_device(device))
    names = session.names
    upos = fills_upos(labels, names, session.trained.method.universal_tags, upos)
    print_sentences(write_tagged(corpus, labels, names, to, upos), corpus.text.sentence_count)


@reads_corpus
def evaluate(
    run: RunOrModel,
    files: Annotated[
        list[str] | None, Argument(metavar="[FILE]...", help="By default, the run's own corpus.")
    ] = None,
    device: o.Device = "cpu",
    reading: ReadingFlags = NO_FLAGS,
    json: o.Json = False,
) -> None:
    """Score a run against gold tags: percentages, and variation of information in bits."""
    from posmi_core.store.run import session_of
    from posmi_core.teaching.tables import Scored

    if not files and reading.given().keys() - {"encoding", "word_characters"}:
        raise PosmiError("Flags such as --format, --tier and --tag-column need a FILE to apply to.")
    session = session_of(found := open_run_or_model(run))
    corpus = reading.read(files, session.trained.splitting) if files else None
    with working("Scoring"):
        scored = Scored(session, corpus, resolve_device(device))
    scores, by_tag = scored.all_scores(), records(scored.by_tag())
    if json:
        flags = {mark: True for mark, on in marks(found).items() if on}
        print_json(scores | flags | {"by_tag": by_tag})
        return
    print_fields(scores, json, SCORE_MEANINGS)
    if found.marks:
        print(f"\nThe model did not learn from this text alone: {', '.join(found.marks)}.")
    named = "accuracy" in scores
    print("\nBy tag" + ", with each cluster as its commonest gold tag" * (not named) + ":")
    print_rows(by_tag, json)


def references(run: o.RunReference, json: o.Json = False) -> None:
    """List plain accuracies to judge a run by: of tagging some sentences by hand, and of chance."""
    from posmi_core.api.exploring import references

    found = posmi.load_run(run)
    if found.corpus.gold is None:
        raise PosmiError("The run's corpus has no gold tags to score against.")
    with working("Scoring"):
        rows = [{"reference": name, "accuracy": value} for name, value in references(found).items()]
    print_rows(rows, json)


def clusters(run: o.RunReference, json: o.Json = False) -> None:
    """List a run's clusters: sizes, commonest words, and any anchor words or bit strings."""
    print_rows(records(posmi.clusters(posmi.load_run(run))), json)


def neighbours(
    run: o.RunReference,
    word: Annotated[str, Argument(metavar="WORD", help="It need not be in the corpus.")],
    count: Annotated[int, Option(help="How many to list.")] = 10,
    min_count: Annotated[int, Option(help="Leave out words rarer than this.")] = 1,
    json: o.Json = False,
) -> None:
    """List the words nearest a word, by cosine."""
    found = posmi.load_run(run)
    with working("Searching"):
        table = posmi.neighbours(found, word, count=count, min_count=min_count)
    if normalise(word) not in found.corpus.text.index:
        print(f"{quote(word)} is not in the corpus: it is treated as unseen.", file=sys.stderr)
    print_rows(records(table), json)
