"""A CLDF dataset's metadata, which names the table of its entries, and its columns."""

import json
from collections import defaultdict
from typing import NamedTuple

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.tables import read_table

SENSES = "senses.csv"
LARGEST = 2**24  # bytes


class EntryTable(NamedTuple):
    url: str
    headword: str | None
    word_class: str | None


def is_metadata(file: InputFile) -> bool:
    return file.name.lower().endswith("metadata.json") and file.size < LARGEST


def entry_table(file: InputFile) -> EntryTable:
    try:
        for table in json.loads("".join(file.blocks()))["tables"]:
            if table.get("dc:conformsTo", "").endswith("#EntryTable"):
                names = {
                    column.get("propertyUrl", "").rpartition("#")[2]: str(column["name"])
                    for column in table["tableSchema"]["columns"]
                }
                url = str(table["url"])
                return EntryTable(url, names.get("headword"), names.get("partOfSpeech"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise file.error(None, "this is not the metadata of a CLDF dataset.") from None
    raise file.error(None, "this CLDF dataset has no table of entries.")


def read_senses(files: list[InputFile]) -> dict[str, list[str]]:
    """Return the meanings in a dataset's table of senses, if it has one, by their entry's id."""
    senses = defaultdict[str, list[str]](list)
    for table in (read_table(file) for file in files if file.name.lower().endswith(SENSES)):
        entry, meaning = table.column(["entryid"]), table.column(["description"])
        if entry is not None and meaning is not None:
            for _, row in table.rows():
                senses[row[entry]].append(row[meaning])
    return senses
