"""Text without tags, either already split into words or as it was written."""

from collections.abc import Callable, Iterable, Iterator
from itertools import filterfalse

import regex

from posmi_core.corpus.files import InputFile, split_at_spaces
from posmi_core.corpus.formats.reader import FileContents
from posmi_core.corpus.metadata import TEXT
from posmi_core.corpus.segmenting import AnySegmenter, sample_of, scripts, segmenter_for
from posmi_core.corpus.splitting import Splitting
from posmi_core.corpus.text import AnnotatedSentence

VERSE_RANGE = "<range>"
"""In a Bible with a verse to a line, this stands for a verse that is joined to the one above."""

TERMINAL = regex.compile(r"\p{Sentence_Terminal}+")
ATTACHED = regex.compile(r"\w\w\p{Terminal_Punctuation}")
AFTER_GLOTTAL = regex.compile(r"\w['’]\p{Terminal_Punctuation}")
SCRIPT_SPACES = regex.compile(rf"{scripts.UNSPACED}\u200b|{scripts.WORDSPACE.pattern}")


def looks_tokenised(lines: Iterable[str], like: Splitting) -> bool:
    """Whether punctuation, if there is any, mostly stands apart from the words."""
    lines = [line[:10_000] for line in lines]
    tokens = [token for line in lines for token in filterfalse(str.isalnum, split_at_spaces(line))]
    attached = sum(ATTACHED.search(token) is not None for token in tokens)
    if like.version.knows_typed_marks:
        attached += sum(len(AFTER_GLOTTAL.findall(line)) for line in lines)
    apart = sum(TERMINAL.fullmatch(token) is not None for token in tokens)
    return attached <= apart and not (has_unspaced_words(lines, like) or _paragraphs(lines, like))


def _paragraphs(lines: list[str], like: Splitting) -> bool:
    """Whether the lines mostly have several sentences, by their script's own marks."""
    within = sum(len(scripts.STOP_APART.findall(line)) for line in lines if not line.isascii())
    return like.version.knows_scripts and 2 * within > sum(map(bool, lines))


def has_unspaced_words(lines: Iterable[str], like: Splitting) -> bool:
    """Whether what stands between spaces is mostly several words. A list of words is not so."""
    sample = sample_of(line[:1_000] for line in lines)[:50_000].strip()
    if not like.version.knows_scripts or sample.isascii():
        return False
    if 4 * len(SCRIPT_SPACES.findall(sample)) > len(sample.split()):
        return True
    judge = scripts.has_long_runs if "\n" in sample else scripts.lacks_spaces
    return scripts.mostly_unspaced_script(sample) and judge(sample)


def has_verse_ranges(file: InputFile) -> bool:
    return any(line.strip() == VERSE_RANGE for _, line in file.sample)


def _lines(file: InputFile, whole: bool = True) -> Iterator[str]:
    """Every line of a file. One that only marks a range of verses is empty."""
    return ("" if line.strip() == VERSE_RANGE else line for _, line in file.lines(whole))


def segmenter_of(file: InputFile) -> AnySegmenter:
    return segmenter_for(_lines(file, whole=False), file.like)


def read_tokenised(file: InputFile, tag_column: str | None) -> FileContents:
    segmenter = segmenter_of(file)
    lines = map(segmenter.at_spaces, _lines(file))
    note = "Read without tags: a sentence to a line, and words split at spaces."
    return FileContents(
        ((words, [""] * len(words)) for words in lines),
        notes=(note, *[scripts.NO_SPACES] * segmenter.lacks_spaces),
    )


def read_text(file: InputFile, tag_column: str | None, by_line: bool) -> FileContents:
    segmenter, lines = segmenter_of(file), _lines(file)
    written = (line + " " for line in lines) if by_line else segmenter.sentences(lines)
    what = "each line into words" if by_line else "the sentences and the words"
    notes = (f"Read without tags: posmi split {what}.", *segmenter.word_notes)
    return FileContents(
        _untagged(written, segmenter.words),
        notes=notes if by_line else notes + segmenter.sentence_notes,
        splitting=segmenter.splitting,
    )


def _untagged(
    texts: Iterable[str], split: Callable[[str], list[str]]
) -> Iterator[AnnotatedSentence]:
    for text in texts:
        words = split(text)
        yield AnnotatedSentence(words, [""] * len(words), {TEXT: text})
