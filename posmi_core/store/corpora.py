"""Stored corpora, word vectors and tag dictionaries, each under a digest of its content."""

import hashlib
import json
import shutil
import zlib
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from io import BufferedIOBase
from pathlib import Path
from typing import cast

import numpy as np

from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.corpus.files import FileLike, InputFile
from posmi_core.corpus.layers import Layers, TokenLayer, Translation
from posmi_core.corpus.metadata import TRANSLATION, Metadata, Strings
from posmi_core.corpus.splitting import FIRST_RULES, Splitting, in_common
from posmi_core.corpus.text import Corpus, Gold, Source, Text
from posmi_core.corpus.vectors import WordVectors
from posmi_core.store.versions import Record
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError, ReadError

RECORD, WORDS, ARRAYS = "corpus.json", "words.json", "tokens.safetensors"
METADATA, LAYERS = "sentences.safetensors", "layers.safetensors"  # absent if a corpus has none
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
    layers: tuple[str, ...] = ()  # what its file of layers holds, if it has one
    is_part: bool = False  # whether an experiment cut it from another corpus

    def stored_splitting(self) -> Splitting:
        """How the corpus was split. A record that does not say is from the first rules."""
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
        layers=corpus.layers.names,
    )
    # Any two writers of one digest write the same content, and the record comes last.
    folder.mkdir(parents=True, exist_ok=True)
    tags = {"tags": gold.tags} if gold else {}
    disk.save_arrays(folder / ARRAYS, {"tokens": text.tokens, "offsets": text.offsets, **tags})
    disk.write_text(folder / WORDS, words)
    _save_originals(folder, corpus)
    _save_metadata(folder, corpus.metadata)
    if corpus.layers:
        disk.save_arrays(folder / LAYERS, *corpus.layers.stored())
    record.save(folder / RECORD)


def replace_corpus(folder: Path, corpus: Corpus) -> None:
    """Store a corpus in the place of one that has the same digest, and keep nothing of that."""
    save_corpus(folder, corpus)
    kept = {ORIGINAL.format(number) for number, file in enumerate(corpus.originals) if file}
    for path in (folder / LAYERS, *folder.glob(ORIGINAL.format("*"))):
        if path.name not in kept:
            path.unlink(missing_ok=True)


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
    """Keep the latest CoNLL files of a corpus, which may have other lemmas, trees or comments."""
    try:
        if not any(given.originals) or _checksums(given) == _checksums(stored):
            return
    except ReadError:  # it has been deleted since it was read
        return
    record = CorpusRecord.load(folder / RECORD)
    _save_originals(folder, given)
    changes = {"sources": given.sources, "splitting": record.stored_splitting()}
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


def update_metadata(folder: Path, given: Metadata) -> None:
    """Keep the latest of each field, since the same sentences may come with other references."""
    stored = _load_metadata(folder) if (folder / METADATA).exists() else {}
    if not all(strings.same_as(stored.get(name)) for name, strings in given.items()):
        _save_metadata(folder, {**stored, **given})


def _strings(arrays: Mapping[str, np.ndarray], name: str) -> Strings:
    return Strings(arrays[f"{name}.data"], arrays[f"{name}.offsets"])


def _load_metadata(folder: Path) -> dict[str, Strings]:
    arrays, names = disk.load_arrays(folder / METADATA, remedy=REMEDY)
    with disk.reading(folder / METADATA, REMEDY):
        return {name: _strings(arrays, name) for name in names}


def _load_layers(folder: Path) -> Layers:
    arrays, values = disk.load_arrays(folder / LAYERS, remedy=REMEDY)
    with disk.reading(folder / LAYERS, REMEDY):
        glosses, morphemes = (
            TokenLayer(tuple(values[name]), arrays[name]) if name in arrays else None
            for name in ("glosses", "morphemes")
        )
        translations = tuple(
            Translation(language, _strings(arrays, f"translation.{number}"))
            for number, language in enumerate(values["languages"])
        )
        meanings = {word: tuple(listed) for word, listed in values["meanings"].items()}
        return Layers(translations, glosses, morphemes, values["gloss_language"], meanings)


def _check_sizes(corpus: Corpus) -> None:
    """Raise ValueError unless the metadata and the layers fit the text."""
    text, layers = corpus.text, corpus.layers
    for strings in (*corpus.metadata.values(), *(each.sentences for each in layers.translations)):
        if strings.offsets.shape != text.offsets.shape or strings.offsets.dtype != np.int64:
            raise ValueError
    for layer in filter(None, (layers.glosses, layers.morphemes)):
        fits = layer.ids.shape == text.tokens.shape and layer.ids.dtype == np.int32
        if not (fits and 0 <= layer.ids.min() <= layer.ids.max() < len(layer.values)):
            raise ValueError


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
        metadata = _load_metadata(folder) if metadata_written else {}
        layers = _load_layers(folder) if record.layers else Layers()
        if TRANSLATION in metadata:  # where format 3 kept it
            layers = layers.with_translations([Translation("", metadata.pop(TRANSLATION))])
        splitting = record.stored_splitting()
        corpus = Corpus(
            text, gold, record.name, record.sources, originals, metadata, splitting, layers
        )
        _check_sizes(corpus)
        if record.digest not in (corpus.digest, corpus.text_digest):
            raise ValueError
    # Format 3's digests leave translations out, and its runs know their corpus by them.
    vars(corpus)["digest"] = record.digest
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
    return CorpusRecord.load(folder / RECORD).stored_splitting()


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
