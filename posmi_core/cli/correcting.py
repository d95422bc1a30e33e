"""Commands that correct a run, and that take one away or in."""

import codecs
import sys
from typing import Annotated

from typer import Argument, Option

import posmi_core as posmi
from posmi_core.cli import options as o
from posmi_core.cli.output import print_rows, records, working
from posmi_core.cli.reading import NO_FLAGS, ReadingFlags, reads_corpus
from posmi_core.cli.runs import print_outcome
from posmi_core.exports import EXPORTS, export_chunks
from posmi_core.support.errors import PosmiError, quote


def _many(metavar: str, help: str) -> object:
    return Option(metavar=metavar, help=help)


def split_pair(flag: str, text: str, shape: str) -> tuple[str, str]:
    """Split a flag's value at an equals sign. A word may hold one too, and so may a new name."""
    word_first = shape.startswith("WORD")
    left, equals, right = text.rpartition("=") if word_first else text.partition("=")
    if not equals or not left or (word_first and not right):
        raise PosmiError(f"{flag} takes {shape}, not {quote(text)}.")
    return left, right


def edit(
    run: o.RunReference,
    name: Annotated[list[str] | None, _many("CLUSTER=NAME", "Name a cluster.")] = None,
    add: Annotated[list[str] | None, _many("NAME", "Add an empty cluster.")] = None,
    split: Annotated[list[str] | None, _many("CLUSTER", "Split a cluster in two.")] = None,
    merge: Annotated[list[str] | None, _many("A,B", "Merge clusters into the first.")] = None,
    move: Annotated[list[str] | None, _many("WORD=TAG", "Tag a word, and no other.")] = None,
    pin: Annotated[list[str] | None, _many("WORD=TAG", "Tag it; similar words follow.")] = None,
    undo: Annotated[bool, Option("--undo", help="Take back the last command's edits.")] = False,
    accept_loss: Annotated[
        bool, Option("--accept-loss", help="Go on with what is left of a damaged log of edits.")
    ] = False,
    json: o.Json = False,
) -> None:
    """Correct a run, and list its edits. CLUSTER and TAG are a number or a name."""
    found, changes = posmi.load_run(run), any((name, add, split, merge, move, pin, accept_loss))
    if undo and changes:
        raise PosmiError("Give --undo alone.")
    if undo:
        print(f"Undone: {posmi.undo(found)}", file=sys.stderr)
    elif changes:
        posmi.edit(
            found,
            name=dict(split_pair("--name", text, "CLUSTER=NAME") for text in name or ()),
            add=add or (),
            split=split or (),
            merge=[text.split(",") for text in merge or ()],
            move=dict(split_pair("--move", text, "WORD=TAG") for text in move or ()),
            pin=dict(split_pair("--pin", text, "WORD=TAG") for text in pin or ()),
            accept_loss=accept_loss,
        )
    entries = enumerate(found.edits.entries, 1)
    print_rows([{"step": step, "edit": entry.summary} for step, entry in entries], json)


def review(
    run: o.RunReference,
    count: Annotated[int, Option(help="How many to list.")] = 20,
    json: o.Json = False,
) -> None:
    """List the words whose correction should help most."""
    print_rows(records(posmi.review_queue(posmi.load_run(run), count)), json)


def refit(
    run: o.RunReference,
    name: Annotated[str | None, Option(help="What to call the new run.")] = None,
    json: o.Json = False,
) -> None:
    """Make a new run that has learned from a run's corrections."""
    with working("Refitting"):
        new = posmi.refit(posmi.load_run(run), name=name)
    print_outcome(new, json)


def export(
    run: o.RunReference,
    to: Annotated[str, Option(help=f"One of {', '.join(EXPORTS)}.")] = "run",
    output: Annotated[
        str | None,
        Option(metavar="FILE", help="Write here, and print nothing. For spacy, a folder."),
    ] = None,
    upos: o.Upos = None,
) -> None:
    """Print a run's lexicon, tagged text, tree, vectors, report or model, or the whole run."""
    found = posmi.load_run(run)
    if output:
        with working("Exporting"):
            posmi.export(found, to, output, upos=upos)
        return
    if to in EXPORTS and EXPORTS[to].binary and sys.stdout.isatty():
        raise PosmiError(f"This export is not text. Give --output {EXPORTS[to].file}.")
    for chunk in export_chunks(found, to, upos):  # only a spreadsheet wants a byte-order mark
        sys.stdout.buffer.write(chunk.removeprefix(codecs.BOM_UTF8) if to == "lexicon" else chunk)
    sys.stdout.flush()


@reads_corpus
def import_(
    file: Annotated[str, Argument(metavar="FILE")],
    corpus: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="The corpus for a model, or for another tool's labels."),
    ] = None,
    reading: ReadingFlags = NO_FLAGS,
    json: o.Json = False,
) -> None:
    """Take in an exported run or model, a Brown paths file, or a label for each token."""
    from posmi_core.store.importing import take_in

    run, notice = take_in(file, reading.read(corpus) if corpus else None, posmi.Workspace())
    if notice:
        print(notice, file=sys.stderr)
    print_outcome(run, json)
