import pytest
from hypothesis import given
from hypothesis import strategies as st

import posmi_core as posmi
from posmi_core.corpus.advice import advice
from posmi_core.corpus.segmenting import segmenter_for, sentences
from posmi_core.corpus.segmenting.words import WordSplitter
from posmi_core.corpus.splitting import VERSIONS, Splitting
from tests.helpers import as_tsv, read


def split(text, format="text", **options):
    text = read(text, format=format, **options).text
    return " / ".join("|".join(text.spell(*span)) for span in text.spans())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "He said “no.” It’s a well-known\n3-D film!",
            "He|said|“|no|.|” / It’s|a|well-known|3-D|film|!",
        ),
        ("Pay 3,000.50, e.g. now... or - not", "Pay|3,000.50|,|e.g.|now|...|or|-|not"),
        ("A title\n\n* * *\n\n...! So", "A|title / *|*|* / ...|!|So"),
        ("किताबें यहाँ हैं। वह गया।", "किताबें|यहाँ|हैं|। / वह|गया|।"),
        ("أين الكِتَاب؟ هنا، نعم.", "أين|الكِتَاب|؟ / هنا|،|نعم|."),
        ("می\u200cروم بیت\u00a0دو \u200b", "می\u200cروم|بیت|دو"),
        ("ọ̀rọ̀ ŋa'a 👩‍💻 =1+1", "ọ̀rọ̀|ŋa'a|👩‍💻|=|1|+|1"),
        ("我们 喜欢 学习。他们 不 喜欢。", "我们|喜欢|学习|。 / 他们|不|喜欢|。"),
    ],
)
def test_sentences_and_words_follow_unicodes_rules(text, expected):
    assert split(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mira' tolu ke'sa nabu'. 'Ala lo.", "Mira'|tolu|ke'sa|nabu'|. / 'Ala|lo|."),
        ("Mira’ ke, “Tolu’ nabu’.”", "Mira’|ke|,|“|Tolu’|nabu’|.|”"),
        ("Ana ke, ‘Mira’ tolu’ lo nabu’.’", "Ana|ke|,|‘|Mira’|tolu’|lo|nabu’|.|’"),
        ("So 'ala tolu' lo 'ala tolu' ke.", "So|'ala|tolu'|lo|'ala|tolu'|ke|."),
        ("He said 'no' to ‘the end’.", "He|said|'|no|'|to|‘|the|end|’|."),
        ("The dogs' bone, 'Go.'", "The|dogs|'|bone|,|'|Go|.|'"),
        ("Ke, <<Tolu, <Lo.>>> Ana <<Lo!>> ke.", "Ke|,|<<|Tolu|,|<|Lo|.|>|>> / Ana|<<|Lo|!|>>|ke|."),
        ("<< Tolu lo. >> Ana ke.", "<<|Tolu|lo|.|>> / Ana|ke|."),
    ],
)
def test_glottal_stops_and_typed_quotes(text, expected):
    assert split(text) == expected


def test_new_text_is_split_as_its_model_was():
    glottal, plain = read("Mira' tolu nabu'.").splitting, read("Mira tolu.").splitting
    assert split("He said 'no'.", like=glottal) == "He|said|'no'|."
    assert split("Mira' lo.", like=plain) == "Mira|'|lo|."
    assert split("Mira' <<lo.>> Ke", like=Splitting(rules=2)) == "Mira|'|<|<|lo|. / >|>|Ke"


PIECES = ["No", "Mr", "A", "I", "ab", "é", "5", "e.g", "a.org", "\u0301", "\u200d", "σ", "字", "\t"]


@given(
    st.lists(st.sampled_from([*PIECES, *"   ...,:?'-<>@/\"()"]), max_size=14),
    st.text("'.:(", max_size=1),
)
def test_splitting_chunk_by_chunk_gives_the_words_of_the_whole_sentence(pieces, letters):
    words = WordSplitter(Splitting(word_characters=letters, abbreviations=("ab",)))
    assert words("".join(pieces)) == words._split("".join(pieces))


def test_the_options():
    text = "ma' !kung. Next,\nline"
    assert split(text) == "ma'|! / kung|. / Next|,|line"
    assert split(text, "lines", word_characters="' !") == "ma'|!kung|.|Next|, / line"
    assert split(text, "tokenised") == "ma'|!kung.|Next, / line"
    assert split("'na a^b]", word_characters="^]'") == "'na|a^b]"


@given(st.text("aB3 .!'-\n字ा“”@:/་።፡", max_size=60), st.sampled_from(list(VERSIONS)))
def test_no_character_is_lost(text, rules):
    lines = text.split("\n")
    segmenter = segmenter_for(lines, Splitting(rules=rules))
    words = [word for sentence in segmenter.sentences(lines) for word in segmenter.words(sentence)]
    between_words = dict.fromkeys(map(ord, " \n་፡"))
    assert "".join(words).translate(between_words) == text.translate(between_words) and all(words)


def test_a_text_without_empty_lines_is_split_as_it_is_read(monkeypatch):
    text = "One sentence. Another that\ngoes on for a while. And\n" * 20
    whole = split(text)
    monkeypatch.setattr(sentences, "LONG_PARAGRAPH", 50)
    assert split(text) == whole and whole.count("/") == 40


@pytest.mark.parametrize(
    ("text", "unspaced"),
    [
        ("我们喜欢学习语言。他们不喜欢学习。", True),
        ("ภาษาไทยเขียนติดกัน โดยไม่มีช่องว่าง\nระหว่างคำในประโยค และอื่นๆอีกมากมาย มาก", True),
        ("我们 喜欢 学习 语言 。", False),
        ("Plain words.", False),
    ],
)
def test_a_text_gets_warnings(text, unspaced):
    *others, small = advice(read(text))
    assert (
        "too small" in small
        and ["without spaces" in other for other in others] == [True] * unspaced
    )
    assert advice(read("Some words here. " * 3_000)) == []


def test_added_text_trains_and_only_tagged_tokens_score(corpus):
    joined = posmi.join_corpora(corpus, read("Quite new words."))
    assert as_tsv(joined) == as_tsv(corpus) + "Quite\t_\nnew\t_\nwords\t_\n.\t_\n\n"
    run = posmi.train(joined, "brown")
    assert "Quite" in run.corpus.text.index and posmi.evaluate(run) == posmi.evaluate(run, corpus)


@pytest.mark.parametrize(
    "text", ["Then I went.", "Yes, I, too, went.", "So I sat down.\nAnd I got up."]
)
def test_a_little_prose_with_a_capital_word_is_not_taken_for_a_table(text):
    assert read(text).gold is None and as_tsv(read(text)) == as_tsv(read(text, format="text"))


@pytest.mark.parametrize(
    "text",
    [
        "This text has one sentence",
        "Each word has a tag.\nSo it does for me.",
        "A word, " + "and so on, " * 9 + "has a tag now\n" + "It goes on, " * 11,
    ],
)
def test_prose_that_speaks_of_words_and_tags_is_not_a_header(text):
    assert read(text).gold is None and read(text).text.spell(0, 1) == text.split()[:1]


@pytest.mark.parametrize(("tags", "warned"), [(100, False), (101, True)])
def test_very_many_tags_get_a_warning(tags, warned):
    corpus = read("".join(f"w{n}\tT{n}\n" for n in range(tags)))
    assert any("as many clusters" in warning for warning in advice(corpus)) == warned
