import pytest
from hypothesis import given
from hypothesis import strategies as st

from posmi_core.corpus.sentences import corpus_from_sentences
from posmi_core.methods.consensus.punctuation import split_off_punctuation
from posmi_core.spelling.alternations import Families
from posmi_core.spelling.case import as_forms, keeping_case, usual_forms
from posmi_core.spelling.features import affixes, shape


def text_of(*sentences):
    return corpus_from_sentences([sentence.split() for sentence in sentences]).text


def test_an_opening_capital_is_folded_unless_it_is_the_words_own():
    text = text_of('" The dog saw Ada', "Ada saw the The", "Once more", "- -", "The end")
    forms = as_forms(text, keeping_case(text))
    spelled = [" ".join(forms.spell(*span)) for span in forms.spans()]
    assert spelled == ['" the dog saw Ada', "Ada saw the The", "once more", "- -", "the end"]
    assert list(forms.counts) == sorted(forms.counts, reverse=True)
    usual = dict(zip(text.words, (forms.words[i] for i in usual_forms(text, forms)), strict=True))
    assert {word: form for word, form in usual.items() if word != form} == {
        "The": "the",
        "Once": "once",
    }


@pytest.mark.parametrize(
    ("forms", "clusters", "marks", "mark_clusters"),
    [
        (". a , b $ …", 12, [0, 2, 5], 1),
        (". a , b $ …", 45, [0, 2, 5], 3),
        (". a , b", 2, [], 0),
        ("a b c", 12, [], 0),
        (". , !", 3, [], 0),
    ],
)
def test_punctuation_gets_a_tenth_of_the_clusters(forms, clusters, marks, mark_clusters):
    split = split_off_punctuation(forms.split(), clusters, True)
    assert (split.punctuation.tolist(), split.punctuation_clusters) == (marks, mark_clusters)


def test_shapes_and_affixes():
    assert shape("McCoy-7") == "shape Lu Ll Lu Ll"
    assert shape("食べる") == "shape CJK HIRAGANA"
    assert [shape(w) for w in ("A", "Ab", "AB")] == ["shape Lu", "shape Lu Ll", "shape Lu"]
    assert shape("3.14") == "shape N P N"
    assert affixes("Cats", 4, 2) == ["-s", "-ts", "-ats", "+c", "+ca"]


def test_words_that_alternate_alike_share_a_feature():
    words = "walks walked lifts lifted jumps tables".split()
    families = Families(words)
    assert sorted(families.kept) == [(0, "ed", "s"), (0, "s", "ed")]
    walks, lifts, tables, walked = (
        families.alternations(["walks", "Lifts", "tables", "walked"]).toarray().tolist()
    )
    assert walks == lifts == [own == "s" for _, own, _ in families.kept] and not any(tables)
    assert Families(words, families.kept).alternations(["jumped"]).toarray().tolist() == [walked]


@pytest.mark.slow
@given(
    st.lists(st.text("ab", min_size=1, max_size=6), min_size=1, max_size=30),
    st.text("abc", min_size=1, max_size=6),
)
def test_alternations_are_those_of_their_definition(words, new):
    families = Families(words)

    def has(word, side, own, other):
        spelled, known = (word[::-1], [w[::-1] for w in words]) if side else (word, words)
        stem = spelled.removesuffix(own)
        return spelled.endswith(own) and len(stem) >= 3 and stem + other in known

    expected = [[has(word, *one) for one in families.kept] for word in (*words, new)]
    assert families.alternations([*words, new]).toarray().tolist() == expected
