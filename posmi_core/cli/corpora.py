"""Commands that only read a corpus."""

import sys
import textwrap
from dataclasses import asdict
from typing import Annotated

from typer import Argument

from posmi_core.cli import options as o
from posmi_core.cli.output import print_fields, print_json, print_sentences
from posmi_core.cli.reading import NO_FLAGS, ReadingFlags, reads_corpus
from posmi_core.corpus.advice import advice, file_warnings
from posmi_core.corpus.formats import FORMATS
from posmi_core.corpus.formats.writers import write_corpus
from posmi_core.corpus.languages import language_title
from posmi_core.corpus.text import Corpus, Source
from posmi_core.support.errors import quote

WIDTH = 100
MOST_DESCRIBED = 20  # files, and tiers or columns of each


@reads_corpus
def inspect(
    files: o.Files,
    reading: ReadingFlags = NO_FLAGS,
    json: o.Json = False,
) -> None:
    """Say how files are read, and what is in them."""
    from posmi_core.api.inspecting import corpus_counts, translation_warnings

    corpus = reading.read(files)
    fields, mismatches = corpus_counts(corpus), translation_warnings(corpus)
    languages = [translation.language for translation in corpus.layers.translations]
    if json:
        sources = [asdict(source) for source in corpus.sources]
        more = {"translation_languages": languages, "listed_words": len(corpus.layers.meanings)}
        print_json(fields | more | {"files": sources, "warnings": advice(corpus) + mismatches})
        return
    print_fields(fields, json, EXPLANATIONS)
    if any(languages):
        titles = (language_title(code) or "unnamed" for code in languages)
        print(f"\nTranslations: {', '.join(titles)}.")
    for source in corpus.sources[:MOST_DESCRIBED]:
        print("", *_description(source), sep="\n")
    if (unlisted := len(corpus.sources) - MOST_DESCRIBED) > 0:
        print(f"\n--json describes the other {unlisted:,} of the files too.")
    warn(corpus)
    sys.stderr.writelines(f"{mismatch}\n" for mismatch in mismatches)


EXPLANATIONS = {
    "types": "distinct words",
    "tags": "distinct gold tags",
    "accuracy_floor": "percent right if every token gets the commonest tag",
    "accuracy_ceiling": "percent right if every word gets its commonest tag",
    "translated": "tokens in sentences with a translation",
    "glossed": "tokens with a gloss",
    "segmented": "tokens with their morphemes",
}


def _description(source: Source) -> list[str]:
    """Short lines on how a file was read, with a sample of each of its tiers or columns."""
    title = FORMATS[source.format].title
    tags = f", tags from {quote(source.tag_column)}" if source.tag_column else ""
    lines = [f"{source.file}: {title}, {source.encoding}, {source.tokens:,} tokens{tags}."]
    for note in source.notes:
        lines += textwrap.wrap(note, WIDTH, initial_indent="  ", subsequent_indent="  ")
    samples = source.tiers | source.layer_tiers | source.columns
    shown = list(samples)[:MOST_DESCRIBED]
    width = min(30, max(map(len, shown), default=0))
    lines += [f"    {name:<{width}}  {samples[name]}"[:WIDTH] for name in shown]
    return ["".join(c if c >= " " else "\N{REPLACEMENT CHARACTER}" for c in line) for line in lines]


def warn(corpus: Corpus) -> None:
    """Print the advice on a corpus. The warnings about its files came as they were read."""
    for warning in advice(corpus)[len(file_warnings(corpus)) :]:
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
