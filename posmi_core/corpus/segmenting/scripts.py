"""What particular scripts need: their own marks, and words where they write no spaces."""

import regex

NO_SPACES = "The text seems to be written without spaces."

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}ー]"
TSHEG = "་༌"  # which ends a Tibetan syllable
TIBETAN = rf"[\u0f40-\u0fbc{TSHEG}]"
ETHIOPIC = r"[\u1200-\u135f\u1369-\u139f\u2d80-\u2dde\uab01-\uab2e]"
CLOSERS = r"""[\p{Pe}\p{Pi}\p{Pf}"']"""

ETHIOPIC_STOP = rf"፡ ?፡|(?<={ETHIOPIC}{CLOSERS}? ?)::"  # as it is typed without ።
WORDSPACE = regex.compile(rf"(?<!፡ ?)፡(?! ?፡|-)|(?<={ETHIOPIC}):(?={ETHIOPIC})")

GREEK_WHOLES = regex.compile(
    r"(?i)(?<![\w'‘])(?:[\p{Greek}\p{M}]{0,12}(?-i:[βγδθκλμπρστφχΓΔΘΚΜΣΤ])['’᾽᾿](?!\w)|[όὅ],τι\b)"
)
"""A word whose last vowel is elided, as no other ends in these letters; and `ό,τι`."""

SCRIPT_STOPS = regex.compile(
    "|".join(
        [
            ETHIOPIC_STOP,
            "[།༎༏༐༑༒༔׃។៕๚๛\u037e]",
            rf":(?<=\p{{Armenian}}{CLOSERS}? ?:)(?!\d)",  # as ։ is typed
            rf";(?<=(?:\p{{Greek}}\p{{M}}*){{2}}{CLOSERS}? ?;)",  # the question mark
            r"\|(?<=[\u0900-\u0a7f\u0b00-\u0b7f] ?\|)",  # as the danda is typed
        ]
    )
)
"""Ends of sentences that Unicode's rules do not know."""

STOP_APART = regex.compile(rf" (?:{ETHIOPIC_STOP}|[።፧།༎។៕။।॥։。！？۔]) +\w")
"""One that scribes, or a segmenter, set between spaces within a paragraph."""

NO_STOPS = regex.compile(r"၊|[.․](?<=\p{Armenian}.)(?= \p{Ll})")
"""The Burmese comma and the Armenian semicolon, which they take for ends."""

UNWRITTEN_SHAD = regex.compile(r"(?<=[ཀག]\p{M}?) (?=[\u0f40-\u0f6c])")
"""After these letters, a space alone ends a sentence of unspaced Tibetan."""

RUN = regex.compile(rf"(?:{UNSPACED}\p{{M}}*+)++")
_RUNS = regex.compile(rf"({UNSPACED}++|{TIBETAN}++)([ \u3000\u200b]+(?=\w))?")
_IDEOGRAPHIC = regex.compile(r"[\p{Han}\p{Hiragana}]")
LONGEST_WORD, LONGEST_SPELLED_WORD = 6, 14  # in ideographs, and in letters and marks


def has_long_runs(sample: str) -> bool:
    """Whether most of what is in scripts without spaces is in runs too long to be words."""
    runs = [run for run, _ in _RUNS.findall(sample)]
    long = (
        run
        for run in runs
        if len(run) > (LONGEST_WORD if _IDEOGRAPHIC.search(run) else LONGEST_SPELLED_WORD)
    )
    return 2 * sum(map(len, long)) > sum(map(len, runs))


def mostly_unspaced_script(sample: str) -> bool:
    return 4 * sum(len(run) for run, _ in _RUNS.findall(sample)) > len(sample)


def lacks_spaces(sample: str) -> bool:
    """Whether it has a script that needs no spaces, and nobody has put them between the words."""
    gaps = [bool(gap) for _, gap in _RUNS.findall(sample)]
    return has_long_runs(sample) or (5 * sum(gaps) < len(gaps) and mostly_unspaced_script(sample))


def opening_of(sample: str) -> str:
    """The start of each of a text's first lines, by which its spacing is judged."""
    return "\n".join(line[:1_000].strip() for line in sample.split("\n", 200)[:200])


def with_spaces(text: str) -> str:
    """Put spaces between the words that ICU's dictionaries find, and Tibetan syllables."""
    from icu4py.breakers import WordBreaker

    spaced = RUN.sub(lambda run: f" {' '.join(WordBreaker(run[0], 'und'))} ", text)
    return spaced.replace(TSHEG[0], " ").replace(TSHEG[1], " ")
