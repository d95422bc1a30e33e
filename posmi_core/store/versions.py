"""The version of a workspace's format, which each of its JSON records carries."""

import json
from pathlib import Path
from typing import ClassVar, Self

from pydantic import BaseModel

from posmi_core.support import disk
from posmi_core.support.errors import PosmiError

FORMAT = 4
"""Raising it needs a migration from each earlier one."""


class Record(BaseModel):
    remedy: ClassVar[str] = "Restore it from a backup."  # what to do if its file is damaged

    format: int = FORMAT

    def save(self, path: Path, durable: bool = True) -> None:
        disk.write_text(path, self.model_dump_json(indent=1), durable)

    @classmethod
    def load(cls, path: Path) -> Self:
        with disk.reading(path):
            return cls.decode(path.read_bytes(), path)

    @classmethod
    def decode(cls, data: bytes, path: Path) -> Self:
        with disk.reading(path, cls.remedy):
            fields = json.loads(data)
            if fields["format"] > FORMAT:
                raise PosmiError(f"{path} was written by a newer posmi. Upgrade to open it.")
            return cls.model_validate(fields)
