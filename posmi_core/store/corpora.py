"""Stored corpora, word vectors and tag dictionaries, each under a digest of its content."""

import hashlib
import json
import shutil
import zlib
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from io import BufferedIOBase
from pathlib import Path
from typing import cast

import numpy as np

from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.corpus.files import FileLike, InputFile
from posmi_core.corpus.metadata import Metadata, Strings
from posmi_core.corpus.splitting import FIRST_RULES, Splitting, in_common
from posmi_core.corpus.text import Corpus, Gold, Source, Text
from posmi_core.corpus.vectors import WordVectors
from posmi_core.store.versions import Record
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError, ReadError

RECORD, WORDS, ARRAYS = "corpus.json", "words.json", "tokens.safetensors"
METADATA = "sentences.safetensors"  # which a corpus without any lacks
ORIGINAL = "source-{}.conllu"


REMEDY = "Add the same corpus again, or restore it from a backup."


class CorpusRecord(Record):
    remedy = REMEDY

    digest: str
    name: str
    added: datetime
    tokens: int
    tags: tuple[str, ...]
    sources: tuple[Source, ...]
    words_checksum: int | None = None  # which format 1 lacks
    splitting: Splitting | None = None  # which the first rules lack

    def own_splitting(self) -> Splitting:
        parts = [Splitting(source.format, source.word_characters) for source in self.sources]
        return self.splitting or in_common(parts)._replace(rules=FIRST_RULES)


def save_corpus(folder: Path, corpus: Corpus) -> None:
    text, gold = corpus.text, corpus.gold
    words = json.dumps(text.words, ensure_ascii=False)
    record = CorpusRecord(
        words_checksum=zlib.crc32(words.encode()),
        digest=corpus.digest,
        name=corpus.name,
        added=datetime.now(UTC),
        tokens=len(text),
        tags=gold.names if gold else (),
        sources=corpus.sources,
        splitting=corpus.splitting,
    )
    # Any two writers of one digest write the same content, and the record comes last.
    folder.mkdir(parents=True, exist_ok=True)
    arrays = {"tokens": text.tokens, "offsets": text.offsets} | (
        {"tags": gold.tags} if gold else {}
    )
    disk.save_arrays(folder / ARRAYS, arrays)
    disk.write_text(folder / WORDS, words)
    _save_originals(folder, corpus)
    _save_metadata(folder, corpus.metadata)
    record.save(folder / RECORD)


def _save_originals(folder: Path, corpus: Corpus) -> None:
    for number, original in enumerate(corpus.originals):
        if original is not None:
            with (
                suppress(ReadError),  # it may have been deleted since it was read
                InputFile(original).open() as stream,
                disk.replacing(folder / ORIGINAL.format(number)) as path,
                path.open("wb") as copy,
            ):
                shutil.copyfileobj(stream, copy)


def _checksums(corpus: Corpus) -> list[bytes | None]:
    def checksum(original: FileLike) -> bytes:
        with InputFile(original).open() as stream:
            return hashlib.file_digest(cast("BufferedIOBase", stream), "sha256").digest()

    return [checksum(original) if original else None for original in corpus.originals]


def update_originals(folder: Path, stored: Corpus, given: Corpus) -> None:
    """The same words and tags may come again in CoNLL, with other lemmas, trees or comments."""
    try:
        if not any(given.originals) or _checksums(given) == _checksums(stored):
            return
    except ReadError:  # it has been deleted since it was read
        return
    record = CorpusRecord.load(folder / RECORD)
    _save_originals(folder, given)
    changes = {"sources": given.sources, "splitting": record.own_splitting()}
    record.model_copy(update=changes).save(folder / RECORD)
    for number, original in enumerate(given.originals):
        if original is None:
            (folder / ORIGINAL.format(number)).unlink(missing_ok=True)


def rename_corpus(folder: Path, name: str) -> None:
    CorpusRecord.load(folder / RECORD).model_copy(update={"name": name}).save(folder / RECORD)


def _save_metadata(folder: Path, metadata: Metadata) -> None:
    if not metadata:
        (folder / METADATA).unlink(missing_ok=True)
        return
    arrays: dict[str, np.ndarray] = {}
    for name, strings in metadata.items():
        arrays |= {f"{name}.data": strings.data, f"{name}.offsets": strings.offsets}
    disk.save_arrays(folder / METADATA, arrays, list(metadata))


def update_metadata(folder: Path, stored: Metadata, given: Metadata) -> None:
    """The same sentences may come again with translations, or with better ones."""
    if not all(strings.same_as(stored.get(name)) for name, strings in given.items()):
        _save_metadata(folder, {**stored, **given})


def _load_metadata(folder: Path, sentences: int) -> Metadata:
    arrays, names = disk.load_arrays(folder / METADATA, remedy=REMEDY)
    with disk.reading(folder / METADATA, REMEDY):
        metadata = {n: Strings(arrays[f"{n}.data"], arrays[f"{n}.offsets"]) for n in names}
        for strings in metadata.values():
            if strings.offsets.shape != (sentences + 1,) or strings.offsets.dtype != np.int64:
                raise ValueError
    return metadata


def load_corpus(folder: Path) -> Corpus:
    written = None
    with suppress(OSError):
        written = (stat := (folder / METADATA).stat()).st_ino, stat.st_mtime_ns
    record = CorpusRecord.load(folder / RECORD)
    return _load_corpus(folder, (record.added, record.name, record.sources), written)


@lru_cache(maxsize=4)
def _load_corpus(folder: Path, version: object, metadata_written: object) -> Corpus:
    record = CorpusRecord.load(folder / RECORD)
    arrays, _ = disk.load_arrays(folder / ARRAYS, remedy=REMEDY)
    paths = (folder / ORIGINAL.format(number) for number in range(len(record.sources)))
    originals = tuple(path if path.exists() else None for path in paths)
    words = _load_words(folder, record)
    with disk.reading(folder, REMEDY):
        gold = Gold(record.tags, arrays["tags"]) if record.tags else None
        text = Text(words, arrays["tokens"], arrays["offsets"])
        metadata = _load_metadata(folder, text.sentence_count) if metadata_written else {}
        corpus = Corpus(
            text, gold, record.name, record.sources, originals, metadata, record.own_splitting()
        )
        if corpus.digest != record.digest:
            raise ValueError
    return corpus


def _load_words(folder: Path, record: CorpusRecord) -> tuple[str, ...]:
    with disk.reading(folder / WORDS, REMEDY):
        data = (folder / WORDS).read_bytes()
        if record.words_checksum not in (None, zlib.crc32(data)):
            raise ValueError
        return tuple(json.loads(data))


def load_vocabulary(folder: Path) -> Text:
    """The whole text; or if that is damaged the words alone, which are all that a model needs."""
    try:
        return load_corpus(folder).text
    except PosmiError:
        if (record := CorpusRecord.load(folder / RECORD)).words_checksum is None:
            raise
        return Text.of_words(_load_words(folder, record))


def load_splitting(folder: Path) -> Splitting:
    return CorpusRecord.load(folder / RECORD).own_splitting()


def save_vectors(path: Path, vectors: WordVectors) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    disk.save_arrays(path, {"values": vectors.values}, vectors.words)


def load_vectors(path: Path) -> WordVectors:
    arrays, words = disk.load_arrays(path)
    return WordVectors(tuple(words), arrays["values"])


class DictionaryRecord(Record):
    tags: tuple[str, ...]
    words: dict[str, list[int]]


def save_dictionary(path: Path, dictionary: TagDictionary) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    DictionaryRecord(tags=dictionary.tags, words=dictionary.words).save(path)


@lru_cache(maxsize=4)
def load_dictionary(path: Path) -> TagDictionary:
    record = DictionaryRecord.load(path)
    with disk.reading(path):
        if (dictionary := TagDictionary(record.tags, record.words)).digest != path.stem:
            raise ValueError
    return dictionary
