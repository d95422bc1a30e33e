import re
from xml.etree import ElementTree

import pympi
import pytest
from lxml import etree

import posmi_core as posmi
from posmi_core.corpus.files import FileLayout, Upload
from posmi_core.exports.filling import fill_file
from tests.field_files import FLEX, SYMBOLIC, TIMED, TOOLBOX, elan
from tests.helpers import read, shared

NAME = 'é<&"{}'


@pytest.fixture(scope="module")
def model(corpus, tmp_path_factory):
    workspace = posmi.Workspace(tmp_path_factory.mktemp("filling"))
    run = posmi.train(corpus, "brown", clusters=6, workspace=workspace, progress=False)
    posmi.edit(run, name={cluster: NAME.format(cluster) for cluster in range(6)})
    return run.model()


def filled(model, data, encoding="utf-8"):
    """It must read as it did, and a second filling must change nothing."""
    result = fill_file(model, Upload("file", data), FileLayout(), encoding=encoding)
    assert read(result.data, encoding=encoding).digest == read(data, encoding=encoding).digest
    again = fill_file(model, Upload("file", result.data), FileLayout(), encoding=encoding)
    assert again.data == result.data and not again.guesses
    return result


def labels(model, data, encoding="utf-8"):
    """Of the words without a class of their own."""
    table = posmi.tokens(model, read(data, encoding=encoding))
    return table[table["gold"].isna() & table["word"].str.contains(r"\w")]["label"].tolist()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_flex_words_without_a_category_get_a_guess_in_a_note(model, encoding):
    data = FLEX.replace("utf-8", encoding).encode(encoding, "xmlcharrefreplace")
    result = filled(model, data)
    root = ElementTree.fromstring(result.data)
    notes = [item for item in root.iterfind(".//phrase/item") if item.get("type") == "note"]
    assert [note.get("lang") for note in notes] == ["en", "es", "es"]
    the, walks, home, a, cat, too = labels(model, data)
    assert [re.sub(r" \(\d+%\)", "", note.text) for note in notes] == [
        "Said twice.",
        f"posmi guessed: the {the}; walks {walks}; home {home}",
        f"posmi guessed: a {a}; cat, {cat}; too {too}",
    ]
    assert result.data.decode(encoding).count('"pos"') == FLEX.count('"pos"')
    assert result.kept == 1 and "change no analysis" in result.notes[0]


def test_a_real_flex_text_changes_by_its_guesses_alone(model):
    data = shared("formats/field/apalai.flextext").read_bytes()
    result = filled(model, data)
    assert (len(result.guesses), result.kept) == (311 - 257, 257)
    assert re.sub(rb"\s*<item[^>]*>posmi guessed[^<]*</item>", b"", result.data) == data


@pytest.mark.parametrize(
    ("end", "encoding"), [("\n", "utf-8"), ("\r\n", "cp1252"), ("\r", "utf-16")]
)
def test_toolbox_gains_a_line_under_each_block(model, end, encoding):
    data = TOOLBOX.replace("\n", end).encode(encoding)
    text = filled(model, data, encoding).data.decode(encoding)
    assert re.sub(rf"\\posmi_(guess|word) [^\r\n]*{end}", "", text).encode(encoding) == data
    dog, then, a, cat = labels(model, data, encoding)
    block = text.split("\\ps det ***   v" + end)[1].split(end * 2)[0]
    assert block.split(end)[-1].split() == ["\\posmi_guess", "***", dog, "***"]
    assert f"\\tx a cat{end}\\posmi_word a     cat{end}\\posmi_guess {a} {cat}{end}\\ft" in text
    back = read(text.encode(), tag_column="posmi_guess").gold
    assert [tag for tag in back.spell(back.tags) if tag] == [dog, then, a, cat]


def columns(line, in_bytes):
    """Where each item begins, after the marker."""
    line = line.partition(" ")[2]
    return [
        item.start()
        for item in re.finditer(rb"[^ ]+", line.encode("utf-8" if in_bytes else "cp1252"))
    ]


@pytest.mark.parametrize(
    ("block", "in_bytes"),
    [
        ("\\tx dööög    cät      x", True),
        ("\\tx dööög    cät      x\n\\ge dog      cat      x\n\\gf chien    chat     x", False),
        ("\\tx dööög    cät      x\n\\gf chien       chat      x\n\\ps ***", True),
        ("\\tx ö ä x\n\\gf a  b  c", True),
        ("\\tx dööög    cät\nx", True),
    ],
)
def test_each_guess_stands_under_its_word_and_below_the_whole_block(model, block, in_bytes):
    text = filled(model, f"\\ref 1\n{block}\n\\ft Free.\n".encode()).data.decode()
    *words, guesses = text.partition(block + "\n")[2].partition("\n\\ft")[0].split("\n")
    above = words[0] if words else block.split("\n")[0]
    assert len(columns(guesses, in_bytes)) == 3
    assert columns(guesses, in_bytes) == columns(above, in_bytes)
    assert above.split()[1:] == block.split()[1:4]


def test_a_real_toolbox_text_has_every_guess_under_its_word(model):
    data = shared("formats/field/kakabe_toolbox.txt").read_bytes()[:100_000].rpartition(b"\\ref")[0]
    lines = filled(model, data).data.decode().splitlines()
    guessed = [at for at, line in enumerate(lines) if line.startswith("\\posmi_guess")]
    assert len(guessed) > 100
    for at in guessed:
        words = next(x for x in lines[at::-1] if x.startswith(("\\tx", "\\posmi_word")))
        assert columns(lines[at], True) == columns(words, True)
        assert not lines[at + 1].startswith(("\\mb", "\\ge", "\\gr", "\\gf", "\\ps"))


def test_a_class_that_the_encoding_cannot_hold_is_refused(model):
    with pytest.raises(posmi.PosmiError, match=r"“é”.*ascii"):
        filled(model, b"\\tx a cat\n\\ft x\n", "ascii")


@pytest.mark.parametrize("words", [None, SYMBOLIC, TIMED, "real"])
def test_elan_gains_tiers_that_pympi_reads(model, tmp_path, words):
    path = shared("formats/field/chatino.eaf") if words == "real" else elan(tmp_path, words=words)
    (output := tmp_path / "out.eaf").write_bytes(filled(model, path.read_bytes()).data)
    old, new = (pympi.Elan.Eaf(str(own)) for own in (path, output))
    assert {name: new.tiers[name][:3] for name in old.tiers} == {
        name: tier[:3] for name, tier in old.tiers.items()
    }
    assert (new.timeslots, new.media_descriptors) == (old.timeslots, old.media_descriptors)
    ids = re.findall(r'ANNOTATION_ID="a(\d+)"', output.read_text())
    assert len(set(ids)) == len(ids)
    assert int(dict(new.properties).get("lastUsedAnnotationId", 10**9)) >= max(map(int, ids))
    guesses = []
    for name in set(new.tiers) - set(old.tiers):
        _, annotations, attributes, _ = new.tiers[name]
        assert (
            new.linguistic_types[attributes["LINGUISTIC_TYPE_REF"]]["CONSTRAINTS"]
            in new.constraints
        )
        assert {new.annotations[own[0]] for own in annotations.values()} == {
            attributes["PARENT_REF"]
        }
        guesses += [own[1] for own in annotations.values()] * name.startswith("posmi_guess")
    expected = labels(model, path.read_bytes())
    assert sorted(guesses) == sorted(expected) != []
    back = posmi.read_corpus(output, tag_column="posmi_guess").gold
    assert [tag for tag in back.spell(back.tags) if tag] == expected


@pytest.mark.parametrize("words", [None, SYMBOLIC, TIMED, "real"])
def test_a_filled_elan_file_is_valid(model, tmp_path, words):
    path = shared("formats/field/chatino.eaf") if words == "real" else elan(tmp_path, words=words)
    root = etree.fromstring(filled(model, path.read_bytes()).data)
    schema = shared(f"formats/schemas/EAFv{root.get('VERSION')}.xsd")
    etree.XMLSchema(file=schema).assertValid(root)
