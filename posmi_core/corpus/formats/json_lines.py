"""A JSON value for each sentence, on a line of its own or in one list."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from posmi_core.corpus.builder import AnySentence, Sentence
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.json_text import RunningText, text_of
from posmi_core.corpus.formats.reader import NO_COLUMN, NO_TAG, FileContents
from posmi_core.corpus.tables.names import TAG_HEADERS, WORD_HEADERS, header_key
from posmi_core.support.errors import quote

OPENING = re.compile(r'\s*(\{\s*"[^"]*"\s*:|\[\s*(\{\s*"|\[\s*["\[{]|"[^"\t]*"\s*[,\]]))')
SAMPLE = 200  # values
TAG_KEYS = tuple(key + ending for key in TAG_HEADERS for ending in ("", "s", "tags"))


def detect(file: InputFile) -> bool:
    """Whether a file is mostly JSON. The reader then names any line that is not."""
    lines = [line[:200] for _, line in file.sample if line.strip()]
    mostly = 2 * sum(OPENING.match(line) is not None for line in lines) >= len(lines)
    return mostly or OPENING.match(" ".join(lines[:4])) is not None


def _parse(file: InputFile, number: int, text: str) -> Any:
    try:
        return json.loads(text, parse_float=str, parse_int=str, parse_constant=str)
    except json.JSONDecodeError as error:
        raise file.error(
            number + error.lineno - 1, f"this is not valid JSON: {error.msg}."
        ) from None
    except RecursionError:
        raise file.error(number, "this JSON is nested too deeply.") from None


def _values(file: InputFile) -> Iterator[tuple[int, Any]]:
    """Each sentence's value with its line. The file has a value on each line, or one in all."""
    number, first = next((pair for pair in file.lines() if pair[1].strip()), file.sample[0])
    values: Iterable[tuple[int, Any]]
    if first.rstrip()[-1] in "]}":
        values = ((n, _parse(file, n, line)) for n, line in file.lines() if line.strip())
    else:
        values = [(number, _parse(file, 1, "\n".join(line for _, line in file.lines())))]
    for number, value in values:
        for sentence in value if _lists_sentences(value) else [value]:
            yield number, sentence


def _lists_sentences(value: Any) -> bool:
    """Whether a value is a list of sentences, and not of one sentence's tokens."""
    first = value[0] if isinstance(value, list) and value else None
    if not isinstance(first, dict | list):
        return False
    parts = first.values() if isinstance(first, dict) else first
    is_nested = any(isinstance(part, dict | list) for part in parts)
    return is_nested or " " in (text_of(first) or "").strip()


def _columns(value: Any) -> dict[str, list[Any]]:
    """Lists side by side, a list of pairs and a list of objects all become lists by key."""
    if isinstance(value, dict):
        lists = {header_key(key): v for key, v in value.items() if isinstance(v, list)}
        words = next((lists[key] for key in WORD_HEADERS if key in lists), [])
        return _columns(words) if words and isinstance(words[0], dict | list) else lists
    if not isinstance(value, list):
        return {}
    if value and all(isinstance(token, dict) for token in value):
        keys = dict.fromkeys(key for token in value for key in token)
        return {header_key(key): [token.get(key) for token in value] for key in keys}
    if value and all(isinstance(token, list) and len(token) > 1 for token in value):
        return {"word": [token[0] for token in value], "tag": [token[1] for token in value]}
    return {"word": value}


def read(file: InputFile, tag_column: str | None) -> FileContents:
    sample = [value for _, value in islice(_values(file), SAMPLE) if not _has_words(value)]
    running = RunningText(file, sample, tag_column) if any(map(text_of, sample)) else None
    sentences = _sentences(file, tag_column, running)
    if running:
        segmenter = running.segmenter
        return FileContents(sentences, running.key, running.notes, splitting=segmenter.splitting)
    return FileContents(sentences, None if tag_column == NO_COLUMN else tag_column)


def _has_words(value: Any) -> bool:
    return not _columns(value).keys().isdisjoint(WORD_HEADERS)


def _sentences(
    file: InputFile, asked: str | None, running: RunningText | None
) -> Iterator[AnySentence]:
    for number, value in _values(file):
        if running and text_of(value) is not None and not _has_words(value):
            yield from running.sentences(number, value)
        else:
            yield _sentence(file, number, value, asked)


def _sentence(file: InputFile, line: int, value: Any, asked: str | None) -> Sentence:
    """The words and tags of a value that lists its tokens. asked: the key of the tags."""
    columns = _columns(value)
    if (word_key := next((key for key in WORD_HEADERS if key in columns), None)) is None:
        raise file.error(
            line, "expected a list of words under a key such as “tokens”, or a “text”."
        )
    words, tag_keys = columns.pop(word_key), [header_key(asked)] if asked else TAG_KEYS
    tag_key = next((key for key in tag_keys if key in columns), None)
    others = [name for name, values in columns.items() if len(values) == len(words)]
    if tag_key is None and asked != NO_COLUMN and words and (others or asked):
        raise file.error(
            line,
            "it is unclear which list holds the tags. Set the tag column (--tag-column) to one "
            f"of {', '.join([*others, NO_COLUMN])}.",
        )
    written = columns[tag_key] if tag_key else [""] * len(words)
    tags = ["" if tag in (None, NO_TAG) else tag for tag in written]
    if len(tags) != len(words):
        raise file.error(line, f"there are {len(words)} words but {len(tags)} tags.")
    try:
        joined = "".join([*words, *tags])
        joined.encode()
    except (TypeError, UnicodeError):
        cause = f"expected words and tags as text in {quote(str(value))}."
        raise file.error(line, cause) from None
    if not all(words):
        raise file.error(line, "a word is empty.")
    if not joined.isprintable():  # tabs and line ends would break every output format
        words, tags = ([re.sub(r"[\t\r\n\0]", " ", x) for x in row] for row in (words, tags))
    return words, tags
