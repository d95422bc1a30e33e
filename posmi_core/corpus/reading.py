"""Files in, Corpus out."""

from pathlib import PurePath

from posmi_core import limits
from posmi_core.corpus.builder import CorpusBuilder
from posmi_core.corpus.files import FileLike, InputFile
from posmi_core.corpus.formats import FORMATS, detect
from posmi_core.corpus.reader import NO_COLUMN
from posmi_core.corpus.tag_map import TagMap
from posmi_core.corpus.text import Corpus, Source
from posmi_core.errors import PosmiError, quote

ALIASES = {"tsv": "columns", "csv": "columns", "conll": "conllx", "tokenized": "tokenised"}


def read_corpus(
    *files: FileLike,
    format: str | None = None,
    encoding: str = "utf-8",
    tag_column: str | int | None = None,
    tag_map: FileLike | None = None,
) -> Corpus:
    """Read one or several files, in order, as one corpus.

    format: a key of `FORMATS`. By default each file's is recognised from its content.
    tag_column: a column's name, its number counting from 1, or "none" to ignore the tags.
    tag_map: a file with an old and a new tag on each line.
    """
    if not files:
        raise PosmiError("Give at least one file to read.")
    if format is not None:
        key = format.lower().replace("-", "")
        if ALIASES.get(key, key) not in FORMATS:
            raise PosmiError(
                f"There is no format {quote(format)}. Choose from {', '.join(FORMATS)}."
            )
        format = ALIASES.get(key, key)
    inputs = [InputFile(file, encoding) for file in files]
    limits.check_limit(sum(file.size for file in inputs), limits.MAX_INPUT_BYTES, "bytes (1 GB)")
    column = None if tag_column is None else str(tag_column).strip().lower()
    renaming = None if tag_map is None else TagMap(tag_map)
    builder = CorpusBuilder()
    sources = [_read_file(builder, file, format, column, renaming) for file in inputs]
    name = PurePath(inputs[0].name).stem + (f" and {len(files) - 1} more" if files[1:] else "")
    return builder.build(name, sources)


def _read_file(
    builder: CorpusBuilder,
    file: InputFile,
    format: str | None,
    column: str | None,
    tag_map: TagMap | None,
) -> Source:
    format = format or detect(file)
    if column not in (None, NO_COLUMN) and not FORMATS[format].has_columns:
        raise file.error(None, f"{FORMATS[format].title} has no tag column to choose.")
    untagged = column == NO_COLUMN
    reading = FORMATS[format].read(file, None if untagged and format != "columns" else column)
    sentences, before = reading.sentences, len(builder)
    if untagged:
        sentences = ((words, [""] * len(words)) for words, _ in sentences)
    builder.add(tag_map.apply(sentences) if tag_map else sentences)
    if len(builder) == before:
        raise file.error(file.sample[-1][0], "the file ends without a single word.")
    return Source(
        file=PurePath(file.name).name,
        format=format,
        encoding=file.encoding,
        tag_column=None if untagged else reading.tag_column,
        tokens=len(builder) - before,
        notes=reading.notes,
    )
