"""The files that `posmi experiment` takes: corpora, and TOML files that name some."""

import os
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from posmi_core.corpus.files import InputFile
from posmi_core.experiments.commands import stored_digest
from posmi_core.methods.settings import FILE_SETTINGS, GOLD, OWN_VECTORS, Checked
from posmi_core.support.errors import PosmiError, quote

LISTS = ("corpora", "methods", "tier", "translation", "word_list", "translation_tier")
"""The keys whose lists may be written as one string."""

READ_FILES = ("tag_map", "translation", "word_list")  # the reading options that name files


class _Reading(Checked):
    """What a TOML file may say of its corpora."""

    corpora: tuple[str, ...] = ()
    format: str | None = None
    encoding: str = "utf-8"
    tier: list[str] | None = None
    word_column: str | int | None = None
    header: bool | None = None
    tag_column: str | int | None = None
    tag_map: str | None = None
    word_characters: str = ""
    translation: list[str] | None = None
    word_list: list[str] | None = None
    translation_tier: list[str] | None = None
    gloss_tier: str | None = None
    morpheme_tier: str | None = None


class Request(NamedTuple):
    corpora: list[str]  # as arguments of the command
    reading: dict[str, Any]  # fields of ReadingFlags
    design: dict[str, Any]  # fields of Design


def read_request(files: list[str]) -> Request:
    """The command's arguments, with each TOML file's corpora in its place."""
    corpora, stated = list[str](), dict[str, Request]()
    for file in files:
        if file.lower().endswith(".toml"):
            stated[file] = _read_toml(file)
            corpora += stated[file].corpora
        else:
            corpora.append(file)
    requests = [request._replace(corpora=corpora) for request in stated.values()]
    if any(request != requests[0] for request in requests):
        raise PosmiError(
            f"{' and '.join(map(quote, stated))} differ in more than their corpora, and an "
            "experiment has one design. Run each by itself."
        )
    return requests[0] if requests else Request(corpora, {}, {})


def joined_files(argument: str, folder: Path = Path()) -> list[str]:
    """The files of `a.conllu+b.conllu`, if the first exists and none has that whole name."""
    parts = argument.split("+")
    joined = all(parts) and os.path.exists(folder / parts[0])
    return parts if joined and not os.path.exists(folder / argument) else [argument]


def _read_toml(path: str) -> Request:
    """Paths count from the file's folder."""
    file, folder = InputFile(path), Path(path).parent
    try:
        values = tomllib.loads("\n".join(line for _, line in file.lines()))
    except tomllib.TOMLDecodeError as error:
        raise file.error(None, f"{error}.") from None
    values = {key.lower().replace("-", "_"): value for key, value in values.items()}
    values |= {key: [values[key]] for key in LISTS if isinstance(values.get(key), str)}
    stated = {key: values.pop(key) for key in _Reading.model_fields if key in values}
    reading = _Reading.parse(stated).model_dump()

    def beside(name: Any) -> Any:
        if isinstance(name, list):
            return list(map(beside, name))
        is_path = isinstance(name, str) and name not in (GOLD, OWN_VECTORS)
        return str(folder / name) if is_path else name

    corpora = [
        name if stored_digest(name) else "+".join(beside(joined_files(name, folder)))
        for name in reading.pop("corpora")
    ]
    reading |= {key: beside(reading[key]) or None for key in READ_FILES}
    if isinstance(settings := values.get("settings"), dict):
        settings |= {key: beside(settings[key]) for key in FILE_SETTINGS if key in settings}
    return Request(corpora, reading, values)
