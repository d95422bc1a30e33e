import pandas as pd
import pytest

import posmi_core as posmi
from posmi_core.experiments.batch_sizes import Study, plan_study, study_finding, summarise
from tests.helpers import SMALL


@pytest.mark.parametrize(("unit", "budget"), [("tokens", 3_000), ("steps", 7)])
def test_every_run_gets_the_same_budget(workspace, corpus, unit, budget):
    study = Study(
        methods=["joint-brown"], batch_sizes=[70, 1000], seeds=1, unit=unit, **{unit: budget}
    )
    grid = plan_study(workspace, corpus, study, SMALL)
    grid.start()
    grid.wait()
    table = grid.table()
    if unit == "steps":
        assert table["step"].tolist() == [7, 7]
    else:
        assert (
            (budget <= table["tokens"]) & (table["tokens"] < budget + table["batch_size"])
        ).all()
        low, high = sorted(table["tokens"])
        assert grid.record.title.startswith(f"2 runs of {low:,} to {high:,} tokens")


def test_a_batch_past_the_budget_is_refused_in_the_forms_words(workspace, corpus):
    with pytest.raises(posmi.PosmiError, match="One batch of 1,000 tokens is more than the 400"):
        plan_study(workspace, corpus, Study(tokens=400))
    with pytest.raises(posmi.PosmiError) as refusal:
        Study.parse({"tokens": 0})
    assert refusal.value.by_titles.startswith("Tokens cannot be")


def test_remedies_become_settings_and_repeat_no_run(workspace, corpus):
    remedies = ["none", "moving average", "warm start", "both"]
    study = Study(remedies=remedies, batch_sizes=[10], seeds=1, steps=100, unit="steps")
    cells = plan_study(workspace, corpus, study).record.cells
    chosen = [(c.settings["moving_average"], c.settings["warm_start"]) for c in cells]
    assert chosen == [(0, 0), (0.9, 0), *[(0, 0), (0.9, 0), (0, 50), (0.9, 50)] * 2]
    with pytest.raises(posmi.PosmiError, match="from 1 to 2,000 runs"):
        plan_study(workspace, corpus, Study(seeds=100, remedies=remedies))


def test_the_finding_is_read_off_the_finished_runs():
    rows = [
        *(("variational", "none", 80, 60), ("variational", "none", 80, 70)),
        *(("variational", "none", 10, 50), ("joint-brown", "none", 10, 40)),
        *(("joint-brown", "both", 10, 58), ("joint-brown", "both", 80, 99)),
    ]
    cells = pd.DataFrame(rows, columns=["method", "remedy", "batch_size", "many_to_one"])
    summary = summarise(cells.assign(state=["finished"] * 5 + ["running"]))
    assert summary.iloc[-1].tolist() == ["variational", "none", 80, 2, 65, 60, 70]
    plain = "At the best batch size, the accuracy is 65.0% for Variational (at 80) and 40.0% for "
    plain += "Joint Brown (at 10)."
    assert study_finding(summary[summary["remedy"] == "none"]) == plain
    both = "58.0% for Joint Brown (at 10, with a moving average and a warm start)"
    assert study_finding(summary) == (f"{plain} The remedy that gains most gives {both}.")
    remedied = summary[summary["batch_size"] == 10].drop_duplicates("method", keep="last")
    said = study_finding(remedied.assign(remedy="both"))
    assert f"Variational (at 10, with a moving average) and {both}" in said
