"""A CLDF dataset's metadata, which names the table of its entries, and its columns."""

import json
from typing import NamedTuple

from posmi_core.corpus.files import InputFile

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
