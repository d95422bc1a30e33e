"""Whether a text writes a sound, such as a glottal stop, with an apostrophe at a word's edge.

Prose and transcripts are judged apart. Prose quotes often, so a mark there must prove to be a
letter. A transcript hardly ever quotes, and the test for prose misses its glottal stops when they
are few: it does so in the 761 examples of the Daakaka dictionary.
"""

from collections import Counter

import regex

from posmi_core.corpus.segmenting.scripts import UNSPACED

APOSTROPHES = "'’‘"
LONGEST_QUOTATION = 400  # characters
RAREST = 1 / 2_000  # of the words

_LETTER = rf"[\p{{L}}\p{{M}}--{UNSPACED}]"
_AT_AN_EDGE = regex.compile(
    rf"""(?V1x) ['’‘`‚] (?<!['’‘`].) (?!['’‘`]) (?:
        (?<!\w.) (?=(?P<opened>{_LETTER}++))
      | (?<=(?P<closed>{_LETTER}{{1,40}}).) (?!\w)
      | (?<=[^\w\s].) (?!\w)
    )"""
)
_TOUCHING_A_WORD = regex.compile(r"(?<!\w)(['’])\w|\w(['’])(?!\w)")
_QUOTATION = regex.compile(r"(?<!\w)['`‘’]\w.{0,400}?[^\w\s]['’](?!\w)|[`‘]")


def apostrophes_in_prose(sample: str) -> str:
    """The apostrophes that belong to the words which they touch more often than they quote them.

    A mark quotes if it pairs with another, unless its word recurs and never stands without it.
    """
    paired, unpaired = list[regex.Match[str]](), list[regex.Match[str]]()
    opening = None
    for mark in _AT_AN_EDGE.finditer(sample):
        if mark["opened"]:
            unpaired += [opening] if opening else []
            opening = mark
        elif opening and (not mark["closed"] or mark.start() - opening.end() < LONGEST_QUOTATION):
            paired += [opening, mark] if mark["closed"] else [opening]
            opening = None
        elif mark["closed"] and mark["closed"][-1] not in "sS":  # as in the English `dogs'`
            unpaired.append(mark)
    unpaired += [opening] if opening else []
    least = RAREST * sample.count(" ")
    if len(paired) + len(unpaired) <= least:
        return ""

    words = Counter(regex.findall(f"(?V1){_LETTER}+", sample.lower()))
    marked = Counter(map(_marked_word, paired + unpaired))

    def is_spelled_so(mark: regex.Match[str]) -> bool:
        word, side = _marked_word(mark)
        return marked[word, side] >= max(2, words[word])

    letters, quotes = Counter[str](), Counter[str]()
    for mark in paired:
        (letters if is_spelled_so(mark) else quotes)[mark[0]] += 1
    for mark in unpaired:  # a long quotation is opened again, with a capital, in each paragraph
        letters[mark[0]] += is_spelled_so(mark) or not (mark["opened"] or "").istitle()
    return "".join(c for c in APOSTROPHES if letters[c] > max(quotes[c], least))


def _marked_word(mark: regex.Match[str]) -> tuple[str, bool]:
    """The word that a mark touches, in lower case, and whether the mark stands before it."""
    return (mark["opened"] or mark["closed"]).lower(), bool(mark["opened"])


def apostrophes_in_transcript(sample: str) -> str:
    """The apostrophes at the edges of words, unless most of their lines hold a quotation."""
    lines = [line for line in sample.split("\n") if _TOUCHING_A_WORD.search(line)]
    unquoted = [line for line in lines if not _QUOTATION.search(line[:2_000])]
    if 2 * len(unquoted) <= len(lines):
        return ""
    return "".join(sorted({a or b for line in unquoted for a, b in _TOUCHING_A_WORD.findall(line)}))
