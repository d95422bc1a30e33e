"""Full stops that belong to a word, and how a text uses capitals.

The library sentencex was measured in place of these rules, on paragraphs of seven treebanks. Its
sentences had a mean F1 of 90.3, or 91.0 when it was told the language, against 92.4 here. It also
gives no words, so it could not keep `Mr.` whole.
"""

import re
from collections import Counter
from collections.abc import Collection
from functools import cache, cached_property

import regex

LEADING = frozenset(
    """Mr Mrs Ms Messrs Dr Drs Prof St Mt Rev Capt Lt Sgt Mme Mlle Mgr Sr Sra Srta Dra Hr Dhr Mevr
    Sig Dott Gen Gov Rep Col Pres Fr MR MRS DR mr mrs dr vs cf e.g i.e z.B bzw κ ул
    डॉ प्रो""".split()
)
"""Titles and the like, which no sentence ends in."""

KNOWN = LEADING | frozenset("etc Jr Inc Ltd Corp Ph.D usw".split())
BEFORE_NUMBERS = frozenset("No Nr Fig Vol Ch Art Jan Feb Aug Sept Oct Nov Dec pp vol ca".split())
LEAST_COUNT, LONGEST = 3, 5

DOTTED = regex.compile(r"\.(?<=(?<![\w.'’\-])((?:\w{1,6}\.){0,5}\w{1,6})\.)(?![\w.])")
"""A full stop after a short word, which is its first group."""

_INITIALS = regex.compile(r"(?:\p{L}\p{M}*\.)+\p{L}\p{M}*")
_INITIAL = regex.compile(r"(?!I$)\p{Lu}\p{M}*")
_NEXT = regex.compile(r"""\s*+[\p{Pi}\p{Ps}"']?(\w*)""")
_STOP = regex.compile(r"""[\p{Sentence_Terminal}\p{Pi}\p{Pf}\p{Ps}:"'\n]""")
_SENTENCE_GAP = regex.compile(r"[.!?\n](?:(?<=\n)\s*\n|(?<=(\w{1,7}+)(?<!\.\w+)[.!?])\s)")
"""An empty line, or a stop after a word, whose end is its first group."""
_WORD = re.compile(r"(\W*)(\w+)")


def is_abbreviation(stop: regex.Match[str], learned: Collection[str]) -> bool:
    """Whether a full stop that `DOTTED` found is a part of its word."""
    if (word := stop[1]) in BEFORE_NUMBERS and word_after(stop.string, stop.end())[:1].isdigit():
        return True
    return word in KNOWN or word in learned or ("." in word and bool(_INITIALS.fullmatch(word)))


def is_initial(word: str) -> bool:
    return not (word.isalpha() and len(word) > 1) and _INITIAL.fullmatch(word) is not None


def word_after(text: str, position: int) -> str:
    found = _NEXT.match(text, position)
    return found[1] if found else ""


class CapitalsAndStops:
    """What a sample of a text shows of its capitals and its full stops."""

    def __init__(self, sample: str) -> None:
        self._sample = sample

    @cached_property
    def capitalised(self) -> bool:
        """Whether at least half of the sentences begin with a capital."""
        sample = self._sample
        firsts = [word_after(sample, 0)[:1]] + [
            word_after(sample, start.end())[:1]
            for start in _SENTENCE_GAP.finditer(sample)
            if not (start[1] and (start[1] in KNOWN or is_initial(start[1])))
        ]
        return sum(map(str.isupper, firsts)) >= sum(map(str.islower, firsts))

    @cached_property
    def _counts(self) -> tuple[Counter[str], Counter[str]]:
        """How often each word stands inside a sentence, and where one seems to begin."""
        inner, first, last = list[str](), list[str](), "\n"
        has_stop = cache(lambda gap: _STOP.search(gap) is not None)
        for gap, word in _WORD.findall("\n\n" + self._sample):
            if gap == " " or not has_stop(gap):
                inner.append(word)
            elif "." not in gap or len(last) > (3 if last.islower() else LONGEST):
                first.append(word)
            last = word
        return Counter(inner), Counter(first)

    def is_name(self, word: str) -> bool:
        inner, _ = self._counts
        return inner[word] > inner[word.lower()]

    def begins_sentences(self, word: str) -> bool:
        """Whether a word's capital is a sign that it begins one."""
        inner, first = self._counts
        usual = inner[word.lower()] + first[word] > 2 * inner[word]
        return word[:1].isupper() and len(word) > 1 and usual

    def abbreviations(self) -> tuple[str, ...]:
        """Short words that nearly always have a full stop, after which the sentence goes on.

        A word that always ends a sentence, as some do where the verb comes last, is followed by
        words that are otherwise written small. Without capitals the two cannot be told apart.
        """
        if not self.capitalised:
            return ()
        sample, dotted, going_on = self._sample, Counter[str](), Counter[str]()
        for stop in DOTTED.finditer(sample):
            word = stop[1]
            if len(word) <= LONGEST and word.isalpha() and word != word.upper():
                after = word_after(sample, stop.end())
                dotted[word] += 1
                going_on[word] += (
                    sample.startswith((",", ";"), stop.end())
                    or after[:1].islower()
                    or after[:1].isdigit()
                    or (after[:1].isupper() and word.istitle() and not self.begins_sentences(after))
                )
        likely = [
            word
            for word, count in going_on.items()
            if count >= max(LEAST_COUNT, 0.8 * dotted[word]) and word not in KNOWN
        ]
        totals = Counter(re.findall(r"\w+", sample) if likely else ())
        return tuple(sorted(word for word in likely if dotted[word] >= 0.9 * totals[word]))

    def ends_sentence(self, word: str, after: str) -> bool:
        """Whether the full stop of an abbreviation or an initial also ends its sentence."""
        if word in LEADING or not after[:1].isupper():
            return False
        return self.begins_sentences(after) if word[0].isupper() else not self.is_name(after)
