import re
from xml.etree import ElementTree

import pympi
import pytest

import posmi_core as posmi
from posmi_core.corpus.files import Layout, Upload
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
    result = fill_file(model, Upload("file", data), Layout(), encoding=encoding)
    assert read(result.data, encoding=encoding).digest == read(data, encoding=encoding).digest
    again = fill_file(model, Upload("file", result.data), Layout(), encoding=encoding)
    assert again.data == result.data and not again.guesses
    return result


def labels(model, data, encoding="utf-8"):
    """Of the words without a class of their own."""
    table = posmi.tokens(model, read(data, encoding=encoding))
    return table[table["gold"].isna() & table["word"].str.contains(r"\w")]["label"].tolist()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_flex_words_without_a_category_get_a_guess(model, encoding):
    data = FLEX.replace("utf-8", encoding).encode(encoding, "xmlcharrefreplace")
    result = filled(model, data)
    items = [
        w.findall("item[@type='pos']") for w in ElementTree.fromstring(result.data).iter("word")
    ]
    walks, home = labels(model, data)[1:3]
    assert [[(item.text, item.get("analysisStatus")) for item in own] for own in items] == [
        [("art", "guess")],
        [("n", None)],
        [(walks, "guessByStatisticalAnalysis")],
        [(home, "guessByStatisticalAnalysis")],
        [],
    ]
    assert result.kept == 2 and "not divided into words" in result.notes[0]


def test_a_real_flex_text_changes_by_its_guesses_alone(model):
    data = shared("formats/field/apalai.flextext").read_bytes()
    result = filled(model, data)
    assert (len(result.guesses), result.kept) == (311 - 257, 257)
    assert re.sub(rb"\s*<item[^>]*guessByStatistical[^<]*</item>", b"", result.data) == data


@pytest.mark.parametrize(
    ("end", "encoding"), [("\n", "utf-8"), ("\r\n", "cp1252"), ("\r", "utf-16")]
)
def test_toolbox_gains_a_line_under_each_block(model, end, encoding):
    data = TOOLBOX.replace("\n", end).encode(encoding)
    text = filled(model, data, encoding).data.decode(encoding)
    assert re.sub(rf"\\posmi_guess [^\r\n]*{end}", "", text).encode(encoding) == data
    dog, then, a, cat = labels(model, data, encoding)
    assert f"\\ps det ***   v{end}\\posmi_guess *** {dog} ***{end}{end}" in text
    assert f"\\tx a cat{end}\\posmi_guess {a} {cat}{end}\\ft" in text
    back = read(text.encode(), tag_column="posmi_guess").gold
    assert [tag for tag in back.spell(back.tags) if tag] == [dog, then, a, cat]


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
