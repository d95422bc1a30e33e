"""How a corpus's text was split into sentences and words, and so how new text should be."""

from collections.abc import Sequence
from typing import NamedTuple


class Rules(NamedTuple):
    """What one version of the rules does. A stored corpus or model keeps its own version."""

    drops_invisible: bool = True  # direction marks and the like; see invisible.py
    knows_scripts: bool = True  # and abbreviations and addresses; if not, see first_rules.py
    knows_typed_marks: bool = True  # << and >> are quotes, and an apostrophe may be a letter
    splits_morphemes: bool = True  # in a tier of morphemes that is read as the text


VERSIONS = {
    1: Rules(False, False, False, False),
    2: Rules(knows_typed_marks=False, splits_morphemes=False),
    3: Rules(),
}
FIRST_RULES, RULES = min(VERSIONS), max(VERSIONS)
"""The first and the latest version. What was stored without one has the first."""


class Splitting(NamedTuple):
    """What a corpus or a model keeps in order to split new text as its own was split."""

    format: str = "text"  # or lines, or tokenised
    word_characters: str = ""
    rules: int = RULES
    unspaced: bool = False  # whether words are sought in scripts that have no spaces
    abbreviations: tuple[str, ...] | None = None  # those of the text, if it was split at all

    @property
    def version(self) -> Rules:
        """What its version of the rules does."""
        return VERSIONS.get(self.rules, Rules())


def in_common(parts: Sequence[Splitting]) -> Splitting:
    """The splitting of a corpus whose files, or parts, were split in these ways."""
    formats = {part.format for part in parts}
    learned = [part.abbreviations for part in parts if part.abbreviations is not None]
    return Splitting(
        formats.pop() if formats in ({"lines"}, {"tokenised"}) else "text",
        "".join(dict.fromkeys("".join(part.word_characters for part in parts))),
        max((part.rules for part in parts), default=RULES),
        any(part.unspaced for part in parts),
        tuple(sorted(set[str]().union(*learned))) if learned else None,
    )
