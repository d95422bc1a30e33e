"""Every method on a real GPU, through the library, the command and the app."""

import json

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

import posmi_core as posmi
from posmi_core.cli import cli
from posmi_core.methods import METHODS
from posmi_core.methods.base import Resources
from posmi_core.numerics.devices import resolve_device
from tests.helpers import as_tsv, flags, last, small, snapshots, until
from tests.methods.test_devices import TOLERANCES, everything
from tests.pages.visits import errors, labelled, press, visit

ON_GPU = [name for name, method in METHODS.items() if method.gpu]
PAGES = ("train", "confusion", "map", "word", "compare", "lexicon", "teach", "tagger", "bias")


@pytest.fixture(scope="module")
def gpu():
    if (device := "mps" if torch.backends.mps.is_available() else resolve_device("auto")) == "cpu":
        pytest.skip("there is no GPU")
    return device


def command(*arguments):
    done = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


@pytest.mark.parametrize("method", ON_GPU)
def test_a_real_gpu_agrees_with_the_cpu(gpu, corpus, method):
    results = (everything(method, corpus.text, name, {}) for name in (gpu, "cpu"))
    for actual, expected in zip(*results, strict=True):
        np.testing.assert_allclose(actual, expected, atol=1e-2 + TOLERANCES.get(method, 0))


def test_a_consensus_repeats_itself(gpu, corpus):
    ends = (last(snapshots("consensus", corpus.text, None, Resources(gpu, n))) for n in (1, 3))
    np.testing.assert_equal(*(end.state(False).arrays for end in ends))


@pytest.mark.parametrize("method", METHODS)
def test_the_command_trains_and_tags(gpu, corpus, method, tmp_path):
    (file := tmp_path / "corpus.tsv").write_text(as_tsv(corpus))
    options = f"--method={method}", f"--device={gpu}", "--json", *flags(small(method))
    result = json.loads(command("train", file, *options))
    assert result["device"] == (gpu if METHODS[method].gpu else "cpu")
    (run,) = posmi.Workspace().runs()
    tagged = [
        command("tag", run.id, file, f"--device={name}").splitlines() for name in (gpu, "cpu")
    ]
    assert len(tagged[0]) >= len(corpus.text) and np.mean(np.equal(*tagged)) > 0.99


def test_the_app_trains_side_by_side_and_shows_every_page(gpu, workspace, run):
    app, methods = visit("train"), ["consensus", "universal", "variational"]
    labelled(app.get("button_group"), "Methods").set_value(methods).run()
    labelled(app.get("button_group"), "Device").set_value(gpu).run()
    assert errors(press(app, "Train")) == []
    started = [other for other in workspace.runs() if other.id != run.id]
    until(lambda: all(other.state in ("finished", "failed") for other in started))
    outcomes = {other.record.method: (other.state, other.record.device) for other in started}
    assert outcomes == dict.fromkeys(methods, ("finished", gpu))
    for other in started:
        for page in PAGES:
            assert errors(visit(page, run=other.id)) == []
