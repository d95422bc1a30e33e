import csv
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import posmi_core as posmi
from posmi_core.corpus.files import FileLayout, Upload
from posmi_core.exports.filling import fill_file
from posmi_core.support.errors import PosmiError

SENTENCES = [["the", "dog", "walks", "."], ["a", "cat", ",", '"', "=1", "."]]
ROWS = [[str(n), w, "N" * (w == "dog")] for n, words in enumerate(SENTENCES, 1) for w in words]


@pytest.fixture(scope="module")
def model(corpus):
    return posmi.fit(corpus, "brown", clusters=6, progress=False)


def labels(model):
    return [label for sentence in model.tag(SENTENCES) for _, label in sentence]


def filled(model, data, name="table.csv", **options):
    return fill_file(model, Upload(name, data), FileLayout(), **options).data


@pytest.mark.slow
@given(
    notes=st.lists(st.text('a,;"\n é', max_size=5), min_size=len(ROWS), max_size=len(ROWS)),
    separator=st.sampled_from(",;"),
    end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_a_table_gains_two_columns_and_keeps_all_else(
    model, notes, separator, end, encoding, quoting
):
    rows = [["sentence", "word", "pos", "note"]]
    rows += [[*row, note] for row, note in zip(ROWS, notes, strict=True)]
    style = {"delimiter": separator, "lineterminator": end, "quoting": quoting}
    csv.writer(text := io.StringIO(newline=""), **style).writerows(rows)
    data = filled(model, text.getvalue().encode(encoding), encoding=encoding)
    again = list(csv.reader(io.StringIO(data.decode(encoding), newline=""), delimiter=separator))
    assert [row[:4] for row in again] == rows
    assert [row[4] for row in again] == ["posmi_tag", *labels(model)]
    assert all(0 < float(row[5]) <= 1 for row in again[1:])
    rest = iter(data.decode(encoding))
    assert all(character in rest for character in text.getvalue())  # nothing was taken out
    assert filled(model, data, encoding=encoding) == data


def test_a_workbook_keeps_its_styles_formulas_and_other_sheets(model):
    book = openpyxl.Workbook()
    for row in [["sentence", "word", "pos"], *ROWS]:
        book.active.append(row)
    book.active["B10"].data_type = "s"
    book.active["B2"].font = openpyxl.styles.Font(bold=True)
    book.create_sheet("Sums")["A1"] = "=1+1"
    book.save(stream := io.BytesIO())
    data = filled(model, filled(model, stream.getvalue(), "a.xlsx"), "a.xlsx")
    again = openpyxl.load_workbook(io.BytesIO(data))
    assert again.active["B2"].font.bold and again["Sums"]["A1"].value == "=1+1"
    table = pd.read_excel(io.BytesIO(data), dtype=str)
    assert list(table) == ["sentence", "word", "pos", "posmi_tag", "posmi_probability"]
    assert table["posmi_tag"].tolist() == labels(model)


def test_a_dataframe_comes_back_with_its_index_and_two_more_columns(model):
    table = pd.DataFrame(ROWS, columns=["sentence", "word", "note"], index=range(50, 60))
    table.loc[51, "note"] = "two\nlines"
    again = posmi.fill(model, table)
    pd.testing.assert_frame_equal(again.iloc[:, :3], table)
    assert again["posmi_tag"].tolist() == labels(model)


def test_a_row_that_is_a_sentence_gets_a_class_for_each_word(model):
    data = filled(model, b"id,text\n1,the dog walks.\n")
    assert data.decode().split("\n")[1].split(",")[2].split() == labels(model)[:3]


@pytest.mark.parametrize(
    ("data", "cause"), [(b"Some words. And more.", "no place for classes"), (b"", "empty")]
)
def test_what_cannot_be_filled_is_refused_and_nothing_is_written(model, tmp_path, data, cause):
    (tmp_path / "in.txt").write_bytes(data)
    with pytest.raises(posmi.PosmiError, match=cause):
        posmi.fill(model, tmp_path / "in.txt", tmp_path / "out.txt")
    assert not (tmp_path / "out.txt").exists()


def test_a_run_whose_log_is_damaged_fills_no_dataframe(copy_of):
    posmi.edit(run := copy_of("brown", clusters=6), name={0: "N"})
    log = run.folder / "edits.json"
    log.write_text(log.read_text()[:30])
    with pytest.raises(PosmiError, match="--accept-loss"):
        posmi.fill(run, pd.DataFrame({"word": SENTENCES[0]}))
