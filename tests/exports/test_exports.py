import csv
import io
import json
from html.parser import HTMLParser
from zipfile import ZipFile

import conllu
import numpy as np
import openpyxl
import pytest

import posmi_core as posmi
from posmi_core.corpus.files import Upload
from posmi_core.corpus.vectors import read_vectors
from posmi_core.support import limits
from posmi_core.support.errors import PosmiError
from tests.helpers import as_tsv, read, shared, small

ODD = ["=1+1", "<b>", "<script>x</script>", "two words", "007", '"', "http://a.b"]
NAME = "=<i> x"


@pytest.fixture
def run(corpus):
    odd = "".join(f"{word}\tX\n" for word in ODD) + "\n"
    run = posmi.train(read(as_tsv(corpus) + odd * 5, "<u>.tsv"), "brown", name="<s>")
    posmi.edit(run, name={0: NAME}, merge=[[1, 2]], pin=dict.fromkeys(ODD, 0))
    return run


def test_the_lexicon_keeps_words_as_text_in_csv_and_xlsx(run):
    rows = {
        r["word"]: r
        for r in csv.DictReader(io.StringIO(posmi.export(run, "lexicon").decode("utf-8-sig")))
    }
    assert len(rows) == len(run.corpus.text.words)
    assert (rows["'=1+1"]["name"], rows["<b>"]["count"], rows['"']["pinned"]) == (
        "'" + NAME,
        "5",
        "True",
    )
    book = openpyxl.load_workbook(io.BytesIO(posmi.export(run, "xlsx")))
    cells = {row[0].value: row for row in book["Words"].iter_rows(min_row=2)}
    assert tuple(cells) == run.corpus.text.words and book["Clusters"].max_row == len(
        run.cluster_names
    )
    for word in ODD:
        assert [cell.value for cell in cells[word][:4]] == [word, 5, 0, NAME]
        assert [cell.data_type for cell in cells[word][:4]] == list("snns") and not cells[word][
            0
        ].hyperlink


def test_tagged_text_reads_back(run):
    tagged = posmi.tag(run, run.corpus)
    assert posmi.export(run, "tsv").decode() == "".join(
        "".join(f"{word}\t{label}\n" for word, label in sentence) + "\n" for sentence in tagged
    )
    parsed = conllu.parse(posmi.export(run, "conllu").decode())
    assert [
        [(t["form"], t["xpos"].replace("_", " ")) for t in sentence] for sentence in parsed
    ] == tagged


@pytest.mark.parametrize("name", ["en_ewt_ranges_empty.conllu", "de_conllx.conll"])
def test_conllu_keeps_all_but_xpos_after_the_file_is_gone_and_beside_other_text(tmp_path, name):
    original = shared(f"formats/{name}").read_text()
    (path := tmp_path / name).write_bytes(
        original.rstrip().replace("\n", "\r\n").encode("utf-8-sig")
    )
    run = posmi.train(
        posmi.join_corpora(posmi.read_corpus(path), read("More words.")), "brown", clusters=5
    )
    path.unlink()
    moved = posmi.import_run(
        Upload("run", posmi.export(run, "run")), workspace=posmi.Workspace(tmp_path / "other")
    )
    *ours, added = conllu.parse(posmi.export(moved, "conllu").decode())
    labels = iter(run.labels().tolist())
    for sentence, theirs in zip(ours, conllu.parse(original), strict=True):
        assert sentence.metadata == theirs.metadata
        assert list(sentence) == [
            t | {"xpos": str(next(labels))} if isinstance(t["id"], int) else t for t in theirs
        ]
    assert [(t["form"], t["xpos"]) for t in added] == list(
        zip(["More", "words", "."], map(str, labels), strict=True)
    )


def test_paths_are_a_full_binary_tree_over_the_edited_clusters(run):
    rows = [line.split("\t") for line in posmi.export(run, "paths").decode().splitlines()]
    words = posmi.lexicon(run).set_index("word")
    assert {word: int(count) for _, word, count in rows} == words["count"].to_dict()
    leaves = {(bits, words["cluster"][word]) for bits, word, _ in rows}
    assert len(leaves) == len(dict(leaves)) == words["cluster"].nunique()
    assert sum(2.0 ** -len(bits) for bits, _ in leaves) == 1
    assert not any(a != b and a.startswith(b) for a, _ in leaves for b, _ in leaves)


def test_vectors_give_the_runs_neighbours(run):
    words = [word.replace(" ", "_") for word in run.corpus.text.words]
    vectors = read_vectors(Upload("v", posmi.export(run, "vectors")), words)
    assert list(vectors.words) == words
    nearest = posmi.neighbours(run, words[0], count=1).iloc[0]
    assert (vectors.values @ vectors.values[0])[1:].max() == pytest.approx(
        nearest["similarity"], abs=1e-3
    )


@pytest.mark.slow
def test_the_report_is_self_contained_and_its_words_are_text(run):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda *tag: tags.append(tag), texts.append
    parser.feed(posmi.export(run, "report").decode())
    assert {*ODD, NAME, "<s> (edited)", "<u>"} <= set(texts)
    assert not {name for name, _ in tags} & {"script", "link", "img", "i", "u", "s"}
    assert not {key for _, attributes in tags for key, _ in attributes} & {"src", "href"}


@pytest.mark.slow
@pytest.mark.parametrize("method", ["consensus", "variational", "hmm"])
def test_a_run_travels_whole_as_one_file(corpus, tmp_path, method):
    run = posmi.train(
        corpus, method, **small(method), **({"dictionary": "gold"} if method == "hmm" else {})
    )
    posmi.edit(run, name={0: "A"}, pin={"zorble": "A"})
    posmi.export(run, "run", path := tmp_path / "run.posmi")
    other = posmi.import_run(path, workspace=(elsewhere := posmi.Workspace(tmp_path / "other")))
    assert posmi.import_run(path, workspace=elsewhere) == other and elsewhere.runs() == [other]
    for ask in (
        posmi.evaluate,
        lambda r: posmi.tag(r, "The zorble blicked."),
        lambda r: (r.title, r.metrics()),
    ):
        assert ask(other) == ask(run)
    posmi.undo(other)
    np.testing.assert_array_equal(other.labels(), run.labels(edited=False))


def rewritten(data, change):
    with ZipFile(io.BytesIO(data)) as old, ZipFile(new := io.BytesIO(), "w") as archive:
        for name, content in change({name: old.read(name) for name in old.namelist()}).items():
            archive.writestr(name, content)
    return Upload("run.posmi", new.getvalue())


def with_record(**fields):
    name = "runs/run/run.json"
    return lambda files: files | {name: json.dumps(json.loads(files[name]) | fields)}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda files: {"notes.txt": b"hello"}, "not a run that posmi exported"),
        (lambda files: files | {"runs/run/model.safetensors": b"junk"}, "damaged"),
        (lambda files: {n: c for n, c in files.items() if "words" not in n}, "missing"),
        (with_record(format=99), "newer posmi"),
        (with_record(corpus="../.."), "do not fit"),
        (with_record(settings={"clusters": 3}), "do not fit"),
    ],
)
def test_a_bad_file_is_refused_and_leaves_nothing(run, tmp_path, change, message):
    elsewhere = posmi.Workspace(tmp_path / "other")
    with pytest.raises(PosmiError, match=message):
        posmi.import_run(rewritten(posmi.export(run, "run"), change), workspace=elsewhere)
    assert list(elsewhere.layout.root.iterdir()) == []


def test_an_import_takes_out_only_its_own_files_and_only_so_much(run, tmp_path, monkeypatch):
    strays = dict.fromkeys(["../stray", "runs/run/../../../stray", "runs/run/stray.py"], b"x")
    file = rewritten(posmi.export(run, "run"), lambda files: files | strays)
    assert posmi.import_run(file).state == "finished" and not list(tmp_path.rglob("stray*"))
    monkeypatch.setattr(limits, "MAX_ARCHIVE_BYTES", 1_000)
    with pytest.raises(PosmiError, match="after unpacking"):
        posmi.import_run(file)
