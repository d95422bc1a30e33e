import csv
import json
import re
from pathlib import Path

import conllu
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from posmi_core.corpus import files
from posmi_core.corpus.files import Upload
from posmi_core.corpus.reading import read_corpus
from posmi_core.support import limits
from posmi_core.support.errors import PosmiError, ReadError
from tests.helpers import as_tsv, read, shared

AWKWARD = sorted((Path(__file__).parent / "awkward").glob("*.expected"))
CLEAN = "The\tDET\ndog\tNOUN\nran\tVERB\n.\tPUNCT\n\nIt\tPRON\nsat\tVERB\n.\tPUNCT\n\n"
CONLL = "".join(
    "".join(
        "{}\t{}\t_\t{}\tx{}\t_\t0\tdep\t_\t_\n".format(i, *row.split("\t"), i)
        for i, row in enumerate(sentence.split("\n"), 1)
    )
    + "\n"
    for sentence in CLEAN.strip().split("\n\n")
)
PAIRS = [[row.split("\t") for row in rows.split("\n")] for rows in CLEAN.strip().split("\n\n")]
SHAPES = {
    "tsv": CLEAN,
    "spaces": CLEAN.replace("\t", " "),
    "csv": "word,tag\n" + CLEAN.replace("\t", ","),
    "semicolons": "WORD;Tag\n" + CLEAN.replace("\t", ";").replace("\n\n", "\n;\n"),
    "title": "My corpus\n\nWord\tPOS\n" + CLEAN,
    "swapped": "tag\tword\n" + re.sub(r"(.+)\t(.+)", r"\2\t\1", CLEAN),
    "lemmas first": re.sub(r"(.+)\t", lambda word: word[0] + word[0].lower(), CLEAN),
    "no gaps": CLEAN.replace("\n\n", "\n"),
    "slashes": "The/DET dog/NOUN ran/VERB ./PUNCT\nIt/PRON sat/VERB ./PUNCT\n",
    "underscores": "The_DET dog_NOUN ran_VERB ._PUNCT\nIt_PRON sat_VERB ._PUNCT\n",
    "pos": "======\n\n[ The/DET dog/NOUN ]\n\nran/VERB ./PUNCT\n======\nIt/PRON sat/VERB ./PUNCT\n",
    "trees": "( (S (NP (DET The) (NOUN\ndog)) (VP (VERB ran) (NP (-NONE- *T*-1))) (PUNCT .)) )\n"
    "(TOP (S (PRON It) (VERB sat) (PUNCT .)))\n",
    "vertical": '<text id="a">\n<s>\n<hi>\n' + CLEAN.replace("\n\n", "\n</s>\n<s>\n") + "</text>\n",
    "marked": "<c>\n<Sentence id=1>\nThe_DET dog_NOUN ran_VERB ._PUNCT\n</Sentence>\n"
    "It_PRON sat_VERB ._PUNCT\n",
    "jsonl": "".join(
        json.dumps(dict(zip(("Tokens", "pos_tags"), zip(*s, strict=True), strict=True))) + "\n"
        for s in PAIRS
    ),
    "json pairs": "\n".join(map(json.dumps, PAIRS)),
    "json list": json.dumps(
        [{"tokens": [{"form": w, "upos": t} for w, t in s]} for s in PAIRS], indent=1
    ),
    "conllx": CONLL,
    "conllu": "# text = The dog ran.\n1-2\tThedog" + "\t_" * 8 + "\n" + CONLL,
}
SAVINGS = {
    "as is": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "empty rows": lambda text: "\n\n" + text.replace("\n\n", "\n\n\n") + "\n\n",
    "no last line end": str.rstrip,
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_and_way_of_saving_gives_the_same_corpus(shape, saving):
    corpus = read(SAVINGS[saving](SHAPES[shape]))
    assert as_tsv(corpus) == CLEAN
    assert corpus.digest == read(CLEAN).digest


@pytest.mark.parametrize("expected", AWKWARD, ids=lambda path: path.stem)
def test_awkward_files(expected):
    assert as_tsv(read_corpus(expected.with_suffix(""))) == expected.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "name",
    [
        "brown_ca01",
        "conll2000.txt",
        "cy_tokens_tags.jsonl",
        "de_conllx.conll",
        "en_ewt_ranges_empty.conllu",
        "gum_treetagger_vertical.xml",
        "indian_hindi.pos",
        "mac_morpho_latin1.txt",
        "masc_wwf12.txt",
        "penn_wsj_0003.mrg",
        "penn_wsj_0100.pos",
        "twitter_ark.conll",
        "vi_vtb_spaces.conllu",
        "wsj_0003_word_tag_head.dp",
    ],
)
def test_real_files_give_their_known_counts(name):
    with shared("formats/expected.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        known = next(row for row in rows if row["file"] == name)
    corpus = read_corpus(shared(f"formats/{name}"), encoding=known["encoding"])
    lines = as_tsv(corpus).strip("\n").split("\n")
    assert len(corpus.text) == int(known["tokens"])
    assert len(corpus.gold.names) == int(known["distinct_tags"])
    assert known["sentences"] in ("", str(corpus.text.sentence_count))
    assert lines[0].split("\t") == [known["first_word"], known["first_tag"]]
    assert lines[-1].split("\t") == [known["last_word"], known["last_tag"]]


@pytest.mark.parametrize("column", ["upos", "xpos"])
def test_conllu_is_read_as_the_conllu_package_reads_it(column):
    path = shared("formats/en_ewt_ranges_empty.conllu")
    expected = "".join(
        "".join(f"{t['form']}\t{t[column]}\n" for t in sentence if isinstance(t["id"], int)) + "\n"
        for sentence in conllu.parse(path.read_text(encoding="utf-8"))
    )
    assert as_tsv(read_corpus(path, tag_column=column)) == expected


def test_several_files_of_different_formats_make_one_partly_tagged_corpus():
    corpus = read_corpus(Upload("a", CONLL.encode()), Upload("b", b"Dogs run. Cats don't!"))
    assert as_tsv(corpus) == CLEAN + "Dogs\t_\nrun\t_\n.\t_\n\nCats\t_\ndon't\t_\n!\t_\n\n"
    assert [source.format for source in corpus.sources] == ["conllx", "text"]


def test_the_options_correct_a_reading():
    assert read(CONLL, tag_column="XPOS").gold.names == ("x1", "x2", "x3", "x4")
    assert read(CONLL, tag_column="none").gold is None
    assert read("a\tX\tY\n", tag_column=3).gold.names == ("Y",)
    assert read("été/N\n".encode("latin-1"), encoding="latin-1").text.words == ("été",)
    assert read("and/or he/she\n", format="tokenised").text.words == ("and/or", "he/she")
    renamed = read("a/dt b/NN c/NNS\n", tag_map=Upload("map", b"DT\tD\nNN\tN\nNNS\tN\n"))
    assert as_tsv(renamed) == "a\tD\nb\tN\nc\tN\n\n"


def test_conllu_with_no_tags_is_an_untagged_corpus():
    assert read("1\tHello" + "\t_" * 8 + "\n").gold is None


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("", 1, "empty"),
        (" \n\n", 1, "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", 1, "binary"),
        (CLEAN.encode() + b"caf\xe9\tNOUN\n", 10, "--encoding"),
        (CLEAN.encode("utf-16"), 1, "--encoding"),
        (CLEAN + "alone\n", 10, "expected 2 columns"),
        (CLEAN + "\tNOUN\n", 10, "word is missing"),
        (CONLL + "1\tshort\t_\n", 10, "expected 10 columns but found 3"),
        (CONLL + "one" + "\t_" * 9, 10, "word's number"),
        (SHAPES["slashes"] + "a/DET bare\n", 3, "expected word/TAG but found “bare”"),
        ('{"tokens": ["a"]}\n{"tokens": ["a"}', 2, "not valid JSON"),
        ('{"tokens": ["a"], "tags": []}', 1, "1 words but 0 tags"),
        ('{"tokens": ["a"], "kinds": ["X"]}', 1, "one of kinds, none"),
        ("# a note\n" + SHAPES["jsonl"], 1, "not valid JSON"),
        ('{"note": "a b"}', 1, "expected a list of words"),
        ('{"tokens": ["a", null]}', 1, "as text"),
        (SHAPES["trees"] + "(S (NP (NN a)\n", 4, "never closed"),
        ('<text>\n<w pos="N">a</w>\n</text>', 2, "XML with text inside"),
        ("1\t_\t_\tNOUN" + "\t_" * 6, None, "withheld"),
    ],
)
def test_a_bad_file_gets_its_name_the_line_and_the_cause(content, line, cause):
    with pytest.raises(ReadError, match=re.escape(cause)) as caught:
        read(content, "bad.txt")
    assert str(caught.value).startswith(f"bad.txt, line {line}: " if line else "bad.txt: ")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"format": "pdf"}, "no format “pdf”"),
        ({"encoding": "klingon"}, "no encoding “klingon”"),
        ({"encoding": "base64"}, "no encoding “base64”"),
        ({"tag_column": 7}, "no tag column “7”"),
        ({"tag_map": Upload("map", b"DET\tD\n")}, "“NOUN”, which this map lacks"),
        ({"tag_map": Upload("map", b"DET\tD\nDET\tE\n")}, "line 2: .* a second way"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(PosmiError, match=cause):
        read(CLEAN, **options)


@pytest.mark.parametrize(
    ("limit", "size"), [("MAX_TOKENS", 7), ("MAX_TYPES", 6), ("MAX_INPUT_BYTES", len(CLEAN))]
)
def test_a_limit_is_met_exactly(monkeypatch, limit, size):
    monkeypatch.setattr(limits, limit, size)
    assert as_tsv(read(CLEAN)) == CLEAN
    monkeypatch.setattr(limits, limit, size - 1)
    with pytest.raises(PosmiError, match=f"limit of {size - 1} "):
        read(CLEAN)


PIECES = [*'\t\n\r ,;|"/_#.1', "word", "tag", "NN", "1-2", "\t_" * 4, "²", "\u2028", "\xa0"]
PIECES += [
    "(",
    ")",
    "(S (NN a)",
    "<s>",
    "[",
    "]",
    "{",
    "}",
    '{"tokens":',
    '["a"]',
    "[ a/N ]",
    "\x1f\x8b",
]


@given(st.binary() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
@example("²" + "\t_" * 9)
def test_any_bytes_give_a_corpus_or_a_message(content):
    try:
        text = read(content).text
    except ReadError as error:
        assert error.file == "corpus.txt"
    else:
        assert all(text.words) and text.offsets[-1] == len(text) > 0


def test_without_a_header_a_title_or_tags_before_words_are_not_guessed_at():
    rows = [(f"w{i}", "AB"[i % 2]) for i in range(30)]
    usual, swapped = ("".join("\t".join(row[::step]) + "\n" for row in rows) for step in (1, -1))
    with pytest.raises(PosmiError, match=r"line 1: “My corpus” has no tag"):
        read("My corpus\t\n\n" + usual)
    with pytest.raises(PosmiError, match=r"column 1 looks like tags.*--tag-column"):
        read(swapped)
    assert read(swapped, tag_column=1).digest == read(usual).digest
    assert read(swapped, tag_column=2).text.words == ("A", "B")


@pytest.mark.parametrize("row", ["{},{}", '"{}","{}"', "{};{}", "{}|{}", "{}\t{}"])
@pytest.mark.parametrize("rename", [str.lower, lambda tag: "я" + tag.lower()])
def test_tags_in_small_letters_or_another_script_are_not_read_as_text(row, rename):
    pairs = [(f"word{i}", rename("NV"[i % 2] * 2)) for i in range(30)]
    content, clean = (
        "".join(shape.format(*pair) + "\n" + "\n" * (i % 5 == 4) for i, pair in enumerate(pairs))
        for shape in (row, "{}\t{}")
    )
    assert as_tsv(read(content)) == clean
    with pytest.raises(PosmiError, match=r"unclear.*--format"):
        read(clean.replace("\t", " ").replace("\n", " x\n").replace("\n x\n", "\n\n"))


@given(st.lists(st.sampled_from(["a", "é", "bcdefgh", "\n", "\r\n", "\r"]), max_size=30))
def test_lines_do_not_depend_on_the_size_of_a_block(monkeypatch, pieces):
    monkeypatch.setattr(files, "BLOCK", 3)
    text = "".join(pieces)
    lines = files.InputFile(Upload("a", text.encode())).lines()
    assert list(lines) == list(enumerate(text.splitlines(), 1))
    with pytest.raises(ReadError) as caught:
        list(files.InputFile(Upload("a", text.encode() + b"\xff")).lines())
    assert caught.value.line == len((text + "x").splitlines())


@pytest.mark.parametrize("shape", SHAPES)
def test_a_rough_count_never_refuses_what_is_within_the_limit(monkeypatch, shape):
    content = SHAPES[shape] if shape == "json list" else (SHAPES[shape] + "\n") * 50
    if shape in ("csv", "semicolons", "title", "swapped"):
        header, rest = re.split(r"(?i)(?<=tag\n|pos\n|ord\n)", SHAPES[shape], maxsplit=1)
        content = header + rest * 50
    monkeypatch.setattr(limits, "MAX_TOKENS", size := len(read(content).text))
    assert len(read(content).text) == size


@pytest.mark.parametrize("ids", [("1", "１"), ("s1", "S1"), ("1", "1.0")])
def test_a_sentences_id_may_be_typed_in_two_ways(ids):
    table = "sentence,word,tag\n{},a,X\n{},b,Y\n2,c,X\n".format(*ids)
    assert as_tsv(read(table)) == "a\tX\nb\tY\n\nc\tX\n\n"
