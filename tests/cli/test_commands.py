import json
import shlex
import subprocess
from itertools import product

import pytest
from sklearn.metrics import v_measure_score

from tests.helpers import POSMI, QUICK, ROOT, SMALL, flags


def test_inspect_counts(posmi, tmp_path):
    (path := tmp_path / "a.txt").write_text("a/X b/Y a/Y\nc/Y\n")
    counts = {"format": "word/tag", "sentences": 4, "tokens": 8, "types": 3, "tags": 2}
    assert counts.items() <= posmi("inspect", path, path, "--json").items()
    assert "75.00" in posmi("inspect", path)


def test_convert_goes_there_and_back(posmi, file, tmp_path):
    (other := tmp_path / "other").write_text(posmi("convert", file, "--to", "conllu"))
    assert posmi("convert", other, "--to", "tsv") == file.read_text()


@pytest.mark.slow
def test_the_reported_score_is_the_score_of_what_tag_prints(posmi, file):
    trained = posmi("train", file, "--clusters=9", "--seed=3", *flags(QUICK), "--json")
    assert trained["method"] == "consensus" and trained["seconds"] > 0
    printed, gold = (
        [line.split("\t") for line in text.splitlines() if line]
        for text in (posmi("tag", trained["run"], file), file.read_text())
    )
    (words, labels), (gold_words, tags) = (zip(*rows, strict=True) for rows in (printed, gold))
    assert words == gold_words and set(labels) <= set("012345678")
    assert trained["v_measure"] == pytest.approx(100 * v_measure_score(tags, labels))
    scores = posmi("evaluate", trained["run"], "--json")
    overall = ["many_to_one", "one_to_one", "v_measure", "variation_of_information"]
    assert list(scores) == [*overall, "by_tag"]
    assert all(scores[name] == trained[name] for name in overall)
    assert posmi("evaluate", trained["run"], file, "--json") == scores


@pytest.mark.slow
def test_untagged_text_trains_and_has_no_scores(posmi, file):
    trained = posmi("train", file, "--tag-column=none", *flags(QUICK), "--json")
    assert trained["clusters"] == 17 and "many_to_one" not in trained
    assert "no gold tags" in posmi("evaluate", trained["run"], fails=True)
    assert posmi("evaluate", trained["run"], file, "--json")["many_to_one"] > 30


def test_runs_are_listed_renamed_and_deleted(posmi, run):
    posmi("rename", run.id, "mine")
    (row,) = posmi("runs", "--json")
    assert {"run": run.id, "method": "variational", "state": "finished"}.items() <= row.items()
    assert "mine" in posmi("runs")
    posmi("delete", "mine")
    assert posmi("runs", "--json") == []


def test_neighbours_of_seen_and_unseen_words(posmi, run):
    for word in ("dog", "zorbling"):
        rows = posmi("neighbours", run.id, word, "--json")
        assert len(rows) == 10 and {"word", "similarity", "cluster"} <= rows[0].keys()
        assert word not in [row["word"] for row in rows]


@pytest.mark.slow
def test_bias_prints_a_row_per_objective_and_size(posmi, run):
    rows = posmi("bias", run.id, "--batch-sizes", "80,10", "--json")
    names = ["variational", "generalized-brown", "joint-brown"]
    assert [(row["batch_size"], row["objective"]) for row in rows] == [*product((10, 80), names)]
    assert all(row["noise"] > row["bias"] > 0 < row["gradient_norm"] for row in rows[:3])
    assert rows[0]["theorem"] == pytest.approx(rows[1]["bias"]) and rows[2]["theorem"] is None
    assert "cross-entropy" in posmi("bias", run.id, "--batch-sizes=10", "--control")
    assert "“0”" in posmi("bias", run.id, "--batch-sizes=0", fails=True)
    assert "partitions cannot be “1”" in posmi("bias", run.id, "--partitions=1", fails=True)


def test_methods_lists_the_settings(posmi):
    assert "word_dropout" in posmi("methods")
    assert posmi("methods", "--json")[0]["method"] == "consensus"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("inspect absent.txt", "absent.txt: No such file or directory."),
        ("convert FILE --to pdf", "pdf"),
        ("train FILE --set epochs", "KEY=VALUE"),
        ("train FILE --set epochs=0", "epochs cannot be “0”"),
        ("train FILE --clusters 3 --set clusters=4", "given twice"),
        ("train FILE --clusters 900", "word types"),
        ("tag absent FILE", "There is no run “absent”"),
    ],
)
def test_a_mistake_gets_one_message(posmi, file, arguments, message):
    said = posmi(*[file if x == "FILE" else x for x in arguments.split()], fails=True)
    assert message in said and "Unexpected" not in said


@pytest.mark.slow
def test_a_real_process_keeps_results_and_messages_apart(file):
    def call(*arguments):
        return subprocess.run([*POSMI, *arguments], capture_output=True, text=True, cwd=ROOT)

    trained = call(
        "train", file, "--method=variational", *flags(SMALL | {"iterations": 600}), "--json"
    )
    assert json.loads(trained.stdout)["state"] == "finished"
    assert "of 600" in trained.stderr
    file.write_text("")
    refused = call("inspect", file, "--json")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert refused.stderr == f"posmi: {file}, line 1: the file is empty.\n"


def test_a_dictionary_run_prints_tags_and_says_what_it_is(posmi, file):
    outcome = posmi("train", file, "--method=hmm", f"--set=dictionary={file}", "--json")
    assert outcome["weakly_supervised"] and "hmm (weakly supervised)" in posmi("runs")
    pairs = zip(
        posmi("tag", outcome["run"], file).split("\n"), file.read_text().split("\n"), strict=True
    )
    right = [ours == gold for ours, gold in pairs if gold]
    assert posmi("evaluate", outcome["run"], "--json")["accuracy"] == outcome["accuracy"]
    assert outcome["accuracy"] == pytest.approx(100 * sum(right) / len(right))
    references = [row["reference"] for row in posmi("references", outcome["run"], "--json")]
    assert references == ["random choice", "10 tagged sentences", "100 tagged sentences"]


@pytest.mark.parametrize(("method", "note"), [("brown", "bits"), ("anchor-hmm", "anchor")])
def test_clusters_lists_what_the_method_knows_of_them(posmi, corpus, file, method, note):
    rows = posmi("clusters", posmi("train", file, "--method", method, "--json")["run"], "--json")
    assert sum(row["tokens"] for row in rows) == len(corpus.text)
    assert len({row[note] for row in rows}) == 13


def test_correcting_refitting_and_taking_a_run_away(posmi, file, tmp_path):
    posmi("train", file, "--method=brown", "--name=a")
    assert "no cluster “99”" in posmi("edit", "a", "--name=0=X", "--pin=the=99", fails=True)
    assert "takes WORD=TAG" in posmi("edit", "a", "--pin=the", fails=True)
    assert "no edit to undo" in posmi("edit", "a", "--undo", fails=True)
    posmi("edit", "a", "--name=0=NOUN", "--name=1=a=b", "--merge=NOUN,2", "--pin==1+1=NOUN")
    assert len(posmi("edit", "a", "--split=NOUN", "--move=the=3", "--json")) == 2
    assert [row["step"] for row in posmi("edit", "a", "--undo", "--json")] == [1]
    assert posmi("evaluate", "a", "--json")["edited"] and "brown (edited)" in posmi("runs")
    assert len(posmi("review", "a", "--count=3", "--json")) == 3
    new = posmi("refit", "a", "--json")["run"]
    assert posmi("export", new, "--to=lexicon").startswith("word,count,cluster,name,")
    posmi("export", new, "--output", archive := tmp_path / "a.posmi")
    imported = posmi("import", archive, "--json")["run"]
    (text := tmp_path / "new.conllu").write_text(
        "# note\n1\t=1+1\tlemma\tSYM\t_\t_\t0\troot\t_\t_\n\n"
    )
    assert posmi("tag", imported, text, "--to=conllu") == text.read_text().replace(
        "SYM\t_", "SYM\tNOUN"
    )
    assert "no export “pdf”" in posmi("export", new, "--to=pdf", fails=True)
    assert "not a run" in posmi("import", file, fails=True)


@pytest.mark.slow
def test_new_text_is_split_with_the_corpuss_word_characters(posmi, tmp_path):
    (path := tmp_path / "a.txt").write_text("Ma' went. Pa' came, too.")
    posmi("train", path, "--method=brown", "--clusters=2", "--name=a", "--word-characters='")
    assert posmi("tag", "a", path).startswith("Ma'\t")
    rows = posmi("sweep", path, "--clusters=2,3", "--seeds=2", "--json")
    assert [row["clusters"] for row in rows] == [2, 3]


@pytest.mark.slow
def test_an_experiment_from_flags_or_toml_prints_the_command_that_repeats_it(posmi, file, tmp_path):
    arguments = "experiment", file, "--methods=brown,hmm", "--seeds=2", "--set=iterations=3"
    assert posmi(*arguments, "--estimate", "--json")["left"] == 4
    rows = posmi(*arguments, "--json")
    assert [(row["corpus"], row["method"], row["seeds"]) for row in rows] == [
        ("corpus", "brown", 2),
        ("corpus", "hmm", 2),
    ]
    toml = 'corpora = ["corpus.tsv"]\nmethods = ["brown", "hmm"]\n'
    toml += "seeds = 2\n[settings]\niterations = 3\n"
    (path := tmp_path / "grid.toml").write_text(toml)
    table = posmi("experiment", path)
    assert f"{rows[1]['many_to_one']:.1f} ± {rows[1]['many_to_one_sd']:.1f}" in table
    assert (
        posmi(*shlex.split(table.splitlines()[-1])[1:]) == table
        and len(posmi("runs", "--json")) == 4
    )
    (gap,) = posmi(*arguments, "--compare=hmm,brown", "--json")
    assert gap["difference"] == pytest.approx(rows[1]["many_to_one"] - rows[0]["many_to_one"])
    path.write_text("seeds = = 2")
    assert "line 1" in posmi("experiment", path, fails=True)


def test_a_models_file_takes_the_place_of_its_run(posmi, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    posmi("train", file, "--method=brown", f"--name={file.name}")  # the name of a file too
    posmi("edit", file.name, "--name=0=NOUN")
    expected = posmi("tag", file.name, file), posmi("evaluate", file.name, "--json")
    posmi("export", file.name, "--to=model", "--output=m")
    monkeypatch.setenv("POSMI_HOME", str(tmp_path / "elsewhere"))
    assert (posmi("tag", "m", file), posmi("evaluate", "m", file, "--json")) == expected
    assert "not a model" in posmi("tag", file, file, fails=True)
    assert not (tmp_path / "elsewhere").exists()


def test_a_deleted_run_is_restored_from_the_trash_until_that_is_emptied(posmi, file):
    id = posmi("train", file, "--method=brown", "--name=mine", "--json")["run"]
    posmi("delete", id)
    assert [(row["kind"], row["name"]) for row in posmi("trash", "--json")] == [("run", "mine")]
    posmi("restore", "mine")
    assert posmi("runs", "--json")[0]["run"] == id
    posmi("delete", id)
    assert posmi("trash", "--empty", "--json") == []
    assert "not in the trash" in posmi("restore", "mine", fails=True)
