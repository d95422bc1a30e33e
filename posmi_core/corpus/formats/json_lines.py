"""A JSON value for each sentence, on a line of its own or in one list."""

import json
import re
from collections.abc import Iterator
from typing import Any

from posmi_core.corpus.builder import Sentence
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.reader import NO_COLUMN, NO_TAG, Reading
from posmi_core.corpus.tables.names import TAG_HEADERS, WORD_HEADERS, header_key
from posmi_core.support.errors import quote

OPENING = re.compile(r'\s*(\{\s*"[^"]*"\s*:|\[\s*(\{\s*"|\[\s*["\[{]|"[^"\t]*"\s*[,\]]))')
TAG_KEYS = tuple(key + ending for key in TAG_HEADERS for ending in ("", "s", "tags"))


def detect(file: InputFile) -> bool:
    """Also below a stray line, which the reader then names, lest the tags pass for text."""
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
    number, first = next((pair for pair in file.lines() if pair[1].strip()), file.sample[0])
    if first.rstrip()[-1] in "]}":
        values = ((n, _parse(file, n, line)) for n, line in file.lines() if line.strip())
    else:
        values = (
            pair for pair in [(number, _parse(file, 1, "\n".join(x for _, x in file.lines())))]
        )
    for number, value in values:
        first_item = value[0] if isinstance(value, list) and value else None
        parts = first_item.values() if isinstance(first_item, dict) else first_item
        if isinstance(first_item, dict | list) and any(
            isinstance(p, dict | list) for p in parts or ()
        ):
            yield from ((number, sentence) for sentence in value)
        else:
            yield number, value


def _columns(value: Any) -> dict[str, list[Any]]:
    """Lists side by side, a list of pairs and a list of objects all become lists by key."""
    if isinstance(value, dict):
        lists = {header_key(key): own for key, own in value.items() if isinstance(own, list)}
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


def read(file: InputFile, tag_column: str | None) -> Reading:
    return Reading(_sentences(file, tag_column), None if tag_column == NO_COLUMN else tag_column)


def _sentences(file: InputFile, asked: str | None) -> Iterator[Sentence]:
    for number, value in _values(file):
        columns = _columns(value)
        if (key := next((key for key in WORD_HEADERS if key in columns), None)) is None:
            raise file.error(number, "expected a list of words under a key such as “tokens”.")
        words = columns.pop(key)
        key = next(
            (key for key in ([header_key(asked)] if asked else TAG_KEYS) if key in columns), None
        )
        others = [name for name, own in columns.items() if len(own) == len(words)]
        if key is None and asked != NO_COLUMN and words and (others or asked):
            raise file.error(
                number,
                "it is unclear which list holds the tags. Set the tag column (--tag-column) to one "
                f"of {', '.join([*others, NO_COLUMN])}.",
            )
        tags = (
            ["" if tag in (None, NO_TAG) else tag for tag in columns[key]]
            if key
            else [""] * len(words)
        )
        if len(tags) != len(words):
            raise file.error(number, f"there are {len(words)} words but {len(tags)} tags.")
        try:
            joined = "".join([*words, *tags])
            joined.encode()
        except (TypeError, UnicodeError):
            raise file.error(
                number, f"expected words and tags as text in {quote(str(value))}."
            ) from None
        if not all(words):
            raise file.error(number, "a word is empty.")
        if not joined.isprintable():  # tabs and line ends would break every output format
            words, tags = ([re.sub(r"[\t\r\n\0]", " ", x) for x in own] for own in (words, tags))
        yield words, tags
