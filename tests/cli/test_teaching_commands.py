"""What the commands that teach and measure print for people."""

import re

import pytest

import posmi_core


@pytest.mark.slow
def test_figures_are_explained_and_keep_their_json_keys(posmi, copy_of, tmp_path):
    run, sheet = copy_of("kmeans", clusters=5), tmp_path / "sheet.csv"
    posmi_core.ask(run, 3).assign(tag=["n", "VERB", "junk"]).to_csv(sheet, index=False)
    printed = posmi("answer", run.id, sheet, "--read-tag", "n=NOUN", "--read-tag", "junk=")
    assert re.search(r"^added +2 +answers, entries and spot checks that were new", printed, re.M)
    assert posmi_core.answers(run)["tag"].tolist() == ["NOUN", "VERB"]
    printed, scores = posmi("evaluate", run.id), posmi("evaluate", run.id, "--json")
    assert re.search(r"^answered +2 +tokens that were given as answers", printed, re.M)
    assert re.search(r"^tag +tokens +precision +recall +f1$", printed, re.M)
    assert scores["edited"] and scores["answered"] == 2 and "True" not in printed
    assert sum(row["tokens"] for row in scores["by_tag"]) == len(run.corpus.text) - 2
    posmi_core.answer(run, posmi_core.ask(run, 5, check=True).assign(tag="NOUN"), check=True)
    assert re.search(r"^new_text_accuracy .* in new text", posmi("estimate", run.id), re.M)
    assert {"accuracy", "low", "high", "checked"} < posmi("estimate", run.id, "--json").keys()
