"""How a corpus's text was split into sentences and words, and so how new text should be."""

from collections.abc import Sequence
from typing import NamedTuple

FIRST_RULES, RULES = 1, 3
"""The first and the latest version of the rules. What was stored without one has the first."""


class Splitting(NamedTuple):
    """What a corpus or a model keeps in order to split new text as its own was split."""

    format: str = "text"  # or lines, or tokenised
    word_characters: str = ""
    rules: int = RULES
    unspaced: bool = False  # whether words are sought in scripts that have no spaces
    abbreviations: tuple[str, ...] | None = None  # those of the text, if it was split at all

    @property
    def splits_morphemes(self) -> bool:
        """Whether a tier of morphemes that is read as text is split at its breaks."""
        return self.rules >= 3


def in_common(parts: Sequence[Splitting]) -> Splitting:
    """That of a corpus of several parts."""
    formats = {part.format for part in parts}
    learned = [part.abbreviations for part in parts if part.abbreviations is not None]
    return Splitting(
        formats.pop() if formats in ({"lines"}, {"tokenised"}) else "text",
        "".join(dict.fromkeys("".join(part.word_characters for part in parts))),
        max((part.rules for part in parts), default=RULES),
        any(part.unspaced for part in parts),
        tuple(sorted(set[str]().union(*learned))) if learned else None,
    )
