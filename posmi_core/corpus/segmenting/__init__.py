"""Raw text into sentences and words.

The rules have a version, which a corpus and a model keep in their `Splitting`. A change that
splits any text differently needs a new version, and the old ones stay.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from posmi_core.corpus.invisible import ZERO_WIDTH_SPACE, clean_text
from posmi_core.corpus.segmenting import scripts
from posmi_core.corpus.segmenting.abbreviations import Usage
from posmi_core.corpus.segmenting.sentences import Sentences, unicode_sentences_of
from posmi_core.corpus.segmenting.words import UnicodeWords, Words
from posmi_core.corpus.splitting import FIRST_RULES, Splitting

SAMPLE = 2**19  # characters
OTHER_SPACES = re.compile(f"[{ZERO_WIDTH_SPACE}\v\f\x85\u2028\u2029\u3000]")

NO_SPACES = "The text seems to be written without spaces."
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
"""For each note on a reading that calls for one."""


def sample_of(lines: Iterable[str]) -> str:
    taken, size = list[str](), 0
    for line in lines:
        if taken or line.strip():
            taken.append(line[: SAMPLE - size])
            if (size := size + len(line) + 1) >= SAMPLE:
                break
    return "\n".join(taken)


class Segmenter:
    def __init__(self, lines: Iterable[str], like: Splitting) -> None:
        """lines: the start of the text. like: what is settled; the rest is judged by the lines."""
        self._first, sample = like.rules == FIRST_RULES, sample_of(lines)
        self._sample = sample if self._first else clean_text(sample)
        self._opening = "\n".join(s[:1_000].strip() for s in self._sample.split("\n", 200)[:200])
        self._usage, self._like = Usage(self._sample), like
        judge = scripts.lacked_spaces if self._first else scripts.lacks_spaces
        self._unspaced = judge(self._opening)

    @property
    def lacks_spaces(self) -> bool:
        """Whether much of the text would be left in phrases, if it were split at its spaces."""
        return self._unspaced and scripts.mostly_unspaced_script(self._opening)

    @cached_property
    def splitting(self) -> Splitting:
        """With which other text is split as this is."""
        like = self._like
        if self._first:
            return like
        learned = self._usage.abbreviations() if like.abbreviations is None else like.abbreviations
        return like._replace(unspaced=like.unspaced or self._unspaced, abbreviations=learned)

    @cached_property
    def words(self) -> Callable[[str], list[str]]:
        """Splits a sentence."""
        if self._first:
            return UnicodeWords(self._like.word_characters, spaced=not self._unspaced)
        return Words(self.splitting)

    @cached_property
    def _sentences(self) -> Sentences:
        return Sentences(self.splitting, self._sample, self._usage)

    def sentences(self, lines: Iterable[str]) -> Iterator[str]:
        return unicode_sentences_of(lines) if self._first else self._sentences(lines)

    def at_spaces(self, line: str) -> list[str]:
        """Splits a sentence that is tokenised. No-break spaces stay inside their words."""
        line = line if self._first else OTHER_SPACES.sub(" ", line)
        return list(filter(None, line.replace("\t", " ").split(" ")))

    @property
    def word_notes(self) -> tuple[str, ...]:
        """What a user should know of how `words` splits."""
        if self._first:
            return (NO_SPACES,) * self._unspaced
        notes = []
        if self.lacks_spaces:
            notes.append(BY_SYLLABLE if scripts.TSHEG[0] in self._opening else BY_DICTIONARY)
        if learned := self.splitting.abbreviations:
            listed = " ".join(f"{word}." for word in learned[:12]) + " …" * (len(learned) > 12)
            notes.append(f"Taken for abbreviations: {listed}")
        return tuple(notes)

    @property
    def sentence_notes(self) -> tuple[str, ...]:
        by_line = not self._first and self._sentences.ends_at_lines
        return ("The lines are not wrapped, so the end of a line ends a sentence.",) * by_line
