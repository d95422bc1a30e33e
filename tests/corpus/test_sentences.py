import io

import numpy as np
import pandas as pd
import pytest

from posmi_core.corpus.sentences import corpus_from_sentences
from posmi_core.support.errors import PosmiError

WORDS, TAGS = [["The", "dog", "."], ["It", "ran", "."]], [["D", "N", ""], ["P", "V", "X"]]
LINES, FLAT = ["The dog.", "It ran."], [word for words in WORDS for word in words]
GOLD = ["D", "N", None, "P", "V", "X"]


def rows(corpus):
    return [list(part) for part in zip(*corpus.sentences(), strict=True)]


@pytest.mark.parametrize(
    "given",
    [
        LINES,
        iter(WORDS),
        pd.Series(LINES, [5, 2]),
        pd.Series([LINES[0], None, LINES[1]]),
        pd.Series(["The dog .", "It ran ."]),
        pd.Series(map(np.array, WORDS)),
        pd.DataFrame({"anything": LINES}),
        pd.DataFrame({"id": [1, 2], "Text": LINES, "label": ["good", "bad"]}),
        pd.DataFrame({"Sentence": LINES, "genre": ["a", "b"]}),
        pd.DataFrame({"tokens": WORDS, "text": ["no", "no"]}),
        pd.DataFrame({"word": FLAT}),
        pd.DataFrame({"sent_id": [*"aaabbb"], "text": FLAT}),
    ],
)
def test_sentences_in_any_usual_shape_give_the_same_text(given):
    corpus = corpus_from_sentences(given)
    assert rows(corpus)[0] == WORDS and corpus.gold is None


@pytest.mark.parametrize(
    "given",
    [
        (WORDS, [["D", "N", "_"], TAGS[1]]),
        (pd.Series(WORDS), pd.Series([["D", "N", None], TAGS[1]])),
        (pd.DataFrame({"Tokens": WORDS, "pos_tags": TAGS}),),
        (pd.DataFrame({"sentence": ["The dog .", "It ran ."], "tags": ["D N _", "P V X"]}),),
        (
            pd.DataFrame(
                {"POS": GOLD, "Word": FLAT, "Sentence #": ["S1", None, None, "S2", "", ""]}
            ),
        ),
        (pd.DataFrame({"form": FLAT, "upos": GOLD}, pd.Index([7, 7, 7, 3, 3, 3], name="sent_id")),),
        (pd.DataFrame({"word": [*WORDS[0], None, *WORDS[1]], "tag": [*TAGS[0], None, *TAGS[1]]}),),
    ],
)
def test_tags_come_with_them(given):
    assert rows(corpus_from_sentences(*given)) == [WORDS, TAGS]


def test_numbers_are_tags_too():
    table = pd.DataFrame({"word": ["a", "b", "c"], "tag": [1, None, 2]})
    assert rows(corpus_from_sentences(table))[1] == [["1", "", "2"]]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ((pd.DataFrame({"Sana": [*"ab"], "Ord": [*"cd"]}),), "(?s)which column.*Sana.*Ord"),
        ((pd.Series(FLAT),), "look like words"),
        (("The dog.",), "for each sentence"),
        ((pd.Series([1.5]),), "Sentence 1 is “1.5”"),
        (([{"word": "a"}],), "not a list or a string"),
        (([[("a", "D")]],), "not a string"),
        ((pd.read_csv(io.StringIO("word,tag\na,D\nnull,N")),), "keep_default_na"),
        ((WORDS, [["D", "N"], ["P", "V", "X", "X"]]), "Sentence 1 has 3 words and 2 tags"),
        ((WORDS, TAGS[:1]), "2 sentences, but tags for 1"),
    ],
)
def test_what_is_unclear_is_refused(given, message):
    with pytest.raises(PosmiError, match=message):
        corpus_from_sentences(*given)


@pytest.mark.parametrize(
    ("columns", "tags"),
    [
        ({"tokens": [["ye", "vyan"]], "gloss": [["3PL", None]], "English": ["They go."]}, None),
        ({"text": ["ye vyan"], "gloss": ["3PL _"], "English": ["They go."]}, [["P", "V"]]),
        ({"word": ["ye", "vyan"], "gloss": ["3PL", ""], "English": ["They go.", ""]}, ["P V"]),
    ],
)
def test_a_dataframe_keeps_its_layers_beside_lists_of_words_or_tags(columns, tags):
    (sentence,) = corpus_from_sentences(pd.DataFrame(columns), tags).annotated()
    assert (sentence.translations, sentence.glosses) == ({"en": "They go."}, ["3PL", ""])
    assert sentence.tags == (["P", "V"] if tags else ["", ""])
