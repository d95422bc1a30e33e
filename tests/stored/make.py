"""Makes a workspace of today's format, with what it holds: `python -m tests.stored.make`.

It never replaces one. What a release stored stays as it is, for every later release to open.
"""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import posmi_core as posmi
from posmi_core.corpus.files import Upload
from posmi_core.corpus.formats.writers import write_corpus
from posmi_core.corpus.text import Gold
from posmi_core.experiments.grids import stored_grids
from posmi_core.jobs.training import start_run
from posmi_core.model.planning import plan_run
from posmi_core.store.frames import read_frames
from posmi_core.store.versions import FORMAT
from tests.helpers import SMALL, read, small, until

SENTENCE = [["the", "dog", "zorbles", "字", "."]]
NEW_TEXT = posmi.corpus_from_sentences(SENTENCE).text
FIELD_TEXT = "\\ref 1\n\\tx ka mo ti\n\\ft Go home.\n\n\\ref 2\n\\tx ka su\n\\ft Go away.\n"
GLOSSED_TEXT = "".join(
    f"\\ref {number}\n\\tx {text}\n\\mb {morphemes}\n\\ge {glosses}\n\\ft {translation}\n\n"
    for number, (text, morphemes, glosses, translation) in enumerate(
        [
            ("kamo ti", "ka- mo ti", "3SG- go home", "She goes home."),
            ("kasu pelu", "ka- su pelu", "3SG- see dog", "She sees a dog."),
            ("pelu kamo", "pelu ka- mo", "dog  3SG- go", "The dog goes."),
        ]
    )
)


def facts(run):
    """All that a user can ask of a run, but for what needs a download or rounding."""
    return {
        "about": [run.title, run.state, run.record.method, list(run.cluster_names)],
        "settings": run.settings.model_dump(mode="json"),
        "scores": run.scores,
        "curve": run.metrics()[-1],
        "edits": [entry.summary for entry in run.edits.entries],
        "labels": " ".join(map(str, run.labels())),
    }


def posteriors(run):
    if run.record.method in ("imported", "pretrained"):
        return None
    return run.tagger().posteriors(NEW_TEXT).astype(float).round(4).tolist()


def additions(workspace):
    """What format 3 brought."""
    return {
        "metadata": {
            record.digest: list(map(corpus.about, range(corpus.text.sentence_count)))
            for record in workspace.corpora()
            if (corpus := workspace.corpus(record.digest))
        },
        "answers": {run.id: posmi.answers(run).to_csv() for run in workspace.runs()},
        "checks": {run.id: len(run.corrections.checks) for run in workspace.runs()},
        "frames": {run.id: len(read_frames(run.folder)) for run in workspace.runs()},
    }


def more_additions(workspace):
    """What format 4 brought."""

    def layers(corpus):
        size, found = len(corpus.text), corpus.layers
        return [
            [[one.language, list(one.sentences)] for one in found.translations],
            [layer and layer.spell(0, size) for layer in (found.glosses, found.morphemes)],
            {word: list(meanings) for word, meanings in found.meanings.items()},
        ]

    def answers(said):
        sources = [sorted(said.sentence_sources.values()), said.entry_sources]
        return [*sources, sorted(said.skipped_checks), sorted(said.split_off), len(said.either)]

    return {
        "layers": {one.digest: layers(workspace.corpus(one.digest)) for one in workspace.corpora()},
        "answers": {run.id: answers(run.corrections) for run in workspace.runs()},
    }


def model_facts(model):
    """What a model's file must always say, since it never learns again."""
    return [model.tag(SENTENCE), list(model.estimate or ()), model.corrections.answer_count]


def experiments(workspace):
    columns = ["method", "run", "state", "many_to_one"]
    return {
        grid.id: grid.table()[columns].fillna({"run": "deleted"}).to_numpy().tolist()
        for grid in stored_grids(workspace)
    }


def few(method):
    return small(method) | ({} if method == "universal" else {"clusters": 3})


def teach_in_format_4(workspace, corpus, shared):
    """Make a run with layers and every kind of answer, and runs of its model's file."""
    glossed = read(
        GLOSSED_TEXT, "glossed.sfm", word_list=Upload("words.csv", b"word,gloss\nti,home\n")
    )
    layers = glossed.layers
    assert layers.translations and layers.glosses and layers.morphemes and layers.meanings
    run = posmi.train(glossed, "universal", name="glossed", **shared)
    rows = posmi.tokens(run)[["sentence", "token"]]
    posmi.answer(run, rows[:2].assign(tag=["VERB", "NOUN/7"]))
    posmi.answer(run, rows[2:5].assign(tag=["VERB", "?", "NOUN"]), check=True)
    posmi.answer(run, Upload("entries.csv", b"headword,pos\npelu,NOUN\nzo,ADV\n"))
    posmi.answer(run, read("kazo\tVERB\nti\tNOUN\n\n", "neighbour.tsv"), kind="sentences")
    posmi.export(run, "model", file := workspace.layout.root / "taught.model")
    again = posmi.import_run(file, corpus, workspace=workspace)
    posmi.answer(again, posmi.ask(again, 3).assign(tag=["NOUN", "VERB", "DET"]))
    posmi.export(again, "model", workspace.layout.root / "taught twice.model")
    posmi.import_run(file, glossed, workspace=workspace).rename("untaught import")


def fill(workspace):
    text = "# A synthetic corpus.\n" + "".join(write_corpus(posmi.demo_corpus(12), "conllu"))
    corpus, shared = read(text, "demo.conllu"), {"workspace": workspace, "progress": False}
    runs = {
        method: posmi.train(corpus, method, device="cpu", **few(method), **shared)
        for method in posmi.METHODS
        if method not in ("generalized-brown", "joint-brown")  # stored as variational is
    }
    posmi.train(corpus, "hmm", dictionary="gold", iterations=3, **shared)
    posmi.train(read("Un été. Deux étés, sans étiquettes."), "kmeans", clusters=2, **shared)
    values = SMALL | {"clusters": 3, "iterations": 400, "embeddings": "corpus"}
    stopped, job = start_run(workspace, plan_run(corpus, "variational", values, "cpu"))
    until(lambda: stopped.has_model)
    stopped.stop(wait=True)
    job.wait()
    posmi.edit(run := runs["consensus"], name={0: "Nom"}, add=["new"], split=[1])
    posmi.edit(run, merge=[(1, 2)], move={"the": "Nom"}, pin={"dog": "new"})
    posmi.refit(run)
    questions = posmi.ask(taught := runs["universal"], 3)
    posmi.answer(taught, questions.assign(tag=["NOUN", "VERB", "ideophone"]))
    posmi.answer(taught, posmi.ask(taught, 3, check=True).assign(tag="NOUN"), check=True)
    posmi.answer(taught, {"the": ["DET"], "dog": ["NOUN", "VERB"]})
    posmi.edit(taught, split=[int(posmi.lexicon(taught)["cluster"].mode()[0])])
    posmi.train(read(FIELD_TEXT, "field.sfm"), "kmeans", clusters=2, **shared)
    teach_in_format_4(workspace, corpus, shared)
    posmi.import_run(Upload("paths", posmi.export(run, "paths")), corpus, workspace=workspace)
    posmi.experiment(corpus, ["brown", "kmeans"], seeds=1, clusters=3, **shared)
    posmi.export(run, "run", workspace.layout.root / "exported.posmi")
    (models := workspace.layout.root / "models").mkdir()
    for method, run_ in runs.items():
        posmi.export(run_, "model", models / method)
    posmi.train(corpus, "brown", clusters=4, name="deleted", **shared).delete()
    gone = read("A corpus that is deleted. Its experiment keeps the figures.")
    posmi.experiment(
        posmi.Corpus(gone.text, Gold(("a", "b"), gone.text.tokens % 2)),
        ["brown"],
        seeds=1,
        **shared,
    )
    workspace.delete_corpus(workspace.corpora()[0].digest)
    return {
        "models": {method: run_.id for method, run_ in runs.items()},
        "trash": [[entry.kind, entry.name, entry.runs] for entry in workspace.trash()],
        "runs": {run.id: [facts(run), posteriors(run)] for run in workspace.runs()},
        "corpora": {
            record.digest: "".join(write_corpus(workspace.corpus(record.digest), "tsv"))
            for record in workspace.corpora()
        },
        "experiments": experiments(workspace),
        "additions": additions(workspace),
        "more additions": more_additions(workspace),
        "taught models": {
            file.name: model_facts(posmi.load_model(file))
            for file in workspace.layout.root.glob("*.model")
        },
        "exported": [run.id, posmi.export(run, "conllu").decode()],
    }


if __name__ == "__main__":
    target = Path(__file__).with_name(f"format-{FORMAT}")
    assert not target.with_suffix(".zip").exists()
    with TemporaryDirectory() as folder:
        Path(folder, "expected.json").write_text(json.dumps(fill(posmi.Workspace(folder))))
        for name in ("derived", "locks"):
            shutil.rmtree(Path(folder, name))
        shutil.make_archive(target, "zip", folder)
