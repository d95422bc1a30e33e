"""A researcher's own objective and method, as the docs show them."""

import json
import os
import re
import subprocess
import sys
import tomllib

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.objectives import joint_brown, moments
from posmi_core.support.errors import PosmiError
from tests.helpers import POSMI, ROOT, SMALL, as_tsv, last, snapshots

DOCS = (ROOT / "docs/reference/python.md").read_text("utf-8").partition("## Your own objective")[2]
EXAMPLES = re.findall(r"```python\n(.*?)```", DOCS, re.S)

pytestmark = pytest.mark.usefixtures("own_methods")


def by_length(text, settings):
    for shift in range(4):
        yield [(len(word) + shift) % settings.clusters for word in text.words]


@pytest.mark.parametrize("code", EXAMPLES[:3])
def test_the_examples_in_the_docs_run_and_learn(code, corpus, monkeypatch, tmp_path):
    monkeypatch.setattr(posmi, "demo_corpus", lambda: corpus, raising=False)
    monkeypatch.chdir(tmp_path)
    exec(code, names := {})
    run, floor = names["run"], 100 * corpus.gold.counts.max() / len(corpus.text)
    assert run.record.package is None and run.scores["many_to_one"] > floor + 10
    posmi.export(run, "model", "model")
    text = "the zorble walked ."
    assert posmi.load_model("model").tag(text) == posmi.tag(run, text)
    assert len(posmi.neighbours(run, "zorble")) == 10 and posmi.refit(run).state == "finished"


@pytest.mark.slow
def test_a_registered_copy_of_an_objective_trains_and_measures_as_the_original(corpus):
    posmi.register_objective("copy", lambda log_q, log_p: joint_brown(moments(log_q, log_p)))
    ours, copy = (posmi.train(corpus, name, **SMALL) for name in ("joint-brown", "copy"))
    np.testing.assert_equal(copy.stored_state().arrays, ours.stored_state().arrays)
    assert copy.metrics()[-1]["objective"] == pytest.approx(
        ours.metrics()[-1]["objective"], rel=1e-4
    )
    for run, more in (
        (copy, {"parameters": "q-output"}),
        (ours, {"parameters": "embeddings", "batching": "sentence", "objectives": ["copy"]}),
    ):
        table = posmi.gradient_bias(run, "30,all", partitions=3, **more)
        numbers = table.set_index("objective")[
            ["bias", "noise", "gradient_norm", "value", "value_bias"]
        ]
        np.testing.assert_allclose(numbers.loc["copy"], numbers.loc["joint-brown"], atol=1e-9)
    assert any("copy" in str(trace.name) for trace in posmi.plot_bias(table).data)


def test_a_method_that_is_registered_again_is_trained_again(workspace, corpus, processes):
    scores = []
    for train in (by_length, lambda text, settings: np.arange(len(text.words)) % 5):
        posmi.register_method("mine", train)
        for _ in range(2):
            table = posmi.experiment(corpus, ["mine"], seeds=1, progress=False)
        scores.append(table["many_to_one"][0])
        assert scores[-1] == posmi.evaluate(posmi.fit(corpus, "mine"), corpus).many_to_one
    assert scores[0] != scores[1] and len(workspace.runs()) == 2


def test_a_registered_method_continues_from_any_snapshot(corpus):
    posmi.register_method("mine", by_length)
    states = [snapshot.state(True) for snapshot in snapshots("mine", corpus.text)]
    assert [state.step for state in states] == [1, 2, 3, 4]
    for state in states:
        assert next(snapshots("mine", corpus.text, state)).step == state.step
        end = last(snapshots("mine", corpus.text, state))
        np.testing.assert_equal(end.state(True).arrays, states[-1].arrays)


@pytest.mark.parametrize("train", [posmi.fit, posmi.train])
def test_an_error_keeps_its_type_its_cause_and_its_place(workspace, corpus, train):
    def broken(log_q, log_p):
        raise FloatingPointError("mine") from KeyError("first")

    posmi.register_objective("broken", broken)
    with pytest.raises(FloatingPointError, match="mine") as caught:
        train(corpus, "broken", **SMALL)
    assert isinstance(caught.value.__cause__, KeyError) and caught.traceback[-1].name == "broken"
    assert [run.state for run in workspace.runs()] == ["failed"] * (train is posmi.train)


@pytest.mark.parametrize(
    ("register", "given", "message"),
    [
        (posmi.register_objective, ("variational", min), "of its own"),
        (posmi.register_objective, ("a,b", min), "cannot be called"),
        (posmi.register_objective, ("mine", 3), "needs a function"),
        (posmi.register_objective, ("mine", lambda q, p: q), "one number"),
        (posmi.register_objective, ("mine", lambda q, p: q.sum().detach()), "no gradient"),
        (posmi.register_objective, ("mine", lambda q, p: q.sum() * np.nan), "finite number"),
        (
            posmi.register_method,
            ("mine", lambda text, _: text.tokens * 0),
            "each of the .* text.words",
        ),
        (posmi.register_method, ("mine", lambda text, _: text.counts), "from 0 to 12"),
        (posmi.register_method, ("mine", lambda *_: iter(())), "without a result"),
        (posmi.register_method, ("mine", lambda *_: {"a": min}, min), "JSON values"),
        (posmi.register_method, ("mine", lambda *_: {}, lambda _, text: [0]), "predict must give"),
    ],
)
def test_a_mistake_in_what_is_registered_is_explained(corpus, register, given, message):
    with pytest.raises(PosmiError, match=message):
        posmi.fit(corpus, register(*given).name).tag("a b")


def install(site, name, entry_points, code):
    (about := site / f"{name}-1.dist-info").mkdir(parents=True)
    (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    lines = (f"{key} = {module}" for key, module in entry_points.items())
    (about / "entry_points.txt").write_text("\n".join(["[posmi.methods]", *lines]))
    (site / f"{name}.py").write_text(code)


@pytest.mark.slow
def test_an_installed_package_serves_commands_and_workers_and_is_named_when_absent(
    workspace, corpus, tmp_path, monkeypatch
):
    project = tomllib.loads(re.search(r"```toml\n(.*?)```", DOCS, re.S)[1])["project"]
    install(
        site := tmp_path / "site", "lengths", project["entry-points"]["posmi.methods"], EXAMPLES[3]
    )
    install(site, "broken", {"broken": "broken"}, "1 / 0")
    (file := tmp_path / "corpus.tsv").write_text(as_tsv(corpus))
    paths = os.pathsep.join([str(site), *sys.path])
    done = subprocess.run(
        [*POSMI, "experiment", file, "--methods=by-length", "--seeds=1", "--json"],
        env=os.environ | {"PYTHONPATH": paths},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert "The methods of broken cannot be loaded" in done.stderr
    list(posmi.METHODS)  # so that this process has looked for packages already
    monkeypatch.syspath_prepend(site)  # its module could be imported now, but must not be
    (run,), (row,) = workspace.runs(), json.loads(done.stdout)
    assert posmi.evaluate(run).many_to_one == row["many_to_one"]
    for use in (
        lambda: posmi.tag(run, "a zorble"),
        lambda: posmi.gradient_bias(run),
        lambda: posmi.export(run, "model"),
    ):
        with pytest.raises(PosmiError, match=r"package lengths\. Install") as caught:
            use()
    assert workspace.problems() == [str(caught.value)] and "lengths" not in sys.modules
