"""The command that is printed with a table gives that table."""

import json
import shlex

import pytest
from typer.testing import CliRunner

import posmi_core as posmi
from posmi_core.cli import cli
from posmi_core.corpus.files import Upload
from posmi_core.corpus.formats.writers import write_corpus
from posmi_core.experiments import writers
from posmi_core.experiments.designs import Design, draft_experiment
from posmi_core.experiments.grids import stored_grids

DESIGN = Design(methods=("brown",), seeds=1, settings={"clusters": "3,4"}, held_out=0.2)


@pytest.fixture
def upload(corpus, tmp_path, monkeypatch):
    """Reads files as the page does, and leaves them in the working folder."""
    monkeypatch.chdir(tmp_path)
    rows = [line.split("\t") for line in "".join(write_corpus(corpus, "conllu")).split("\n")]
    for row in rows:
        row[4:5] = [f"é{len(row[1]) % 3}" for _ in row[4:5]]
    text = "\n".join(map("\t".join, rows))
    files = {"a b.conllu": text, "-c.conllu": text[: text.index("\n\n", 5_000)], "map.txt": ""}
    files["map.txt"] = "é0\tx\né1\tx\né2\ty\n"
    for name, content in files.items():
        (tmp_path / name).write_text(content, "utf-8" if name == "map.txt" else "latin-1")

    def read(*names, tag_map=None, **options):
        uploads = {name: Upload(name, (tmp_path / name).read_bytes()) for name in files}
        chosen = map(uploads.get, names)
        return posmi.read_corpus(
            *chosen, encoding="latin-1", tag_map=uploads.get(tag_map), **options
        )

    return read


def run(command, *more):
    return CliRunner().invoke(cli, [*shlex.split(command)[1:], "--quiet", *more])


def stored(workspace, *corpora):
    for corpus in corpora:
        workspace.add_corpus(corpus)
    reopened = [workspace.corpus(corpus.digest) for corpus in corpora]
    return draft_experiment(reopened, DESIGN).store(workspace)


@pytest.mark.parametrize(
    ("corpora", "options"),
    [
        ([["a b.conllu"], ["-c.conllu"]], {"tag_column": "XPOS"}),
        ([["a b.conllu", "-c.conllu"]], {"tag_column": 5, "tag_map": "map.txt"}),
        ([["-c.conllu"]], {"tag_column": "none", "format": "conllu"}),
    ],
)
def test_it_carries_the_reading_to_another_workspace(
    workspace, upload, tmp_path, monkeypatch, corpora, options
):
    grid = stored(workspace, *(upload(*names, **options) for names in corpora))
    assert grid.record.notes == () and "--device=cpu" in grid.record.command
    monkeypatch.setenv("POSMI_HOME", str(tmp_path / "elsewhere"))
    assert run(grid.record.command).exit_code == 0
    (again,) = stored_grids(posmi.Workspace())
    assert again.record.cells == grid.record.cells


@pytest.mark.slow
def test_a_corpus_that_no_file_gives_is_taken_from_the_workspace_and_that_is_said(
    workspace, upload, corpus, tmp_path
):
    first, other = upload("a b.conllu", tag_column="xpos"), upload("-c.conllu")
    pasted = posmi.read_corpus(Upload("Pasted text", b"One two. Three four. Five six. " * 9))
    grid = stored(workspace, first, other, joined := posmi.join_corpora(first, other), pasted)
    assert run(grid.record.command).exit_code == 0
    assert [own.id for own in stored_grids(workspace)] == [grid.id]
    for to in ("markdown", "latex", "csv"):
        assert writers.write_table(grid, to).count("takes it from the workspace") >= 3
    (saved := tmp_path / "saved.tsv").write_text("".join(write_corpus(joined, "tsv")), "utf-8")
    assert posmi.read_corpus(saved).digest == joined.digest
    workspace.delete_corpus(joined.digest)
    assert "has no corpus" in str(run(grid.record.command).exception)


def test_values_that_it_cannot_carry_are_named(corpus):
    design = Design(methods=("hmm",), settings={"dictionary": ["gold", None], "order": "bigram"})
    assert draft_experiment([corpus], design).notes[1:] == (
        "The command cannot carry the values of dictionary. Give them in Python.",
    )


def test_a_setting_that_no_method_has_gets_a_notice_in_python_and_from_the_command(upload, corpus):
    said = "None of these methods has the setting effort, so they train without it."
    with pytest.warns(UserWarning, match=said):
        posmi.experiment(corpus, "brown", seeds=1, effort="quick", device="cpu", progress=False)
    command = "posmi experiment ./-c.conllu --encoding=latin-1 --methods=brown --set=effort=quick"
    done = run(command, "--estimate", "--json")
    assert done.stderr == f"{said}\n" and json.loads(done.stdout)["runs"] == 3
