"""spaCy's tokenizer, set to split words as posmi does."""

import re
import sys
import unicodedata
from functools import cache
from itertools import groupby
from operator import itemgetter

from spacy.language import Language
from spacy.tokenizer import Tokenizer

from posmi_core.corpus.invisible import ZERO_WIDTH_SPACE
from posmi_core.corpus.segmenting import scripts, segmenter_for
from posmi_core.corpus.segmenting.abbreviations import KNOWN
from posmi_core.corpus.splitting import Splitting
from posmi_core.corpus.text import Text

ADDRESS = re.compile(r"(?i)(?:[a-z]{2,12}://|www\.|mailto:)\S*[\w/]$|\w[\w.+%'-]*@[\w.-]*\w$")
INITIALS = re.compile(r"(?:[^\W\d_]\.){2,}$")
BETWEEN_LETTERS, BETWEEN_DIGITS, IN_A_WORD = ".:·", ".,;", "'’-‐‑־"
LEAST_COUNT = 3  # of a word that posmi would cut, for it to stay whole


@cache
def _marks() -> str:
    """Punctuation and symbols, as a class for `re`, which is what spaCy stores."""
    codes = range(sys.maxunicode + 1)
    parts = []
    for is_mark, run in groupby(codes, lambda code: unicodedata.category(chr(code))[0] in "PS"):
        if is_mark:
            span = list(run)
            parts.append(f"{re.escape(chr(span[0]))}-{re.escape(chr(span[-1]))}")
    return f"[{''.join(parts)}]"


def _unspaced_words(text: Text) -> list[str]:
    """Patterns for the longest of the text's words at a place, by its first letter."""
    runs = sorted(filter(scripts.RUN.fullmatch, text.words), key=lambda word: (word[0], -len(word)))
    return [
        f"{first}(?:{'|'.join(word[1:] for word in words)})"
        for first, words in groupby(runs, itemgetter(0))
    ]


def tokenizer_like(nlp: Language, splitting: Splitting, text: Text) -> Tokenizer:
    mark = f"(?![{re.escape('_' + splitting.word_characters)}]){_marks()}"
    letter, whole = rf"(?:(?!{_marks()})\D)", rf"(?:(?!{_marks()}).)"
    inside = [
        f"(?<={letter})[{BETWEEN_LETTERS}]{letter}",
        rf"(?<=\d)[{BETWEEN_DIGITS}]\d",
        f"(?<={whole})[{re.escape(IN_A_WORD)}]{whole}",
    ]
    version = splitting.version
    repeated = r"\.{2,}" + "|<<|>>(?!>)" * version.knows_typed_marks
    apart = [repeated, f"(?={mark})(?!{'|'.join(inside)}).", ZERO_WIDTH_SPACE]
    apart += _unspaced_words(text) if splitting.unspaced else []
    tokenizer = Tokenizer(
        nlp.vocab,
        prefix_search=re.compile(rf"^(?:{repeated}|{mark})").search,
        suffix_search=re.compile(rf"(?:{repeated}|{mark})$").search,
        infix_finditer=re.compile("|".join(apart)).finditer,
        token_match=INITIALS.match if version.knows_scripts else None,
        url_match=ADDRESS.match if version.knows_scripts else None,
    )
    split = segmenter_for([], splitting).words
    dotted = [f"{word}." for word in sorted({*KNOWN, *(splitting.abbreviations or ())})]
    counts = dict.fromkeys(dotted, 0) | dict(zip(text.words, text.counts.tolist(), strict=True))
    cut = (w for w in counts if not w.isalnum() and len(w.split()) == 1 and len(tokenizer(w)) > 1)
    kept = [word for word in cut if counts[word] >= LEAST_COUNT or split(word) == [word]]
    tokenizer.rules = {word: [{"ORTH": word}] for word in kept}
    return tokenizer
