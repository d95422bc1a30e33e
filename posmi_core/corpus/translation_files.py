"""Translations in files of their own, matched with a corpus by verse or by line."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats import usfm
from posmi_core.corpus.formats.plain import VERSE_RANGE
from posmi_core.corpus.layers import Translation
from posmi_core.corpus.metadata import REFERENCE, Strings
from posmi_core.corpus.text import Corpus, Source
from posmi_core.support.errors import ReadError, counted

VERSES = re.compile(r"(\w{3})[ .](\d{1,3})[ :.](\d{1,3})[a-z]?(?:\W(\d{1,3})[a-z]?)?")
"""A reference such as `MRK 1:2` or `MRK 1:2-3`."""

Verse = tuple[str, int, int]  # the book, the chapter and the number


@dataclass(frozen=True)
class TextLines:
    """Where the sentences of one of a corpus's files stand in it."""

    file: str
    count: int  # of its lines, with the empty ones; or of its sentences, if it is not read by line
    spans: Sequence[range]  # each sentence's line, from 0, and the `<range>` lines after it
    by_line: bool


def text_lines(file: InputFile, source: Source, has_words: Sequence[int]) -> TextLines:
    """Where a file's sentences stand. has_words: which of those that were read have a word."""
    if source.format not in ("lines", "tokenised"):
        count = sum(has_words)
        return TextLines(source.file, count, [range(at, at + 1) for at in range(count)], False)
    spans = list[range]()
    for (number, line), is_sentence in zip(file.lines(), has_words, strict=True):
        if is_sentence:
            spans.append(range(number - 1, number))
        elif line.strip() == VERSE_RANGE and spans and spans[-1].stop == number - 1:
            spans[-1] = range(spans[-1].start, number)
    return TextLines(source.file, len(has_words), spans, True)


def with_translations(
    corpus: Corpus, lines: Sequence[TextLines], given: Sequence[Sequence[InputFile]]
) -> Corpus:
    """The corpus with these translations of its sentences, and a note on how each was matched.

    Args:
        corpus: The text.
        lines: Where its sentences stand in each of its files.
        given: For each translation that the user named, the files that it unpacks to.
    """
    books = [[file for file in files if usfm.detect(file)] for files in given]
    for names, verses in _bibles(filter(None, books)):
        corpus = _by_verse(corpus, names, verses)
    plain = [file for files, bible in zip(given, books, strict=True) if not bible for file in files]
    if not _are_one_for_each_file(plain, lines):
        lines = [_end_to_end(lines)]
    for at in range(0, len(plain), len(lines)):
        corpus = _by_line(corpus, plain[at : at + len(lines)], lines)
    return corpus


def _with_translation(corpus: Corpus, texts: list[str], note: str) -> Corpus:
    layers = corpus.layers.with_translations([Translation("", Strings.of(texts))])
    return replace(corpus, layers=layers).with_notes([note])


def _names(files: Sequence[InputFile]) -> str:
    return PurePath(files[0].name).name + f" and {len(files) - 1:,} more" * (len(files) > 1)


def _verses_of(reference: str) -> list[Verse]:
    if not (found := VERSES.fullmatch(reference)):
        return []
    book, chapter, first, last = found.groups()
    return [(book.upper(), int(chapter), n) for n in range(int(first), int(last or first) + 1)]


Passages = dict[Verse, list[tuple[int, str]]]
"""For each verse, the passages that cover it. Each is a number that gives its order, and a text."""


def _bibles(given: Iterator[Sequence[InputFile]]) -> list[tuple[str, Passages]]:
    """Each translation's name and verses. Files that share no verse are books of the same one."""
    bibles = list[tuple[list[InputFile], Passages]]()
    for files in given:
        passages: Passages = defaultdict(list)
        verses = (verse for file in files for verse in usfm.verses_of(file) if verse.words)
        for number, verse in enumerate(verses):
            passage = number, normalise(" ".join(verse.words))
            for covered in _verses_of(verse.reference):
                passages[covered].append(passage)
        if same := next((b for b in bibles if b[1].keys().isdisjoint(passages)), None):
            same[0].extend(files)
            same[1].update(passages)
        else:
            bibles.append((list(files), passages))
    return [(_names(files), passages) for files, passages in bibles]


def _by_verse(corpus: Corpus, name: str, passages: Passages) -> Corpus:
    references = corpus.metadata.get(REFERENCE) or Strings.of([""] * corpus.text.sentence_count)
    texts, missing = list[str](), list[str]()
    for reference in (references[at] for at in range(len(references))):
        verses = _verses_of(reference)
        found = {passage for verse in verses for passage in passages.get(verse, ())}
        texts.append(" ".join(text for _, text in sorted(found)))
        missing += [reference] * bool(verses and not found)
    if not any(texts):
        raise ReadError(name, None, _why_no_verse(passages, missing))
    corpus = _with_translation(corpus, texts, f"The translation {name} is matched by verse.")
    if missing:
        places = ", ".join(missing[:5]) + f" and {len(missing) - 5:,} more" * (len(missing) > 5)
        return corpus.with_notes(warnings=[f"The translation {name} lacks {places}."])
    return corpus


def _why_no_verse(passages: Passages, references: Sequence[str]) -> str:
    """Why a translation matches none of the text, whose verses have these references."""
    if not passages:
        return "it has no verse with a word in it."
    if not references:
        return (
            "it is matched by verse, and the text has no references such as MRK 1:2. Give the "
            "translation as plain text, with a line for each line of the text."
        )
    book, chapter, verse = next(iter(passages))
    return (
        f"it shares no verse with the text. It begins at {book} {chapter}:{verse}, and the text "
        f"at {references[0]}."
    )


def _end_to_end(files: Sequence[TextLines]) -> TextLines:
    """The lines of several files, as if they were one file."""
    if len(files) == 1:
        return files[0]
    spans, count = list[range](), 0
    for file in files:
        spans += [range(span.start + count, span.stop + count) for span in file.spans]
        count += file.count
    return TextLines("the text", count, spans, all(file.by_line for file in files))


def _lines_of(file: InputFile) -> list[str]:
    return [normalise(" ".join(line.split())) for _, line in file.lines()]


def _fits(translated: list[str], text: TextLines) -> bool:
    """Whether they have as many lines, apart from empty ones at the end."""
    return not any(translated[text.count :]) and all(
        s.stop <= len(translated) for s in text.spans[-1:]
    )


def _are_one_for_each_file(files: Sequence[InputFile], lines: Sequence[TextLines]) -> bool:
    """Whether these translate the text's files one by one, and not each the whole text."""
    if not files or len(lines) < 2 or len(files) % len(lines):
        return False
    return not _fits(_lines_of(files[0]), _end_to_end(lines))


def _by_line(corpus: Corpus, files: Sequence[InputFile], lines: Sequence[TextLines]) -> Corpus:
    texts, lengths = list[str](), np.diff(corpus.text.offsets)
    missing = list[str]()
    for file, text in zip(files, lines, strict=True):
        translated = _lines_of(file)
        if not _fits(translated, text):
            raise _unequal(file, translated, text, lengths[len(texts) :][: len(text.spans)])
        owners = list(range(len(translated)))  # a `<range>` line belongs to the one above it
        for at, line in enumerate(translated):
            if line == VERSE_RANGE:
                owners[at], translated[at] = owners[max(at - 1, 0)], ""
        for span in text.spans:
            covered = dict.fromkeys(owners[at] for at in span)
            texts.append(" ".join(filter(None, (translated[at] for at in covered))))
            missing += [f"line {span.start + 1:,} of {_names([file])}"] * (not texts[-1])
    if len(missing) == len(texts):
        raise files[0].error(None, "it is empty at every line where the text has words.")
    note = f"The translation {_names(files)} is matched by line."
    if missing:
        warning = f"No translation for {len(missing):,} of the sentences, first at {missing[0]}."
        corpus = corpus.with_notes(warnings=[warning])
    return _with_translation(corpus, texts, note)


def _unequal(
    file: InputFile, translated: list[str], text: TextLines, lengths: np.ndarray
) -> ReadError:
    """The error for files of unequal length, at the line where they seem to go out of step."""
    sizes = np.zeros(text.count)
    sizes[[span.start for span in text.spans]] = lengths
    translated_sizes = np.array([len(line.split()) * (line != VERSE_RANGE) for line in translated])
    return file.error(
        _first_out_of_step(sizes, translated_sizes) + 1,
        f"it has {counted(len(translated), 'line')}, but {text.file} has {text.count:,} "
        f"{'lines' if text.by_line else 'sentences'}. Judging by their lengths, they go out "
        "of step about here. Each needs a line of translation, which may be empty.",
    )


def _first_out_of_step(first: np.ndarray, second: np.ndarray) -> int:
    """Where two files go out of step, given the length of each of their lines.

    Above that index the lines match best as counted from the top, and below it from the bottom.
    """
    shared = min(len(first), len(second))
    if not shared:
        return 0
    first, second = (np.log1p(10 * x / max(x.mean(), 1e-9)) for x in (first, second))
    from_top = np.abs(first[:shared] - second[:shared])
    from_below = np.abs(first[-shared:] - second[-shared:])
    costs = np.append(0, np.cumsum(from_top - from_below))  # of each index, less a constant
    return int(costs.argmin())
