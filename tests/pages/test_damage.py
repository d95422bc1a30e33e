"""A damaged or newer run lies beside a good one."""

import json
import shutil

import pytest

import posmi_core as posmi
from posmi_core.experiments.grids import stored_grids
from posmi_core.support.errors import PosmiError
from tests.pages.visits import errors, visit

FILES = "run.json name.txt edits.json progress.json metrics.jsonl model.safetensors".split()
DAMAGE = {
    "emptied": lambda path: path.write_bytes(b""),
    "cut": lambda path: path.write_bytes(path.read_bytes()[:40]),
    "garbled": lambda path: path.write_bytes(b"\xff[1]\n2\n" * 9),
    "gone": lambda path: path.unlink(),
    "a folder": lambda path: (path.unlink(), path.mkdir()),
    "newer": lambda path: path.write_text('{"format": 99}\n'),
}


@pytest.fixture
def runs(workspace, corpus):
    for seed in (0, 1):
        posmi.train(corpus, "kmeans", seed=seed)
    posmi.experiment(corpus, "kmeans", seeds=2, progress=False)
    posmi.edit(workspace.runs()[0], name={0: "A"})
    return workspace.runs()


@pytest.mark.slow
def test_damage_to_any_file_gets_a_message_and_spares_the_other_run(workspace, runs, tmp_path):
    bad, good = runs
    for name in FILES:
        for kind, damage in DAMAGE.items():
            root = shutil.copytree(workspace.layout.root, tmp_path / f"{name} {kind}")
            damage(root / "runs" / bad.id / name)
            listed = (copy := posmi.Workspace(root)).runs()
            assert listed[-1].id == good.id and (len(listed) == 2 or len(copy.problems()) == 1)
            if name == "edits.json" and kind != "gone":
                assert name in copy.problems()[0]
            for run in listed:
                assert run.title and run.scores and run.state == "finished"
                assert run.progress.fraction in (0, 1) and isinstance(run.metrics(), list)
            assert stored_grids(copy)[0].table()["state"][0] == "finished"
            try:
                assert posmi.tag(copy.run(bad.id), "a dog")
            except PosmiError as error:
                unread = name == "edits.json" and kind in ("a folder", "newer")
                assert name in ("run.json", "model.safetensors") or unread, error
            copy.run(bad.id).delete()
            assert copy.problems() == [] and len(copy.runs()) == 1


@pytest.mark.parametrize("name", FILES[2:])
def test_the_good_runs_pages_still_draw(workspace, runs, name):
    bad, good = runs
    DAMAGE["garbled"](bad.folder / name)
    for page in ("train", "confusion", "experiments"):
        app = visit(page, run=good.id)
        assert errors(app) == [] and app.get(
            "bidi_component" if page == "train" else "plotly_chart"
        )
        assert len(app.sidebar.warning) == (name not in ("progress.json", "metrics.jsonl"))


def test_a_model_from_a_newer_method_is_not_misread(runs):
    path = runs[0].folder / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"method_version": 99}))
    with pytest.raises(PosmiError, match="newer posmi"):
        posmi.tag(runs[0], "a dog")
