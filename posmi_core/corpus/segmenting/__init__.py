"""Raw text into sentences and words.

The rules have a version, which a corpus and a model keep in their `Splitting`. A change that
splits any text differently needs a new version, and the old ones stay.
"""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from posmi_core.corpus.invisible import ZERO_WIDTH_SPACE, clean_text
from posmi_core.corpus.segmenting import scripts
from posmi_core.corpus.segmenting.abbreviations import CapitalsAndStops
from posmi_core.corpus.segmenting.apostrophes import apostrophes_in_prose
from posmi_core.corpus.segmenting.first_rules import FirstSegmenter
from posmi_core.corpus.segmenting.scripts import NO_SPACES
from posmi_core.corpus.segmenting.sentences import SentenceSplitter
from posmi_core.corpus.segmenting.words import WordSplitter
from posmi_core.corpus.splitting import Splitting

SAMPLE = 2**19  # characters
OTHER_SPACES = re.compile(f"[{ZERO_WIDTH_SPACE}\v\f\x85\u2028\u2029\u3000]")

BY_DICTIONARY = (
    "The text is written without spaces, so ICU's dictionaries found the words. They know Chinese, "
    "Japanese, Thai, Lao, Khmer and Burmese. For another language, or for words as you would "
    "divide them, put spaces between the words first."
)
BY_SYLLABLE = (
    "Tibetan is written without spaces, so each syllable was taken for a word. To have whole "
    "words, put spaces between them first."
)
WARNINGS = {
    NO_SPACES: f"{NO_SPACES} Its words were not found, so the labels are of characters or phrases. "
    "Put spaces between the words first, or read it as raw text in a new corpus.",
    BY_DICTIONARY: BY_DICTIONARY,
    BY_SYLLABLE: BY_SYLLABLE,
}
"""The warning that goes with a note on how a file was split, by that note."""


def sample_of(lines: Iterable[str]) -> str:
    """The start of a text, from its first line that is not blank."""
    taken, size = list[str](), 0
    for line in lines:
        if taken or line.strip():
            taken.append(line[: SAMPLE - size])
            if (size := size + len(line) + 1) >= SAMPLE:
                break
    return "\n".join(taken)


class Segmenter:
    """Splits a text into sentences and words, in the way that its start shows to suit it."""

    def __init__(self, lines: Iterable[str], like: Splitting) -> None:
        """What `like` has settled is kept, and the rest is judged by the first `lines`."""
        self._sample, self._like = clean_text(sample_of(lines)), like
        self._opening = scripts.opening_of(self._sample)
        self._usage = CapitalsAndStops(self._sample)
        self._unspaced = scripts.lacks_spaces(self._opening)

    @property
    def lacks_spaces(self) -> bool:
        """Whether much of the text would be left in phrases, if it were split at its spaces."""
        return self._unspaced and scripts.mostly_unspaced_script(self._opening)

    @cached_property
    def _new_letters(self) -> str:
        """The apostrophes that this text uses as letters, unless that was settled by another."""
        like = self._like
        if like.abbreviations is not None or not like.version.knows_typed_marks:
            return ""
        found = apostrophes_in_prose(self._sample)
        return "".join(mark for mark in found if mark not in like.word_characters)

    @cached_property
    def splitting(self) -> Splitting:
        """All that is needed to split other text as this text is split."""
        like = self._like
        learned = self._usage.abbreviations() if like.abbreviations is None else like.abbreviations
        return like._replace(
            word_characters=like.word_characters + self._new_letters,
            unspaced=like.unspaced or self._unspaced,
            abbreviations=learned,
        )

    @cached_property
    def words(self) -> Callable[[str], list[str]]:
        """Splits a sentence into its words."""
        return WordSplitter(self.splitting)

    @cached_property
    def sentences(self) -> SentenceSplitter:
        """Splits lines into sentences."""
        return SentenceSplitter(self.splitting, self._sample, self._usage)

    def at_spaces(self, line: str) -> list[str]:
        """Splits a sentence that is tokenised. No-break spaces stay inside their words."""
        return list(filter(None, OTHER_SPACES.sub(" ", line).replace("\t", " ").split(" ")))

    @property
    def word_notes(self) -> tuple[str, ...]:
        """What a user should know of how `words` splits."""
        notes = []
        if self.lacks_spaces:
            notes.append(BY_SYLLABLE if scripts.TSHEG[0] in self._opening else BY_DICTIONARY)
        if self._new_letters:
            notes.append(f"Taken for letters: {' '.join(self._new_letters)}")
        if learned := self.splitting.abbreviations:
            listed = " ".join(f"{word}." for word in learned[:12]) + " …" * (len(learned) > 12)
            notes.append(f"Taken for abbreviations: {listed}")
        return tuple(notes)

    @property
    def sentence_notes(self) -> tuple[str, ...]:
        """What a user should know of how `sentences` splits."""
        by_line = self.sentences.ends_at_lines
        return ("The lines are not wrapped, so the end of a line ends a sentence.",) * by_line


AnySegmenter = Segmenter | FirstSegmenter


def segmenter_for(lines: Iterable[str], like: Splitting) -> AnySegmenter:
    """A segmenter for a text that begins with `lines`, by the version of the rules in `like`."""
    if like.version.knows_scripts:
        return Segmenter(lines, like)
    return FirstSegmenter(sample_of(lines), like)
