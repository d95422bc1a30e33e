"""Patterns in CQL, against a naive matcher."""

import random
import re

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.analysis.concordance import concordance, context_order
from posmi_core.analysis.patterns import matching
from posmi_core.analysis.patterns.matching import find_matches, match_counts
from posmi_core.analysis.patterns.parsing import PatternError
from tests.glossed import TALES, glossed_corpus

WORDS, TAGS = ["a", "b", "ab", "B"], ["X", "Y"]
TOKENS = {  # each pattern of one token, and what it says of a word and its tag
    "[]": lambda word, tag: True,
    '"a"': lambda word, tag: word == "a",
    '"b"%c': lambda word, tag: word in "bB",
    '[word=".*b"]': lambda word, tag: word.endswith("b"),
    '[tag="X"]': lambda word, tag: tag == "X",
    '[tag!="X" & word="a|B"]': lambda word, tag: tag != "X" and word in "aB",
    '[word="b" | tag="Y" & !(word="a")]': lambda w, tag: w == "b" or (tag == "Y" and w != "a"),
}
PAIRS = [(word, tag) for word in WORDS for tag in TAGS]


def random_pattern(draw, depth=0):
    """A pattern, and the same as a regular expression over a digit for each token."""
    patterns, expressions = [], []
    for _ in range(draw.randint(1, 3 - depth)):
        if draw.random() < 0.1:
            pattern, expression = draw.choice([("<s>", "(?<=<)"), ("</s>", "(?=>)")])
        elif depth < 2 and draw.random() < 0.25:
            first, second = random_pattern(draw, depth + 1), random_pattern(draw, depth + 1)
            pattern, expression = (f"({a}|{b})" for a, b in zip(first, second, strict=True))
        else:
            pattern = draw.choice(list(TOKENS))
            digits = "".join(str(at) for at, pair in enumerate(PAIRS) if TOKENS[pattern](*pair))
            expression = f"[{digits}]"
        repeat = draw.choice(["", "", "", "?", "*", "+", "{2}", "{1,2}", "{2,}", "{,2}"])
        patterns.append(pattern + repeat)
        expressions.append(f"(?:{expression}){repeat}")
    return " ".join(patterns), "".join(expressions)


def naive_matches(sentences, expression):
    found, offset = [], 0
    for sentence in sentences:
        digits, size = f"<{''.join(map(str, sentence))}>", len(sentence)
        spans = [
            (start, stop)
            for start in range(size)
            for stop in range(start + 1, size + 1)
            if re.match(f"(?:.{{{start + 1}}}){expression}(?=.{{{size - stop + 1}}}$)", digits)
        ]
        for start, stop in spans:
            if not any(a <= start and stop <= b and (a, b) != (start, stop) for a, b in spans):
                found.append((offset + start, offset + stop))
        offset += size
    return found


@pytest.mark.slow
def test_random_patterns_match_as_a_naive_matcher_does():
    draw, matched = random.Random(0), 0
    for _ in range(150):
        sentences = [draw.choices(range(len(PAIRS)), k=draw.randint(1, 5)) for _ in range(4)]
        words, tags = ([[PAIRS[at][side] for at in one] for one in sentences] for side in (0, 1))
        pattern, expression = random_pattern(draw)
        matches = find_matches(posmi.corpus_from_sentences(words, tags), pattern)
        assert list(zip(*matches, strict=True)) == naive_matches(sentences, expression), pattern
        matched += len(matches.starts) > 0
    assert matched > 75


@pytest.mark.parametrize(
    ("pattern", "counts"),
    [
        (
            '[affix="=na"] [gloss="PST"] [tag="n"]',
            {"mesana tapiki kori": 1, "korina tapiki mesa": 1},
        ),
        ('[affix="ta" & gloss="go"]', {"tavanu": 1}),
        ('[morphemes="suli"]', {"sulina": 1}),
        ('[gold="v" & !affix=".+"] </s> within s', {"lomu": 1}),
        ("“sul.*”", {"sulina": 1}),
        ('"sul.*"%l', {}),
    ],
)
def test_affixes_and_glosses(pattern, counts):
    corpus = glossed_corpus(*TALES)
    assert dict(match_counts(corpus.text, find_matches(corpus, pattern)).to_numpy()) == counts


def test_a_tag_with_a_dollar_sign_is_found_as_it_is_typed():
    corpus = posmi.corpus_from_sentences([["his", "he"]], [["PRP$", "NN"]])
    assert find_matches(corpus, '[tag="PRP$"]').starts.tolist() == [0]


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ('[tag="X"', "", "closing ]"),
        ("[tag=", "X]", "double quotes"),
        ("[word=", '"a]', "never closed"),
        ("[", 'lemma="a"]', "one of word, tag"),
        ('[word="', '*ing"]', "no regular expression"),
        ("", "dog", 'such as "the"'),
        ("", "", "pattern ends"),
        ('"a"', "{3,1}", "smaller number"),
        ('"a"{', "999}", "up to 100"),
        ('"a"', ")", "nothing was opened"),
        ('"a"', "%x", "flags"),
        ("(" * 20, "(", "too many brackets"),
        ('"', '(a{999}){999}"', "too often"),
        ('"a" [', 'gloss="PST"]', "no glosses"),
        ("[", 'affix="-s"]', "not cut into morphemes"),
    ],
)
def test_a_mistake_is_pointed_at(before, after, cause):
    with pytest.raises(PatternError, match=re.escape(cause)) as caught:
        find_matches(posmi.corpus_from_sentences([["a"]], [["X"]]), before + after)
    assert str(caught.value).endswith(f"\n{before}{after}\n{' ' * len(before)}^")


@pytest.mark.parametrize("pattern", ['"(a|aa)+(a|aa)+\\1b"', '(([] [])* "a.*")* "b"'])
def test_a_runaway_pattern_is_stopped(pattern, monkeypatch):
    monkeypatch.setattr(matching, "SECONDS", 0.05)
    corpus = posmi.corpus_from_sentences([["a" * 80 + "bc"] * 20_000 + ["b"]])
    with pytest.raises(posmi.PosmiError, match="took too long"):
        find_matches(corpus, pattern)


def test_matches_sort_outwards_from_their_edges():
    corpus = posmi.corpus_from_sentences([s.split() for s in ("b z x y B", "a Z x y a b", "x y a")])
    starts, stops = find_matches(corpus, '"x" "y"')
    assert context_order(corpus.text, starts, stops, "left").tolist() == [2, 1, 0]
    assert context_order(corpus.text, starts[::-1], stops[::-1], "right").tolist() == [0, 1, 2]
    line = concordance(corpus, starts[1:2], stops=np.array(stops[1:2]), width=1)
    assert line.to_numpy().tolist() == [[2, "… Z", "x y", "a …"]]
