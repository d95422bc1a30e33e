import csv
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from posmi_core.corpus.reading import read_corpus
from posmi_core.support import limits
from posmi_core.support.errors import PosmiError, ReadError, TierError
from tests.field_files import FLEX, SYMBOLIC, TIMED, TOOLBOX, elan, elan_of, word_document
from tests.helpers import read, shared

USFM = r"""\id MRK A test
\h Mark
\mt1 The book
\ip An introduction.
\c 1
\s1 A heading
\r (Luke 1)
\p
\v 1 The \nd Lord\nd* spoke,\f + \fr 1:1 \ft A \+it note\+it*.\f* and
\q1 \w they|lemma="x" strong="G1"\w* heard.
\s2 Another heading
\p Then~\add all\add* left. \v 2-3 \va 4\va* \x - \xo 1:2 \xt Isa 1\x*We \zaln-s |x-a="b"\*\wj go\wj*\zaln-e\*.
\fig A map|src="a.png"\fig*
\v 4 \f + \ft Lacking.\f*
\c 2 \cl Two
\p \v 1 Yes.
"""  # noqa: E501
WEBANNO = """#FORMAT=WebAnno TSV 3.3
#T_SP=custom.Marked|
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue|coarseValue


#Sentence.id=s1
#Text=a_b sing
1-1\t0-3\ta\\_b\t_\tNNS\tNOUN[1]|X[2]\t
1-1.1\t0-1\ta\t*\t_\t_\t
1-2\t4-8\tsing\t_\tVBP\t*\t

#Text=#
2-1\t9-10\t#\t_\t_\tSYM\t
"""
EXPORT = (
    '"#file:///walk.wav -- offset: 0, duration: 00:00:09.000 / 9.0 / 9000, ms per sample: 40.0"\n\n'
    "tx@A\tA\t00:00:01.200\t1.2\t00:00:03.100\t3.1\tthe dog walks\n"
    "tx@A\tA\t00:00:07.300\t7.3\t00:00:09.000\t9.0\tit sits\n"
    "tx@B\tB\t00:00:05.300\t5.3\t00:00:07.000\t7.0\ta cat\n"
    "ft@A\tA\t00:00:01.200\t1.2\t00:00:03.100\t3.1\tel perro anda\n"
)


def tagged(corpus):
    return [
        " ".join(word + f"/{tag}" * bool(tag) for word, tag in zip(*sentence, strict=True))
        for sentence in corpus.sentences()
    ]


def about(corpus, sentence=0):
    return tuple(corpus.about(sentence).get(name) for name in ("reference", "translation"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("apalai.flextext", 257),
        ("chatino.eaf", 0),
        ("pemon_toolbox.txt", 0),
        ("daakaka_texts.sfm", 0),
        ("daakaka_examples.csv", 0),
        ("web_romans.usfm", 0),
    ],
)
def test_real_files_give_their_known_counts(name, tags):
    with shared("formats/field/expected.tsv").open(encoding="utf-8") as file:
        known = next(row for row in csv.DictReader(file, delimiter="\t") if row["file"] == name)
    corpus = read_corpus(shared(f"formats/field/{name}"))
    words = corpus.text.counts[[any(map(str.isalnum, word)) for word in corpus.text.words]].sum()
    lone_marks = 3 * (name == "daakaka_examples.csv")  # which its count at spaces takes in
    assert words + lone_marks == int(known["words"])
    assert corpus.text.sentence_count == int(known["sentences"] or 433)
    assert (corpus.gold.counts.sum() if corpus.gold else 0) == tags
    assert about(corpus)[0] and bool(about(corpus)[1]) != name.endswith("usfm")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_flex_gives_its_words_and_their_approved_categories(encoding):
    data = FLEX.replace("utf-8", encoding).encode(encoding)
    assert tagged(corpus := read(data)) == ["the dog/n walks home .", "a cat , too"]
    assert about(corpus) == ("The walk 1.1", "El perro anda & vuelve.")
    assert tagged(read(data, tier="*ipa"))[0] == "ðə dɒg/n walks home ."


@pytest.mark.parametrize(
    "content",
    [
        TOOLBOX,
        TOOLBOX.replace("the dög ", "the\xa0dög "),
        TOOLBOX.partition("\n\n")[2].replace("\n", "\r\n"),
    ],
)
def test_a_toolbox_record_is_a_sentence_with_classes_by_order_or_by_column(content):
    assert tagged(corpus := read(content)) == ["the/det dög walks/v , then sits/v .", "a cat"]
    assert about(corpus) == ("walk.1", "El perro anda y se sienta.")
    assert tagged(read(content, tier="\\FT"))[1] == "Un gato ."


def test_the_classes_of_morphemes_are_no_gold_tags():
    record = "\\ref 1\n\\tx dogs run\n\\mb dog -s run\n\\ps n -sfx v\n"
    record += "\\ref 2\n\\tx go\n\\mb go\n\\ps v\n"
    assert read(record).gold is None
    assert read(record.replace("\\ps n -sfx", "\\ps n")).gold.names == ("v", "n")


def test_without_references_a_translation_ends_a_sentence():
    content = "\\t a b\n\\g A B\n\\t c\n\\g C\n\\f One.\n\\t d\n\\g D\n\\f Two.\n"
    assert tagged(read(content)) == ["a b c", "d"]


def test_a_story_under_one_reference_is_many_sentences_and_its_title_is_none():
    assert len(tagged(read("\\ref story\n" + "\\tx mi go.\n" * 6))) == 6
    assert tagged(read("\\text A title\n" + "\\ref 1\n\\t mi go\n" * 3)) == ["mi go"] * 3


def test_a_dictionarys_examples_are_sentences_without_its_classes():
    entry = "\\lx go\n\\xv go\n\\ps v\n\\ge go\n\\xv mi go\n\\xe I go\n"
    with pytest.raises(TierError, match="this is a dictionary"):
        read(entry)
    assert tagged(corpus := read(entry, tier="xv")) == ["go", "mi go"]
    assert about(corpus, 1) == ("go", "I go")


def test_a_linguists_spaces_are_trusted_and_a_glottal_stop_is_a_letter():
    corpus = read("\\tx ma' ka?a na=m, 'ae\n\\tx to' wan2...lo4\n")
    assert tagged(corpus) == ["ma' ka?a na=m , 'ae", "to' wan2 ... lo4"]
    assert set(corpus.splitting.word_characters) == {"=", "'"}
    assert tagged(read("\\tx he said 'go home.'\n\\tx yes\n"))[0] == "he said ' go home . '"


def test_unknown_markers_are_listed_with_samples():
    content = "\\n 1\n\\kr mi go\n\\bs I go\n\\n 2\n\\kr yu kam\n\\bs you come\n"
    with pytest.raises(TierError, match=r"(?s)--tier.*“kr”: “mi go · yu kam”.*“bs”: “I go"):
        read(content)
    with pytest.raises(TierError, match="no marker “tx”"):
        read(content, tier="tx")
    assert tagged(read(content, tier=["kr"])) == ["mi go", "yu kam"]


@pytest.mark.parametrize("reference", [False, True])
@pytest.mark.parametrize("text", ["tx@{}", "Speaker {}"])
@pytest.mark.parametrize("words", [None, SYMBOLIC, TIMED])
def test_elan_gives_all_speakers_in_the_order_of_time(tmp_path, words, text, reference):
    corpus = read_corpus(elan(tmp_path, text, words, reference))
    expected = ["the/det dog/n walks .", "a/det cat/n , too/adv", "it/pro sits/v"]
    assert tagged(corpus) == [line if words else re.sub(r"/\w+", "", line) for line in expected]
    assert about(corpus, 1) == ("walk.2" if reference else "walk 00:00:03.000", "Un gato.")


REFERENCE, TEXT = ("ref@A", None, ["x 1", "x 2"]), ("tx@A", "ref@A", ["dogs run", "cats sit"])
WORDS, CLASSES = [["dogs", "run"], ["cats", "sit"]], ["n", "v", "n", "v"]


@pytest.mark.parametrize(
    "tiers",
    [
        [REFERENCE, TEXT, ("word@A", "ref@A", WORDS), ("pos@A", "word@A", CLASSES)],
        [
            *(REFERENCE, TEXT, ("word@A", "tx@A", WORDS)),
            ("lemma@A", "word@A", [["dog"], ["run"], ["cat"], ["sit"]]),
            ("pos@A", "lemma@A", [[tag] for tag in CLASSES]),
        ],
        [
            ("A_phrase-segnum-en", None, ["1", "2"]),
            ("A_word-txt-qaa", "A_phrase-segnum-en", WORDS),
            ("A_word-pos-en", "A_word-txt-qaa", CLASSES),
        ],
        [
            ("Ann", None, ["dogs run", "cats sit", "%ignore%"]),
            ("Ann-text-spanish", "Ann", ["perros", "gatos"]),
            ("POS", "Ann", ["n v", "n v"]),
        ],
    ],
)
def test_elans_words_and_classes_are_found_wherever_they_hang(tmp_path, tiers):
    assert tagged(read_corpus(elan_of(tmp_path, tiers))) == ["dogs/n run/v", "cats/n sit/v"]


def test_a_sentence_without_a_translation_does_not_get_its_neighbours(tmp_path):
    tiers = [REFERENCE, ("tx", "ref@A", [["dogs run", "cats sit"]]), ("ft", "tx", ["perros"])]
    corpus = read_corpus(elan_of(tmp_path, tiers))
    assert [about(corpus, n) for n in (0, 1)] == [("x 1", "perros"), ("x 1", None)]


def test_tiers_that_share_their_times_are_not_two_speakers():
    rows = "Kriol\tAnn\t0:00:01.0\t0:00:02.0\t{}\n".format("mi go") * 2
    with pytest.raises(TierError):
        read(rows + rows.replace("Kriol\tAnn", "Bislama\tBob"))
    assert len(tagged(read(EXPORT.replace("tx@", "Speaker ").replace("\tB\t", "\t\t")))) == 3


def test_an_export_without_times_keeps_its_translations_out():
    corpus = read("tx\tA\tmi go\ntx\tA\tyu kam\nft\tA\tI go\nft\tA\tyou come\n")
    assert (tagged(corpus), about(corpus)) == (["mi go", "yu kam"], ("corpus", None))


def test_of_a_cldf_dataset_only_the_examples_are_read(tmp_path):
    (folder := tmp_path / "cldf").mkdir()
    (folder / "cldf-metadata.json").write_text("{}")
    (folder / "languages.csv").write_text("ID,Name\na,Bislama\n")
    (folder / "examples.csv").write_text("ID,Language_ID,Primary_Text\n1,a,mi go\n2,b,yu kam\n")
    assert tagged(corpus := read_corpus(folder)) == ["mi go", "yu kam"]
    assert "several languages" in corpus.sources[0].notes[-1]


def test_elans_tiers_can_be_chosen_and_must_be_where_that_is_not_plain(tmp_path):
    path = elan(tmp_path, "Kriol {}", SYMBOLIC, participants=False)
    with pytest.raises(TierError, match="“Kriol B”: “a cat, too”"):
        read_corpus(path)
    assert len(tagged(read_corpus(path, tier="kriol*"))) == 3
    assert tagged(read_corpus(path, tier=["wd@B", "other"])) == ["a/det cat/n too/adv"]
    with pytest.raises(PosmiError, match="no tier “ge” with a class for each word"):
        read_corpus(path, tier="kriol*", tag_column="ge")


@pytest.mark.parametrize(
    "content",
    [
        EXPORT,
        EXPORT.replace("\t", ";"),
        re.sub(r"\t[AB]\t|00:00:\S+\t", lambda found: "\t" * (found[0][0] == "\t"), EXPORT),
        "Begin Time - msec\tEnd Time - msec\ttx@A\ttx@B\tft@A\n"
        "1200\t3100\tthe dog walks\t\tel perro anda\n5300\t7000\t\ta cat\t\n"
        "7300\t9000\tit sits\t\t\n",
        "ft@A\ttx@A\tEnd Time - msec\tBegin Time - msec\ttx@B\n"
        "el perro anda\tthe dog walks\t3100\t1200\t\n\t\t7000\t5300\ta cat\n"
        "\tit sits\t9000\t7300\t\n",
    ],
)
def test_elans_export_is_read_in_each_of_its_layouts(content):
    assert tagged(corpus := read(content)) == ["the dog walks", "a cat", "it sits"]
    assert about(corpus) == ("corpus 00:00:01.200", "el perro anda")


def test_words_with_numbers_beside_them_are_no_export():
    assert tagged(read("a\tX\t0\t1\tq\nb\tY\t2\t3\tq\nc\tX\t4\t5\tq\n")) == ["a/X b/Y c/X"]


def test_usfm_gives_the_verses_alone():
    corpus = read(USFM)
    assert tagged(corpus) == [
        "The Lord spoke , and they heard . Then all left .",
        "We go .",
        "Yes .",
    ]
    assert [about(corpus, n)[0] for n in range(3)] == ["MRK 1:1", "MRK 1:2-3", "MRK 2:1"]


def test_a_projects_folder_may_hold_settings_and_books_without_verses(tmp_path):
    (folder := tmp_path / "project").mkdir()
    files = {"MRK.SFM": USFM, "FRT.SFM": "\\id FRT\n\\ip Hello.\n", "Settings.xml": "<a>b</a>"}
    for name, content in files.items():
        (folder / name).write_text(content)
    assert read_corpus(folder).digest == read(USFM).digest


def test_webanno_gives_tokens_and_either_of_its_tags():
    assert tagged(corpus := read(WEBANNO)) == ["a_b/NOUN sing", "#/SYM"]
    assert about(corpus)[0] == "s1"
    assert tagged(read(WEBANNO, tag_column="PosValue"))[0] == "a_b/NNS sing/VBP"


def test_a_word_document_gives_its_text_as_it_now_stands():
    body = (
        "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>A short title</w:t></w:r></w:p>"
        "<w:p><w:r><w:t>The d</w:t></w:r><w:ins><w:r><w:t>og </w:t></w:r></w:ins>"
        "<w:del><w:r><w:delText>cat </w:delText></w:r></w:del>"
        "<w:r><w:instrText>PAGE</w:instrText><w:t>walks. It sits.</w:t></w:r></w:p>"
    )
    expected = ["A short title", "The dog walks .", "It sits ."]
    assert tagged(read(word_document(body), "a.docx")) == expected


def test_a_word_document_that_is_a_table_is_read_as_one():
    rows = [("Text", "Translation"), ("mi go long haus", "I go home"), ("yu kam", "you come")]
    cell = "<w:tc><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>".format
    body = "".join(f"<w:tr>{''.join(map(cell, row))}</w:tr>" for row in rows)
    corpus = read(word_document(f"<w:tbl>{body}</w:tbl>"), "a.docx")
    assert (tagged(corpus), about(corpus)[1]) == (["mi go long haus", "yu kam"], "I go home")


@pytest.mark.parametrize("content", [FLEX, TOOLBOX, USFM, WEBANNO, EXPORT])
def test_the_limit_on_tokens_is_met_exactly(monkeypatch, content):
    monkeypatch.setattr(limits, "MAX_TOKENS", size := len(read(content).text))
    assert len(read(content).text) == size
    monkeypatch.setattr(limits, "MAX_TOKENS", size - 1)
    with pytest.raises(PosmiError, match=f"limit of {size - 1} "):
        read(content)


@given(st.data())
def test_a_file_with_lines_lost_or_moved_gives_a_corpus_or_a_message(tmp_path, data):
    eaf = elan(tmp_path, words=TIMED).read_text()
    lines = data.draw(st.sampled_from([FLEX, TOOLBOX, USFM, WEBANNO, EXPORT, eaf])).split("\n")
    places = st.integers(0, len(lines) - 1)
    for target, source, cut in data.draw(st.lists(st.tuples(places, places, st.integers(0, 99)))):
        lines[target] = lines[source][:cut] if cut < 30 else lines[source]
    try:
        assert all(read("\n".join(lines)).text.words)
    except ReadError as error:
        assert error.file == "corpus.txt"
