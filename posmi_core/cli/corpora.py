"""Commands that only read a corpus."""

import sys
from dataclasses import asdict
from typing import Annotated

from typer import Argument

from posmi_core.cli import options as o
from posmi_core.cli.output import print_fields, print_json, print_rows, print_sentences
from posmi_core.cli.reading import NO_FLAGS, ReadingFlags, reads_corpus
from posmi_core.corpus.advice import advice
from posmi_core.corpus.formats.writers import write_corpus
from posmi_core.corpus.text import Corpus


@reads_corpus
def inspect(
    files: o.Files,
    reading: ReadingFlags = NO_FLAGS,
    json: o.Json = False,
) -> None:
    """Say how files are read, and what is in them."""
    from posmi_core.analysis.metrics import accuracy_ceiling, accuracy_floor

    corpus = reading.read(files)
    text, gold = corpus.text, corpus.gold
    fields = {
        "format": ", ".join(dict.fromkeys(source.format for source in corpus.sources)),
        "sentences": text.sentence_count,
        "tokens": len(text),
        "types": len(text.words),
        "tags": len(gold.names) if gold else 0,
        "tagged_tokens": int(gold.counts.sum()) if gold else 0,
        "accuracy_floor": gold and accuracy_floor(gold),
        "accuracy_ceiling": gold and accuracy_ceiling(text, gold),
    }
    sources = [asdict(source) for source in corpus.sources]
    if json:
        print_json(fields | {"files": sources, "warnings": advice(corpus)})
    else:
        print_fields(fields, as_json=False)
        print()
        print_rows([row | {"notes": " ".join(row["notes"])} for row in sources], as_json=False)
        warn(corpus)


def warn(corpus: Corpus) -> None:
    for warning in advice(corpus):
        print(warning, file=sys.stderr)


@reads_corpus
def convert(
    files: o.Files,
    to: o.To = "tsv",
    reading: ReadingFlags = NO_FLAGS,
) -> None:
    """Print a corpus in another format."""
    corpus = reading.read(files)
    print_sentences(write_corpus(corpus, to), corpus.text.sentence_count)


def download(name: Annotated[str, Argument(metavar="NAME", help="Such as Welsh-CCG.")]) -> None:
    """Print a Universal Dependencies treebank as CoNLL-U, and its licence on standard error."""
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress

    from posmi_core.corpus.treebanks import download_treebank

    with Progress(
        BarColumn(), DownloadColumn(), console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task("", total=None)
        treebank = download_treebank(
            name, lambda done, total: bar.update(task, completed=done, total=total)
        )
    print(treebank.licence, file=sys.stderr)
    sys.stdout.buffer.write(treebank.file.data)
