"""What posmi writes for a spreadsheet comes back whole from a real one."""

import shutil
import subprocess

import openpyxl
import pandas as pd
import pytest

import posmi_core as posmi
from posmi_core.analysis.tables import to_xlsx

SOFFICE = shutil.which("soffice") or shutil.which("libreoffice")
CSV = "44,34,76"  # commas, double quotes and UTF-8
SENTENCES = [["the", "-ka", "=1+1", "dög", "."], ["a", '"', "007", "1/2", ",", "cat", "."]]

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not SOFFICE, reason="LibreOffice is absent")]


def saved_again(paths, kind, folder):
    """Open the files in LibreOffice, and save them as xlsx or csv."""
    command = [SOFFICE, f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    if kind == "csv":
        command.append(f"--infilter=CSV:{CSV}")
        kind = f"csv:Text - txt - csv (StarCalc):{CSV}"
    command += ["--convert-to", kind, "--outdir", folder / "saved", *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    return [folder / "saved" / path.name for path in paths]


def test_sheets_and_a_filled_workbook_survive_libreoffice(tmp_path):
    corpus = posmi.corpus_from_sentences(SENTENCES * 3)
    run = posmi.train(corpus, "brown", clusters=3, progress=False)
    posmi.edit(run, name={0: "-ka", 1: "=N", 2: "é"})
    book, sheet, table, filled = (
        tmp_path / name for name in ("a.xlsx", "a.csv", "t.xlsx", "f.xlsx")
    )
    table.write_bytes(to_xlsx({"Text": posmi.tokens(run)[["sentence", "word"]]}))
    labels = posmi.fill(run, table, filled)["posmi_tag"].tolist()
    asked = posmi.ask(run, 12, output=book)
    posmi.ask(run, 12, output=sheet)
    tags = ["-ka", "é", "=N"] * 4

    typed = openpyxl.load_workbook(book)
    for row, tag in enumerate(tags, 2):
        typed.active.cell(row, 4, tag).data_type = "s"
    typed.save(book)
    rows = pd.read_csv(sheet, dtype=str, keep_default_na=False)
    rows.assign(tag=[tag if tag == "é" else f"'{tag}" for tag in tags]).to_csv(sheet, index=False)
    book, filled = saved_again([book, filled], "xlsx", tmp_path)
    (sheet,) = saved_again([sheet], "csv", tmp_path)

    back = posmi.read_corpus(filled, tag_column="posmi_tag")
    assert [words for words, _ in back.sentences()] == SENTENCES * 3
    assert list(back.gold.spell(back.gold.tags)) == labels
    expected = sorted(zip(asked["sentence"], asked["token"], tags, strict=True))
    for seed, answers in enumerate((book, sheet), 1):
        fresh = posmi.train(corpus, "brown", clusters=3, seed=seed, progress=False)
        posmi.answer(fresh, answers)
        given = posmi.answers(fresh)[["sentence", "token", "tag"]]
        assert sorted(given.itertuples(index=False, name=None)) == expected
