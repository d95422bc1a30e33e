import gzip
import io
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest

import posmi_core as posmi
from posmi_core.corpus import containers
from posmi_core.corpus.files import Upload
from posmi_core.support import limits
from posmi_core.support.errors import PosmiError
from tests.helpers import as_tsv, read

FIRST, SECOND = "The\tDET\n1999\tNUM\n.\tPUNCT\n\n", '"\tPUNCT\nsat\tVERB\n\n'
FILES = {
    "b/x.words": '" sat\n',
    "b/x.tags": "PUNCT VERB\n",
    "a.tsv.gz": gzip.compress(FIRST.encode()),
    "README.md": "Not a corpus.",
    "__MACOSX/._a": b"\0",
}


def zipped(files):
    with ZipFile(data := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_a_folder_and_its_archives_give_the_same_corpus(tmp_path):
    ZipFile(io.BytesIO(packed := zipped(FILES))).extractall(folder := tmp_path / "corpus")
    (path := tmp_path / "corpus.zip").write_bytes(packed)
    for source in (folder, path, Upload("corpus.zip", zipped({"inner.zip": packed}))):
        corpus = posmi.read_corpus(source)
        assert (as_tsv(corpus), corpus.name) == (FIRST + SECOND, "corpus")
    assert as_tsv(posmi.read_corpus(folder / "b/x.words")) == SECOND


def test_a_packed_treebank_is_read_once_and_keeps_its_columns():
    row = "# note\n1\ta\tlemma\tX\t{}\t_\t0\troot\t_\t_\n2\tb\t_\tY\t{}\t_\t1\tdep\t_\t_\n\n"
    corpus = read(zipped({"t.conllu": row.format("_", "_"), "t.txt": "a b"}), "t.zip")
    run = posmi.train(corpus, "brown")
    assert posmi.export(run, "conllu").decode() == row.format(*run.labels())


def test_a_workbook_is_read_from_its_sheets_with_a_header():
    book = openpyxl.Workbook()
    book.active.append(["Notes on the corpus"])
    sheet = book.create_sheet()
    rows = [["Mine"], [], ["WORD", "Pos"], ["The", "DET"], [1999, "NUM"], [".", "PUNCT"], []]
    for row in [*rows, ['"', "PUNCT"], ["sat", "VERB"]]:
        sheet.append(row)
    book.save(data := io.BytesIO())
    assert as_tsv(read(data.getvalue(), "a.xlsx", encoding="latin-1")) == FIRST + SECOND


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(FIRST.encode())[:-9], "damaged"),
        (zipped(FILES)[:-30], "damaged"),
        (zipped({"README": "x"}), "no file to read"),
        (zipped({"[Content_Types].xml": "x"}), "office document"),
        (zipped({"xl/workbook.xml": "x"}), "workbook is damaged"),
        (zipped({"x.words": "a b\nc d", "x.tags": "X Y\nZ"}), "x.tags, line 2: expected 2 tags"),
        (zipped({"x.tags": "X Y"}), "ends in .words"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"a")))), "too deep"),
        (gzip.compress(b"a " * 5_000), "after unpacking"),
        (zipped(dict.fromkeys("abc", "a " * 1_000)), "after unpacking"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_or_oversized_archive_is_explained(monkeypatch, content, message):
    monkeypatch.setattr(limits, "MAX_INPUT_BYTES", 5_000)
    with pytest.raises(PosmiError, match=message):
        read(content)


def test_a_workbook_with_a_wild_row_number_is_refused(monkeypatch):
    monkeypatch.setattr(containers, "MOST_ROWS", 1_000)
    (book := openpyxl.Workbook()).active["A7"] = "word"
    book.save(data := io.BytesIO())
    with ZipFile(data) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    files[sheet] = files[sheet].replace(b'r="7"', b'r="4000000000"')
    with pytest.raises(PosmiError, match="rows in a sheet"):
        read(zipped(files), "a.xlsx")
