"""Stored corpora, word vectors and tag dictionaries, each under a digest of its content."""

import json
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from posmi_core import disk
from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.text import Corpus, Gold, Source, Text
from posmi_core.corpus.vectors import WordVectors
from posmi_core.errors import ReadError
from posmi_core.store.versions import Record

RECORD, WORDS, ARRAYS = "corpus.json", "words.json", "tokens.safetensors"
ORIGINAL = "source-{}.conllu"


class CorpusRecord(Record):
    digest: str
    name: str
    added: datetime
    tokens: int
    tags: tuple[str, ...]
    sources: tuple[Source, ...]


def save_corpus(folder: Path, corpus: Corpus) -> None:
    text, gold = corpus.text, corpus.gold
    record = CorpusRecord(
        digest=corpus.digest,
        name=corpus.name,
        added=datetime.now(UTC),
        tokens=len(text),
        tags=gold.names if gold else (),
        sources=corpus.sources,
    )
    # Any two writers of one digest write the same content, and the record comes last.
    folder.mkdir(parents=True, exist_ok=True)
    arrays = {"tokens": text.tokens, "offsets": text.offsets} | (
        {"tags": gold.tags} if gold else {}
    )
    disk.save_arrays(folder / ARRAYS, arrays)
    disk.write_text(folder / WORDS, json.dumps(text.words, ensure_ascii=False))
    for number, original in enumerate(corpus.originals):
        if original is not None:
            with (
                suppress(ReadError),  # it may have been deleted since it was read
                InputFile(original).open() as stream,
                disk.replacing(folder / ORIGINAL.format(number)) as path,
                path.open("wb") as copy,
            ):
                shutil.copyfileobj(stream, copy)
    record.save(folder / RECORD)


def load_corpus(folder: Path) -> Corpus:
    return _load_corpus(folder, CorpusRecord.load(folder / RECORD).added)


@lru_cache(maxsize=4)
def _load_corpus(folder: Path, added: datetime) -> Corpus:
    record = CorpusRecord.load(folder / RECORD)
    arrays, _ = disk.load_arrays(folder / ARRAYS)
    paths = (folder / ORIGINAL.format(number) for number in range(len(record.sources)))
    originals = tuple(path if path.exists() else None for path in paths)
    with disk.reading(folder):
        words = tuple(json.loads((folder / WORDS).read_bytes()))
        gold = Gold(record.tags, arrays["tags"]) if record.tags else None
        text = Text(words, arrays["tokens"], arrays["offsets"])
        corpus = Corpus(text, gold, record.name, record.sources, originals)
        if corpus.digest != record.digest:
            raise ValueError
    return corpus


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
    return TagDictionary(record.tags, record.words)
