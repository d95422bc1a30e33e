"""Glosses, morphemes and translations in FLEx, Toolbox and ELAN."""

import pytest

import posmi_core as posmi
from posmi_core.corpus.formats.interlinear import by_order
from posmi_core.corpus.formats.writers import write_corpus
from posmi_core.corpus.splitting import Splitting
from posmi_core.support.errors import PosmiError
from tests.field_files import elan_of
from tests.helpers import read, shared

TOOLBOX = r"""\ref 1
\tx yem vyanén, wakü.
\mb ye =m vyan -én wakü
\ge 3PL REAL go -PST good
\ps pro mod v -sfx adj
\ft They went, well.
\ftf Ils sont partis.

\ref 2
\tx kuli swa
\nt Not glossed.
"""

FLEX = """<document><interlinear-text><paragraphs><paragraph><phrases>
<phrase><words>
<word><item type="txt" lang="x">yem</item><morphemes>
<morph type="stem"><item type="txt" lang="x">ye</item><item type="gls" lang="en">3PL</item></morph>
<morph type="enclitic"><item type="txt" lang="x">m</item><item type="gls" lang="en">REAL</item>
<item type="msa" lang="en">mod</item></morph></morphemes></word>
<word><item type="txt" lang="x">vyanén</item><morphemes>
<morph><item type="txt" lang="x">vyan</item><item type="gls" lang="en">go</item></morph>
<morph><item type="txt" lang="x">-én</item><item type="gls" lang="en">PST</item></morph>
</morphemes><item type="gls" lang="en">went</item></word>
<word><item type="punct" lang="x">,</item></word>
<word><item type="txt" lang="x">wakü</item><morphemes><morph><item type="txt" lang="x">wakü</item>
</morph></morphemes><item type="gls" lang="en">good</item></word>
<word><item type="punct" lang="x">.</item></word>
</words><item type="gls" lang="en">They went, well.</item>
<item type="gls" lang="fr">Ils sont partis.</item></phrase>
<phrase><item type="txt" lang="x">kuli swa</item></phrase>
</phrases></paragraph></paragraphs></interlinear-text></document>"""

ELAN_EXPORT = """tx@A\t00:00:01.000\t00:00:02.000\tyem vyanén, wakü.
tx@A\t00:00:03.000\t00:00:04.000\tkuli swa
mb@A\t00:00:01.000\t00:00:02.000\tye=m vyan-én wakü
ge@A\t00:00:01.000\t00:00:02.000\t3PL=REAL go-PST good
ft@A\t00:00:01.000\t00:00:02.000\tThey went, well.
ft_fr@A\t00:00:01.000\t00:00:02.000\tIls sont partis.
"""


def elan_file(tmp_path, by_word):
    tiers = [
        ("tx", None, ["yem vyanén, wakü.", "kuli swa"]),
        ("ft", "tx", ["They went, well."]),
        ("French", "tx", ["Ils sont partis."]),
    ]
    if by_word:
        tiers += [
            ("word", "tx", [["yem", "vyanén", "wakü"]]),
            ("mb", "word", [["ye", "=m"], ["vyan", "-én"], ["wakü"]]),
            ("ge", "mb", ["3PL", "REAL", "go", "PST", "good"]),
            ("morph-pos", "mb", ["pro", "mod", "v", "sfx", "adj"]),
        ]
    else:
        tiers += [("mb", "tx", ["ye=m vyan-én wakü"]), ("ge", "tx", ["3PL=REAL go-PST good"])]
    return elan_of(tmp_path, tiers).read_text()


@pytest.fixture(params=["toolbox", "flex", "elan words", "elan lines", "elan export"])
def content(request, tmp_path):
    fixed = {"toolbox": TOOLBOX, "flex": FLEX, "elan export": ELAN_EXPORT}
    return fixed.get(request.param) or elan_file(tmp_path, request.param == "elan words")


def test_every_field_format_gives_the_same_layers(content):
    first, second = read(content).annotated()
    assert first.words == ["yem", "vyanén", ",", "wakü", "."]
    assert first.morphemes == ["ye=m", "vyan-én", "", "wakü", ""]
    assert first.glosses == ["3PL=REAL", "go-PST", "", "good", ""]
    assert list(first.translations.values()) == ["They went, well.", "Ils sont partis."]
    assert not any([*second.translations, *second.glosses, *second.morphemes])


def test_layers_that_are_written_as_conllu_read_back(content):
    corpus = read(content)
    again = read("".join(write_corpus(corpus, "conllu")))
    for before, after in zip(corpus.annotated(), again.annotated(), strict=True):
        assert (before.glosses, before.morphemes) == (after.glosses, after.morphemes)
        assert list(before.translations.values()) == list(after.translations.values())


def test_a_tier_of_morphemes_is_split_at_its_breaks(content):
    first = next((corpus := read(content, tier="mb*" if "@" in content else "mb")).annotated())
    pairs = [
        (w.strip("-="), g.strip("-=")) for w, g in zip(first.words, first.glosses, strict=True)
    ]
    expected = [("ye", "3PL"), ("m", "REAL"), ("vyan", "go"), ("én", "PST"), ("wakü", "good")]
    assert [pair for pair in pairs if pair[0] not in ",."] == expected
    assert corpus.layers.morphemes is None and corpus.layers.translations


def test_an_earlier_model_keeps_its_morphemes_whole():
    text = "\\ref 1\n\\tx yem vyan\n\\mb ye=m vyan\n"
    assert read(text, tier="mb").text.words == ("ye", "m", "vyan")
    assert read(text, tier="mb", like=Splitting(rules=2)).text.words == ("ye=m", "vyan")


def test_each_layer_can_be_left_out(content):
    none = {"translation_tier": "none", "gloss_tier": "None", "morpheme_tier": "none"}
    bare = read(content, **none)
    assert not bare.layers and bare.digest == read(content).text_digest


def test_the_user_chooses_the_tiers():
    corpus = read(TOOLBOX, translation_tier=["ftf", "nt"], gloss_tier="mb")
    assert [corpus.about(at)["translation"] for at in (0, 1)] == [
        "Ils sont partis.",
        "Not glossed.",
    ]
    assert corpus.layers.glosses[0] == "ye=m"
    flex = read(FLEX, translation_tier="phrase-gls-fr", gloss_tier="word-gls-en").layers
    assert [t.language for t in flex.translations] == ["fr"] and flex.glosses[1] == "went"
    with pytest.raises(PosmiError, match=r"no “gx” that gives glosses.*“ge”"):
        read(TOOLBOX, gloss_tier="gx")


def test_the_line_of_gold_tags_is_never_a_layer():
    text = "\\ref 1\n\\tx kuli vyan\n\\ge n v\n"
    corpus = read(text, tag_column="ge")
    assert corpus.gold.names == ("n", "v") and not corpus.layers
    with pytest.raises(PosmiError, match="gives glosses"):
        read(text, tag_column="ge", gloss_tier="ge")
    assert read(TOOLBOX.replace(r"\ge", r"\nt"), tag_column="none").layers.glosses is None


@pytest.mark.parametrize("width", [len, lambda text: len(text.encode())], ids=["letters", "bytes"])
def test_toolbox_lines_without_breaks_are_matched_by_their_columns(width):
    cells = [["kɔ̀rila", "bi", "dóo"], ["kɔ̀ri la", "", "dóo"], ["tire GER", "", "one"]]
    lines = ["".join(cell + " " * (14 - width(cell)) for cell in row) for row in cells]
    (sentence,) = read("\\ref 1\n\\tx {}\n\\mb {}\n\\ge {}\n".format(*lines)).annotated()
    assert sentence.glosses == ["tire-GER", "", "one"]


def test_a_line_that_does_not_fit_its_words_gives_nothing():
    assert by_order(["a", "b", "c"], ["a", "b"], ["x", "y", "z"]) == ([""] * 3, ["x", "y", "z"])
    assert not read("\\ref 1\n\\tx na yem du\n\\ge complementiser stay\n").layers


def test_flex_layers_that_begin_late_are_read():
    bare = '<phrase><item type="txt" lang="x">kuli</item></phrase>' * 600
    layers = read(FLEX.replace("<phrases>", "<phrases>" + bare)).layers
    assert layers.glosses[600] == "3PL=REAL" and layers.gloss_language == "en"
    assert layers.translation_of(600) == "They went, well."


@pytest.mark.parametrize(
    ("name", "word", "morphemes", "gloss"),
    [
        ("pemon_toolbox.txt", "me'yan", "m-esi-yan", "2-be-2NPST.UNCERT"),
        ("kakabe_toolbox.txt", "kín-na-ma", "kín-la-ma", "bite-GER-PASS"),
        ("apalai.flextext", "kaikuxi", "kaikuxi", "jaguar"),
    ],
)
def test_real_field_texts(name, word, morphemes, gloss):
    corpus = posmi.read_corpus(shared(f"formats/field/{name}"))
    at = corpus.text.tokens.tolist().index(corpus.text.index[word])
    assert (corpus.layers.morphemes[at], corpus.layers.glosses[at]) == (morphemes, gloss)
