import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from posmi_core.corpus.dictionaries import is_dictionary, read_entries
from posmi_core.corpus.dictionary import read_dictionary
from posmi_core.corpus.files import FileLayout, Upload
from posmi_core.support.errors import PosmiError
from tests.corpus.dictionary_files import CSV, LIFT, ROWS, TOOLBOX, workbook
from tests.helpers import read, shared

TEXT = read("kiru tama ka sela NA .").text


def upload(content, name="dictionary"):
    return Upload(name, content if isinstance(content, bytes) else content.encode())


def listed(content, **options):
    return [(e.headword, *e.classes) for e in read_entries(upload(content), **options).entries]


def table(rows, **dialect):
    csv.writer(stream := io.StringIO(), **dialect).writerows(rows)
    return stream.getvalue()


FILES = {
    "csv": CSV,
    "semicolons": "\ufeffMy words;;\r\n;;\r\n" + table(ROWS, delimiter=";") + ";;\r\n",
    "tabs": table([["LEXEME FORM (qaa)", "Gloss", "word class"], *ROWS[1:]], delimiter="\t"),
    "quoted": table([row[::-1] for row in ROWS], quoting=csv.QUOTE_ALL),
    "a row for a sense": CSV.replace("noun; intransitive", "Noun\n,,intransitive"),
    "xlsx": workbook(About=[["By", "the committee"]], Words=ROWS),
    "toolbox": TOOLBOX,
    "toolbox on Windows": "\ufeff" + TOOLBOX.replace("\n", "\r\n").replace("\\ps", "\\PS"),
    "lift": LIFT,
    "lift in UTF-16": LIFT.replace("UTF-8", "UTF-16").encode("utf-16"),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_dictionary(name):
    file = upload(FILES[name])
    dictionary = read_dictionary(file, TEXT)
    assert dictionary.tags == ("intransitive verb", "noun", "particle")
    assert dictionary.words == {"NA": [2], "kiru": [1], "tama": [0, 1]}
    assert "affixes and clitics, 1; phrases, 1." in dictionary.notes[-1] and is_dictionary(file)
    assert ("sela",) in listed(FILES[name])


@pytest.mark.parametrize(
    "content", ["word,tag\nkiru,N\n", "kiru\tN\n", "Kiru tama.", "\\ref 1\n\\tx kiru\n\\ps n\n"]
)
def test_what_may_be_a_text_is_not_plainly_a_dictionary(content):
    assert not is_dictionary(upload(content))


@pytest.mark.parametrize(
    ("cell", "classes"),
    [
        ("n, v", ["n", "v"]),
        ("n./v.tr", ["n.", "v.tr"]),
        ("N V", ["N", "V"]),
        ("Proper noun", ["Proper noun"]),
        ("n (m, f)", ["n (m, f)"]),
        ("NN|UTR", ["NN|UTR"]),
        ("NA", ["NA"]),
        ("?", []),
        ("n/a", []),
    ],
)
def test_a_cell_may_have_several_classes_or_none(cell, classes):
    assert listed(table([["Headword", "POS"], ["kiru", cell]])) == [("kiru", *classes)]


def test_a_list_without_a_header_takes_any_mark_for_a_word_or_a_tag():
    pairs = [("word", "NN"), ('"', '"'), ("?", "?"), ("-LRB-", "-LRB-"), ("#", "#"), ('"', "''")]
    content = "".join(f"{word}\t{tag}\n" for word, tag in pairs)
    assert listed(content) == pairs
    assert "-LRB-" in read_dictionary(upload(content), read(content).text).words


def test_a_headword_is_matched_as_the_text_spells_it():
    text = read("bason\t_\nhọc sinh\t_\ncafé\t_\nkiru\t_\n").text
    content = "\\lx bas-\n\\lc bason\n\\ps a\n\\lx học sinh\n\\ps b\n"
    content += "\\lx cafe\u0301\u200e\n\\ps c\n\\lx kiru2\n\\ps d\n\\va kiro\n"
    words = read_dictionary(upload(content), text).words
    assert words == {"bason": [0], "học sinh": [1], "café": [2], "kiru": [3]}


def test_unusual_columns_and_markers_are_asked_for_and_can_be_named():
    content = "Sana;Merkitys;Luokka\n" + "".join(f"w{n};g{n};{'nv'[n % 2]}\n" for n in range(40))
    with pytest.raises(PosmiError, match=r"(?s)not to be classes.*“3”: “n · v"):
        listed(content.partition("\n")[2])
    named = listed(content, layout=FileLayout(word_column="sana"), tag_column="Luokka")
    assert named[:2] == [("w0", "n"), ("w1", "v")] and len(named) == 40
    with pytest.raises(PosmiError, match=r"(?s)which column has the headwords.*“Sana”: “w0 · w1"):
        listed(content.replace("Luokka", "POS"))
    with pytest.raises(PosmiError, match=r"(?s)no marker such as.*“w”: “kiru”"):
        listed("\\w kiru\n\\p n\n")
    assert listed("\\w kiru\n\\p n\n", layout=FileLayout(("w",)), tag_column="\\p") == [
        ("kiru", "n")
    ]


def test_cldf_metadata_names_the_table_and_its_columns(tmp_path):
    terms = "http://cldf.clld.org/v1.0/terms.rdf#"
    columns = {"ID": "id", "Sana": "headword", "Luokka": "partOfSpeech"}
    schema = {"columns": [{"name": n, "propertyUrl": terms + p} for n, p in columns.items()]}
    entries = {"url": "sanat.csv", "dc:conformsTo": terms + "EntryTable", "tableSchema": schema}
    (metadata := tmp_path / "cldf-metadata.json").write_text(json.dumps({"tables": [entries]}))
    (tmp_path / "sanat.csv").write_text("ID,Sana,Luokka\n1,kiru,n\n")
    (tmp_path / "senses.csv").write_text("ID,Description,Entry_ID\n1,dog,1\n")
    for source in (tmp_path, metadata):
        (entry,) = read_entries(source).entries
        assert (entry.headword, entry.classes) == ("kiru", ("n",)) and is_dictionary(source)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LIFT[:600], "cut short"),
        (LIFT.replace("<lift", '<!DOCTYPE lift [<!ENTITY a "b">]><lift'), "entities"),
        ("<document><a>b</a></document>", "not a LIFT dictionary"),
        ("<lift/>", "no entries"),
        ('Headword,POS\nkiru,n\n"tama,v\nsela,v\n', "line 3: a quotation mark is not closed"),
        ("Headword,Gloss\nkiru,dog\n", "none of its words has a class.*“Gloss”"),
    ],
)
def test_a_bad_dictionary_is_explained(content, message):
    with pytest.raises(PosmiError, match=message):
        read_dictionary(upload(content), TEXT)


@given(
    st.lists(st.tuples(st.text("abŋ'", min_size=1), st.text('a ",;\n'), st.sampled_from("nv "))),
    st.sampled_from(",;\t"),
)
def test_whatever_a_spreadsheet_saves_is_read_back(rows, separator):
    rows = [("kiru", "dog", "n"), *rows]
    content = table([ROWS[0], *rows], delimiter=separator)
    assert listed(content) == [(word, *name.split()) for word, _, name in rows]


def test_a_table_may_have_several_columns_of_classes_and_a_morph_type():
    content = "Headword,Morph Type,POS 1,POS 2\na,stem,n,v\nb,,,v\nc,Suffix,n,\nd,,n or v,\n"
    assert listed(content) == [("a", "n", "v"), ("b", "v"), ("-c", "n"), ("d", "n", "v")]
    assert listed(content, tag_column="pos 2")[:2] == [("a", "v"), ("b", "v")]
    assert listed("Headword,Tags,Word class\na,animals,n\n") == [("a", "n")]


def test_glosses_are_not_taken_for_headwords():
    with pytest.raises(PosmiError, match="unclear which column has the headwords"):
        listed("Gloss,Part of Speech\ndog,n\ngo,v\n")


def test_real_dictionaries():
    lift = read_entries(shared("formats/field/apalai.lift")).counts()
    assert (lift["entries"], lift["affixes"]) == (136, 40)
    assert lift["with_class"] == 124  # two more have a class whose value is empty
    cldf = read_entries(shared("formats/field/daakaka_entries.csv"))
    toolbox = read_entries(shared("formats/field/daakaka_lexicon.sfm"))
    assert (len(cldf.entries), len(cldf.classes)) == (2167, 29)
    assert cldf.counts() == toolbox.counts() and cldf.classes == toolbox.classes
