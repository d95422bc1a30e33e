"""Files in, Corpus out."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from posmi_core.corpus.arguments import as_arguments
from posmi_core.corpus.builder import CorpusBuilder, retagged
from posmi_core.corpus.containers import Unpacker, pair_up
from posmi_core.corpus.files import (
    FileLayout,
    FileLike,
    InputFile,
    Member,
    Upload,
    as_names,
    column_key,
)
from posmi_core.corpus.formats import FORMATS, detect, kind_of_table
from posmi_core.corpus.formats.reader import NO_COLUMN
from posmi_core.corpus.formats.sizing import refuse_too_many
from posmi_core.corpus.formats.tiers import listed
from posmi_core.corpus.invisible import describe_skipped
from posmi_core.corpus.layers import Layers, merged_meanings
from posmi_core.corpus.splitting import Splitting, in_common
from posmi_core.corpus.tables import read_table
from posmi_core.corpus.tables.names import CLDF_TEXT
from posmi_core.corpus.tag_map import TagMap
from posmi_core.corpus.text import Corpus, Source
from posmi_core.corpus.translation_files import (
    text_lines,
    with_translations,
)
from posmi_core.corpus.word_lists import with_word_list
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
    translation: FileLike | Sequence[FileLike] | None = None,
    word_list: FileLike | Sequence[FileLike] | None = None,
    translation_tier: str | Sequence[str] | None = None,
    gloss_tier: str | None = None,
    morpheme_tier: str | None = None,
) -> Corpus:
    """Read one or several files, in order, as one corpus.

    Args:
        files: Paths. Each may be a folder, gzip, zip or xlsx.
        format: Such as conllu, columns or text. By default each file's is recognised.
        encoding: That of the text files.
        tier: The tiers or markers that hold the text. A name may hold *. A tier of morphemes
            is split at its breaks.
        word_column: The header or number of a table's words, or of its sentences.
        header: Whether a table's first row is one. By default it is recognised.
        tag_column: A column's name or number, counting from 1; a tier; or "none" for no tags.
        tag_map: A file with an old and a new tag on each line.
        word_characters: What else counts as a letter, where posmi splits the words.
        like: A model's `splitting`, for text that is to be tagged.
        translation: One or several translations of the text. USFM is matched by verse. Plain text
            is matched by line: empty lines count, and `<range>` joins a verse to the one above.
        word_list: One or several lists of words with their meanings, in a dictionary's formats.
        translation_tier: The tiers, markers or columns with translations, or "none" to leave them
            out. By default they are recognised.
        gloss_tier: The same, for the one with glosses.
        morpheme_tier: The same, for the one with morphemes.

    Returns:
        The corpus, with any gold tags, translations, glosses and morphemes.

    Example:
        >>> posmi.read_corpus("corpus.conllu", tag_column="none").gold is None
        True
    """
    if not files:
        raise PosmiError("Give at least one file to read.")
    format, column, like = _format_named(format), column_key(tag_column), like or Splitting()
    like = like._replace(word_characters=word_characters or like.word_characters)
    layout = replace(
        FileLayout.of(tier, word_column, header),
        translation_tiers=as_names(translation_tier),
        gloss_tier=as_names(gloss_tier),
        morpheme_tier=as_names(morpheme_tier),
    )
    translations, word_lists = _as_files(translation), _as_files(word_list)
    arguments = as_arguments(
        files,
        {"tag_map": _as_files(tag_map), "translation": translations, "word_list": word_lists},
        format=format,
        encoding=None if encoding == "utf-8" else encoding,
        tier=layout.tiers,
        word_column=word_column,
        header=header,
        tag_column=column,
        word_characters=like.word_characters,
        translation_tier=layout.translation_tiers,
        gloss_tier=gloss_tier,
        morpheme_tier=morpheme_tier,
    )

    unpacker = Unpacker(encoding)
    inputs = pair_up([file for source in files for file in unpacker.files(source)], unpacker)
    inputs = _cldf_examples(inputs) or inputs
    translation_files = [list(unpacker.files(source)) for source in translations]
    renaming = None if tag_map is None else TagMap(tag_map)
    for file in inputs:
        file.layout, file.like = layout, like
    formats = {file: _format_of(file, format, column, bool(translations)) for file in inputs}
    refuse_too_many((file, count) for file in inputs if (count := FORMATS[formats[file]].count))

    builder = CorpusBuilder(verbatim=not like.version.drops_invisible)
    read = [_read_file(builder, file, formats[file], column, renaming) for file in inputs]
    _refuse_unused(layout, [part.source for part in read])
    corpus = _built(builder, read, _corpus_name(files, len(inputs)), arguments)
    corpus = replace(corpus, layers=_chosen_layers(corpus, layout))
    if translations:
        lines = [text_lines(part.file, part.source, part.has_words) for part in read]
        corpus = with_translations(corpus, lines, translation_files)
    for source in word_lists:
        corpus = with_word_list(corpus, source, encoding)
    return corpus


def _format_named(name: str | None) -> str | None:
    """The key of a format in FORMATS or TABLES, given any of its names."""
    if name is None:
        return None
    key = name.lower().replace("-", "")
    if (key := ALIASES.get(key, key)) not in (*FORMATS, *TABLES):
        raise PosmiError(f"There is no format {quote(name)}. Choose from {', '.join(FORMATS)}.")
    return key


def _corpus_name(files: Sequence[FileLike], unpacked: int) -> str:
    """The first file's name without its ending, and how many others were given and read."""
    first = files[0].name if isinstance(files[0], Upload | Member) else os.path.abspath(files[0])
    more = min(len(files), unpacked) - 1
    return PurePath(first.removesuffix(".gz")).stem + f" and {more} more" * bool(more)


def _as_files(given: FileLike | Sequence[FileLike] | None) -> list[FileLike]:
    return [given] if isinstance(given, str | os.PathLike | Upload | Member) else list(given or ())


def _chosen_layers(corpus: Corpus, layout: FileLayout) -> Layers:
    """The layers without those that the user declined. A named tier must have given its layer."""
    layers, has_tiers = corpus.layers, any(s.tiers or s.columns for s in corpus.sources)
    for name, flag, asked in (
        ("translations", "translation", layout.translation_tiers),
        ("glosses", "gloss", layout.gloss_tier),
        ("morphemes", "morpheme", layout.morpheme_tier),
    ):
        if [tier.lower() for tier in asked] == [NO_COLUMN]:
            layers = replace(layers, **{name: getattr(Layers(), name)})
        elif asked and not (has_tiers and getattr(layers, name)):
            first = corpus.sources[0]
            choices = list(first.layer_tiers or first.tiers or first.columns)
            raise PosmiError(
                f"{first.file}: it has no {listed(asked, 'or')} that gives {name} for the text. "
                f"Leave the {flag} tier (--{flag}-tier) unset, or set it to "
                f"{listed([*choices, NO_COLUMN], 'or')}."
            )
    return layers if layers.glosses else replace(layers, gloss_language="")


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
    """The tables of examples, if the files are a CLDF dataset, whose other tables have no text."""
    if not any(file.name.endswith("-metadata.json") for file in inputs):
        return []
    tables = (file for file in inputs if file.name.endswith(".csv") and file.size)
    return [file for file in tables if read_table(file).column([CLDF_TEXT]) is not None]


def _refuse_unused(layout: FileLayout, sources: list[Source]) -> None:
    """Refuse a choice of tiers or columns if no file has any."""
    read_as = f"{sources[0].file}: read as {FORMATS[sources[0].format].title}, it has no"
    if layout.tiers and not any(source.tiers for source in sources):
        raise PosmiError(f"{read_as} tiers. Leave the tier (--tier) unset.")
    if (layout.word_column or layout.header) and not any(source.columns for source in sources):
        raise PosmiError(
            f"{read_as} columns to choose from. Leave the word column (--word-column) and the "
            "header (--header) unset, or set the format (--format)."
        )


def _format_of(file: InputFile, asked: str | None, column: str | None, translated: bool) -> str:
    """The format to read a file in. Plain text with a translation has a sentence to a line."""
    if asked and asked not in TABLES:
        return asked
    format = kind_of_table(read_table(file, column), column) if asked else detect(file, column)
    file.forget_sample()  # or a folder's samples would all be in memory at once
    by_line = file.like.format == "lines" and format in ("text", "tokenised")
    return "lines" if by_line or (translated and format == "text") else format


class _FileRead(NamedTuple):
    """What reading one file showed."""

    file: InputFile
    source: Source
    splitting: Splitting
    has_words: bytearray  # for each sentence that the reader gave, whether it is in the corpus


def _built(builder: CorpusBuilder, read: list[_FileRead], name: str, arguments: str) -> Corpus:
    """The corpus of the files that were read, with the record of how that was done."""
    if not len(builder):
        raise read[0].file.error(None, "it has no verse with a word in it.")
    first, *others = (part.source for part in read)
    return replace(
        builder.build(name, [replace(first, arguments=arguments), *others]),
        originals=tuple(part.file.source if part.source.format in CONLL else None for part in read),
        splitting=in_common([part.splitting for part in read]),
    )


def _read_file(
    builder: CorpusBuilder,
    file: InputFile,
    format: str,
    column: str | None,
    tag_map: TagMap | None,
) -> _FileRead:
    """Add a file's sentences to the builder."""
    if column not in (None, NO_COLUMN) and not FORMATS[format].has_columns:
        raise file.error(None, f"{FORMATS[format].title} has no tag column to choose.")
    untagged = column == NO_COLUMN
    option = None if untagged and format in CONLL else column
    contents = FORMATS[format].read(file, option)
    sentences, before = contents.sentences, len(builder)
    if untagged:
        sentences = retagged(sentences, lambda tags: [""] * len(tags))
    sentences = retagged(sentences, tag_map) if tag_map else sentences
    added = builder.add(sentences, contents.gloss_language)
    if len(builder) == before and format != "usfm":  # a Bible has books without verses
        raise file.error(file.sample[-1][0], "the file ends without a single word.")
    if added.skipped:
        file.warn(describe_skipped(added.skipped))
    file.forget_sample()
    splitting = contents.splitting or Splitting(rules=file.like.rules)
    source = Source(
        file=PurePath(file.name).name,
        format=format,
        encoding=file.encoding,
        tag_column=None if untagged else contents.tag_column,
        tokens=len(builder) - before,
        notes=file.notes + contents.notes,
        tiers=contents.tiers,
        columns=contents.columns,
        layer_tiers=contents.layer_tiers,
        warnings=tuple(file.warnings),
        word_characters=splitting.word_characters,
    )
    return _FileRead(file, source, splitting._replace(format=format), added.has_words)
