"""The first version of the rules, by which corpora and models that were stored with it split text.

It is Unicode's rules alone: it knows no abbreviations, addresses or particular scripts.
"""

from collections.abc import Iterable, Iterator

import regex

from posmi_core.corpus.segmenting import scripts
from posmi_core.corpus.segmenting.sentences import in_paragraphs, unicode_split
from posmi_core.corpus.segmenting.words import UnicodeWordSplitter
from posmi_core.corpus.splitting import Splitting


class FirstSegmenter:
    """Has the same attributes and methods as a Segmenter."""

    sentence_notes: tuple[str, ...] = ()

    def __init__(self, sample: str, like: Splitting) -> None:
        opening = scripts.opening_of(sample)
        unspaced = _lacks_spaces(opening)
        self.splitting = like
        self.lacks_spaces = unspaced and scripts.mostly_unspaced_script(opening)
        self.words = UnicodeWordSplitter(like.word_characters, spaced=not unspaced)
        self.word_notes = (scripts.NO_SPACES,) * unspaced

    def sentences(self, lines: Iterable[str]) -> Iterator[str]:
        """An empty line ends a sentence, and the end of any other line is a space."""
        return in_paragraphs((line + " " for line in lines), unicode_split)

    def at_spaces(self, line: str) -> list[str]:
        return list(filter(None, line.replace("\t", " ").split(" ")))


def _lacks_spaces(sample: str) -> bool:
    runs = regex.findall(f"{scripts.UNSPACED}+", sample)
    long = sum(len(run) for run in runs if len(run) > scripts.LONGEST_WORD)
    return 4 * long > len(sample) or (4 * sum(map(len, runs)) > len(sample) and " " not in sample)
