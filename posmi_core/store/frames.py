"""A run's clusters at each point that was scored, from which it can be replayed."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Self

from pydantic import BaseModel, NonNegativeInt, model_validator

from posmi_core.support import disk

FRAMES = "frames.jsonl"


class Frame(BaseModel, frozen=True):
    step: int
    phase: str = ""
    preview: bool = False  # if so, its clusters have numbers only, whatever the run's are called
    cluster_tokens: tuple[NonNegativeInt, ...]
    top_words: tuple[tuple[str, ...], ...]

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if len(self.cluster_tokens) != len(self.top_words) or not any(self.cluster_tokens):
            raise ValueError("Its parts do not fit.")
        return self


def read_frames(folder: Path) -> list[Frame]:
    """The sound ones, the last for each step. A run may have none."""
    with suppress(OSError):
        lines = (folder / FRAMES).read_bytes().split(b"\n")[:-1]
        return list({frame.step: frame for frame in map(_decode, lines) if frame}.values())
    return []


@lru_cache(maxsize=512)
def _decode(line: bytes) -> Frame | None:
    with suppress(ValueError):
        return Frame.model_validate_json(line)
    return None


def append_frame(folder: Path, frame: Frame) -> None:
    with disk.writing(path := folder / FRAMES), path.open("a", encoding="utf-8") as file:
        file.write(frame.model_dump_json() + "\n")


def rewind_frames(folder: Path, step: int) -> None:
    """Forget what happened after a step, which training is about to repeat."""
    if (folder / FRAMES).exists():
        kept = (frame for frame in read_frames(folder) if frame.step <= step)
        disk.write_text(folder / FRAMES, "".join(f.model_dump_json() + "\n" for f in kept))
