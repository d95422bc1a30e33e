import io

import conllu
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from udtools import Validator

import posmi_core as posmi
from posmi_core.corpus.formats.writers import fills_upos, write_corpus, write_tagged
from posmi_core.support.errors import PosmiError
from tests.helpers import as_tsv, read, shared

TREEBANK = """# newdoc id = a
# sent_id = 2
# text = Voy al\u200e río.
# text_en = I go to the river.
1	Voy	ir	VERB	v	Mood=Ind	0	root	0:root	_
1.1	yo	yo	PRON	_	_	_	_	1:nsubj	_
2-3	al\u200e	_	_	_	_	_	_	_	_
2	a	a	ADP	s	_	4	case	4:case	_
3	el\u200e	el	DET	d	_	4	det	4:det	_
4	río	río	NOUN	n	_	1	obl	1:obl	SpaceAfter=No
5	.	.	PUNCT	f	_	1	punct	1:punct	_

# sent_id = a-2
# text = del \u200f mar
1-2	del	_	_	_	_	_	_	_	_
1	de	de	ADP	s	_	4	case	4:case	_
2	el	el	DET	d	_	4	det	4:det	_
3	\u200f	_	X	x	_	4	dep	4:dep	_
4	mar	mar	NOUN	n	_	0	root	0:root	Gloss=sea

"""
PLUS = """# global.columns = FORM ID UPOS PARSEME:MWE
# sent_id = s1
#	1	SYM	*
gave	2	VERB	1:VPC

up	1	ADP	1

"""
VALIDATOR = Validator(lang="ud", level=2, output=None)


def faults(text):
    """By UD's validator at level 2. That asks for trees, so words without a head get flat ones."""
    rows = [line.split("\t") for line in text.split("\n")]
    for row in rows:
        if row[0].isdecimal() and row[6] == "_":
            row[6:8] = ["0", "root"] if row[0] == "1" else ["1", "dep"]
    state = VALIDATOR.validate_file_handle(io.StringIO("\n".join(map("\t".join, rows))))
    return [incident.testid for incident in state.error_tracker]


def converted(content, **options):
    return "".join(write_corpus(read(content, **options), "conllu"))


def tagged(corpus, upos=True, names=("NOUN", "verb")):
    labels = np.arange(len(corpus.text)) % len(names)
    return "".join(write_tagged(corpus, labels, names, "conllu", upos))


def column(text, at):
    return [line.split("\t")[at] for line in text.split("\n") if line.split("\t")[0].isdecimal()]


def without(text, at):
    return [(row := line.split("\t"))[:at] + row[at + 1 :] for line in text.split("\n")]


def test_the_validator_can_fail():
    assert faults(TREEBANK) == []
    assert faults(TREEBANK.replace("SpaceAfter=No", "_")) == ["missing-spaceafter"]


def test_convert_keeps_all_and_tag_changes_one_column():
    assert converted(TREEBANK) == TREEBANK
    assert converted("\ufeff" + TREEBANK.replace("\n", "\r\n").rstrip()) == TREEBANK
    assert converted(("\ufeff" + TREEBANK) * 2) == TREEBANK * 2
    as_xpos, as_upos = tagged(read(TREEBANK), upos=False), tagged(read(TREEBANK))
    assert without(as_xpos, 4) == without(TREEBANK, 4)
    assert without(as_upos, 3) == without(TREEBANK, 3) and faults(as_upos) == []
    assert column(as_upos, 3)[5:] == ["VERB", "NOUN", "X", "VERB"]  # an invisible word has none


def test_real_treebanks_come_through_convert_byte_for_byte():
    for name in ("en_ewt_ranges_empty", "vi_vtb_spaces"):
        content = shared(f"formats/{name}.conllu").read_text(encoding="utf-8")
        assert converted(content) == content.rstrip("\n") + "\n\n"


def test_convert_still_writes_the_tags_that_were_asked_for_as_upos():
    assert column(converted(TREEBANK, tag_column="xpos"), 3)[:3] == ["v", "s", "d"]
    bare = converted(TREEBANK.split("# sent_id = a-2")[0], tag_column="none")
    assert read(bare).gold is None and column(bare, 2)[0] == "ir"
    clusters = tagged(read("Some words."), upos=False, names="01")
    assert converted(clusters) == clusters


def test_a_sentence_keeps_its_reference_and_translation():
    corpus = read(TREEBANK)
    assert corpus.about(0) == {"translation": "I go to the river."}
    assert corpus.about(1) == {"reference": "a-2"}
    toolbox = converted("\\ref Frog 1\n\\tx kiru tama, sela\n\\ft The dog walks.\n")
    assert read(toolbox).about(0) == {"reference": "Frog 1", "translation": "The dog walks."}


def test_conllu_plus_has_its_columns_in_any_order():
    assert as_tsv(read(PLUS)) == "#\tSYM\ngave\tVERB\n\nup\tADP\n\n"
    assert read(PLUS, tag_column="parseme:mwe").gold.names == ("*", "1:VPC", "1")
    assert as_tsv(read("# global.columns = FORM\na\nb\n\nc\n")) == "a\t_\nb\t_\n\nc\t_\n\n"
    corpus = posmi.join_corpora(read(PLUS), read("Raw."))
    first, _, last = conllu.parse(tagged(corpus, upos=False))
    assert [first[1][key] for key in ("upos", "xpos", "parseme:mwe")] == ["VERB", "verb", "1:VPC"]
    assert last[0]["parseme:mwe"] == "_" and as_tsv(read(converted(PLUS))) == as_tsv(read(PLUS))
    plain = converted("# global.columns = FORM UPOS\na\tX\n")
    assert plain == "1\ta\t_\tX\t_\t_\t_\t_\t_\t_\n\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# global.columns = ID UPOS\n1\tX\n", "no column FORM"),
        (PLUS + "a\t1\n", "line 8: expected 4 columns"),
        (PLUS + "# global.columns = FORM\n", "line 8: the columns change"),
    ],
)
def test_bad_conllu_plus_is_explained(content, message):
    with pytest.raises(PosmiError, match=message):
        read(content)


def test_raw_text_gets_ids_its_text_and_its_spacing():
    corpus = posmi.join_corpora(read('Hi,  "Mr. Li"!  Cafe\u0301s close.'), read(TREEBANK))
    first, second, *_ = sentences = conllu.parse(written := tagged(corpus))
    assert first.metadata == {"sent_id": "1", "text": 'Hi, "Mr. Li"!'}
    assert [t["form"] for t in first if t["misc"]] == ["Hi", '"', "Li", '"']
    assert second.metadata["text"] == "Cafés close."
    assert [s.metadata["sent_id"] for s in sentences] == ["1", "2-2", "2", "a-2"]
    assert set(faults(written)) <= {"edeps-only-sometimes"}


def test_scripts_without_spaces():
    first, second = conllu.parse(tagged(read("我们喜欢学习中文。他们每天都去图书馆看书。")))
    assert first.metadata["text"] == "我们喜欢学习中文。" and all(t["misc"] for t in first)
    assert not second[-1]["misc"]
    first, _ = conllu.parse(tagged(read("ልጁ፡ወደ፡ቤት፡ሄደ።እናቱ፡ቡና፡አፈላች።")))
    assert (first.metadata["text"], first.metadata["text_orig"]) == ("ልጁ ወደ ቤት ሄደ።", "ልጁ፡ወደ፡ቤት፡ሄደ።")


PIECES = [
    *"aB1.,!'\"-#=_ \t\n\xa0\xad\u200b\u200d\u200f\u2028\u0301字ก፡።་",
    "Mr. ",
    "x@y.org",
    "...",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["text", "lines"]))
def test_any_raw_text_gives_valid_conllu(text, format):
    corpus = read(f"a {text}", format=format)
    assert faults(written := tagged(corpus)) == []
    assert read(written, "a.conllu").text.same_as(corpus.text)


def test_which_labels_fill_upos():
    labels, names = np.array([0, 0, 1]), ["NOUN", "ideophone", "2"]
    assert fills_upos(labels, names, True, None) and not fills_upos(labels, names, False, None)
    assert not fills_upos(1 - labels, names, True, None)
    assert not fills_upos(labels, names, True, False) and fills_upos(labels[:2], names, False, True)
    with pytest.raises(PosmiError, match=r"other names: “ideophone”\. "):
        fills_upos(labels, names, False, True)
    written = tagged(read("A dog."), names=names[:2])
    assert (column(written, 3), column(written, 4)) == (
        ["NOUN", "X", "NOUN"],
        ["_", "ideophone", "_"],
    )


def test_an_export_has_the_columns_of_the_file_that_came_last():
    treebank = TREEBANK.replace("text_en", "note").replace("Gloss", "Note")  # so with no layers
    plain = read(as_tsv(read(treebank)), "a.tsv")
    for corpus in (plain, read(treebank), read(new := treebank.replace("\tir\t", "\tvenir\t"))):
        assert corpus.digest == plain.digest
        run = posmi.train(corpus, "brown", clusters=2)
    assert without(posmi.export(run, "conllu").decode(), 4) == without(new, 4)
    posmi.edit(run, name={0: "NOUN", 1: "VERB"})
    assert without(posmi.export(run, "conllu", upos=True).decode(), 3) == without(new, 3)
    assert set(column(posmi.export(run, "conllu").decode(), 4)) == {"NOUN", "VERB", "x"}
