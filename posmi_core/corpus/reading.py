"""Files in, Corpus out."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from posmi_core.corpus.arguments import as_arguments
from posmi_core.corpus.builder import CorpusBuilder, retagged
from posmi_core.corpus.containers import Unpacker, pair_up
from posmi_core.corpus.files import FileLike, InputFile, Layout, Member, Upload
from posmi_core.corpus.formats import FORMATS, detect, kind_of_table
from posmi_core.corpus.formats.reader import NO_COLUMN
from posmi_core.corpus.formats.sizing import refuse_too_many
from posmi_core.corpus.layers import merged_meanings
from posmi_core.corpus.splitting import FIRST_RULES, Splitting, in_common
from posmi_core.corpus.tables import read_table
from posmi_core.corpus.tables.names import CLDF_TEXT
from posmi_core.corpus.tag_map import TagMap
from posmi_core.corpus.text import Corpus, Source
from posmi_core.support.errors import PosmiError, quote

ALIASES = {
    "conll": "conllx",
    "conllup": "conllu",
    "tokenized": "tokenised",
    "flextext": "flex",
    "eaf": "elan",
    "sfm": "toolbox",
    "cldf": "sentences",
    "json": "jsonl",
    "mrg": "trees",
}
TABLES = ("tsv", "csv", "xlsx")  # whose rows may be words or sentences
CONLL = ("conllu", "conllx")


def read_corpus(
    *files: FileLike,
    format: str | None = None,
    encoding: str = "utf-8",
    tier: str | Sequence[str] | None = None,
    word_column: str | int | None = None,
    header: bool | None = None,
    tag_column: str | int | None = None,
    tag_map: FileLike | None = None,
    word_characters: str = "",
    like: Splitting | None = None,
) -> Corpus:
    """Read one or several files, in order, as one corpus.

    Args:
        files: Paths. Each may be a folder, gzip, zip or xlsx.
        format: Such as conllu, columns or text. By default each file's is recognised.
        encoding: That of the text files.
        tier: The tiers or markers that hold the text. A name may hold *.
        word_column: The header or number of a table's words, or of its sentences.
        header: Whether a table's first row is one. By default it is recognised.
        tag_column: A column's name or number, counting from 1; a tier; or "none" for no tags.
        tag_map: A file with an old and a new tag on each line.
        word_characters: What else counts as a letter, where posmi splits the words.
        like: A model's `splitting`, for text that is to be tagged.

    Returns:
        The corpus, with any gold tags.

    Example:
        >>> posmi.read_corpus("corpus.conllu", tag_column="none").gold is None
        True
    """
    like = like or Splitting()
    word_characters = word_characters or like.word_characters
    if not files:
        raise PosmiError("Give at least one file to read.")
    if format is not None:
        key = format.lower().replace("-", "")
        if ALIASES.get(key, key) not in (*FORMATS, *TABLES):
            raise PosmiError(
                f"There is no format {quote(format)}. Choose from {', '.join(FORMATS)}."
            )
        format = ALIASES.get(key, key)
    unpacker = Unpacker(encoding)
    inputs = pair_up([file for source in files for file in unpacker.files(source)], unpacker)
    inputs = _cldf_examples(inputs) or inputs
    layout = Layout.of(tier, word_column, header)
    column = None if tag_column is None else str(tag_column).strip().lower()
    renaming = None if tag_map is None else TagMap(tag_map)
    for file in inputs:
        file.layout, file.like = layout, like._replace(word_characters=word_characters)
    builder = CorpusBuilder(verbatim=like.rules == FIRST_RULES)
    formats = {file: _format_of(file, format, column) for file in inputs}
    refuse_too_many((file, count) for file in inputs if (count := FORMATS[formats[file]].count))
    read = [_read_file(builder, file, formats[file], column, renaming) for file in inputs]
    sources, splitting = [source for source, _ in read], in_common([own for _, own in read])
    _refuse_unused(layout, sources)
    if not len(builder):
        raise inputs[0].error(None, "it has no verse with a word in it.")
    asked: dict[str, object] = {"format": format, "encoding": encoding * (encoding != "utf-8")}
    asked |= {"tier": layout.tiers, "word_column": word_column, "header": header}
    asked |= {"tag_column": column, "word_characters": word_characters}
    arguments = as_arguments(files, tag_map, **asked)
    sources[0] = replace(sources[0], arguments=arguments)
    first = files[0].name if isinstance(files[0], Upload | Member) else os.path.abspath(files[0])
    more = min(len(files), len(inputs)) - 1
    name = PurePath(first.removesuffix(".gz")).stem + f" and {more} more" * bool(more)
    kept = zip(inputs, sources, strict=True)
    originals = tuple(file.again if source.format in CONLL else None for file, source in kept)
    return replace(builder.build(name, sources), originals=originals, splitting=splitting)


def join_corpora(first: Corpus, second: Corpus) -> Corpus:
    """Make one corpus of two. Tokens keep their gold tags and layers, or their lack of them.

    Args:
        first: The corpus whose sentences come first.
        second: The other.

    Returns:
        A new corpus.

    Example:
        >>> len(posmi.join_corpora(corpus, corpus).text) == 2 * len(corpus.text)
        True
    """
    builder = CorpusBuilder(verbatim=True)
    for corpus in (first, second):
        builder.add(corpus.annotated(), corpus.layers.gloss_language)
    both = first.sources and second.sources
    sources = [replace(source, arguments="") for source in first.sources + second.sources]
    joined = builder.build(f"{first.name} + {second.name}", sources if both else ())
    originals = (o for corpus in (first, second) for _, o in corpus.parts())
    splitting = in_common([first.splitting, second.splitting])
    meanings = merged_meanings([first.layers.meanings, second.layers.meanings])
    return replace(
        joined,
        originals=tuple(originals) if both else (),
        splitting=splitting,
        layers=replace(joined.layers, meanings=meanings),
    )


def _cldf_examples(inputs: list[InputFile]) -> list[InputFile]:
    """A CLDF dataset's other tables hold no text."""
    if not any(file.name.endswith("-metadata.json") for file in inputs):
        return []
    tables = (file for file in inputs if file.name.endswith(".csv") and file.size)
    return [file for file in tables if read_table(file).column([CLDF_TEXT]) is not None]


def _refuse_unused(layout: Layout, sources: list[Source]) -> None:
    read_as = f"{sources[0].file}: read as {FORMATS[sources[0].format].title}, it has no"
    if layout.tiers and not any(source.tiers for source in sources):
        raise PosmiError(f"{read_as} tiers. Leave the tier (--tier) unset.")
    if (layout.word_column or layout.header) and not any(source.columns for source in sources):
        raise PosmiError(
            f"{read_as} columns to choose from. Leave the word column (--word-column) and the "
            "header (--header) unset, or set the format (--format)."
        )


def _format_of(file: InputFile, asked: str | None, column: str | None) -> str:
    if asked and asked not in TABLES:
        return asked
    format = kind_of_table(read_table(file, column), column) if asked else detect(file, column)
    file.forget_sample()  # or a folder's samples would all be in memory at once
    by_line = file.like.format == "lines" and format in ("text", "tokenised")
    return "lines" if by_line else format


def _read_file(
    builder: CorpusBuilder,
    file: InputFile,
    format: str,
    column: str | None,
    tag_map: TagMap | None,
) -> tuple[Source, Splitting]:
    if column not in (None, NO_COLUMN) and not FORMATS[format].has_columns:
        raise file.error(None, f"{FORMATS[format].title} has no tag column to choose.")
    untagged = column == NO_COLUMN
    option = None if untagged and format in CONLL else column
    reading = FORMATS[format].read(file, option)
    sentences, before = reading.sentences, len(builder)
    if untagged:
        sentences = retagged(sentences, lambda tags: [""] * len(tags))
    builder.add(retagged(sentences, tag_map) if tag_map else sentences, reading.gloss_language)
    if len(builder) == before and format != "usfm":  # a Bible has books without verses
        raise file.error(file.sample[-1][0], "the file ends without a single word.")
    file.forget_sample()
    own = reading.splitting or Splitting(rules=file.like.rules)
    source = Source(
        file=PurePath(file.name).name,
        format=format,
        encoding=file.encoding,
        tag_column=None if untagged else reading.tag_column,
        tokens=len(builder) - before,
        notes=file.notes + reading.notes,
        tiers=reading.tiers,
        columns=reading.columns,
        word_characters=own.word_characters,
    )
    return source, own._replace(format=format)
