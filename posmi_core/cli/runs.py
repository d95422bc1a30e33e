"""Commands that make and manage runs."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import posmi_core as posmi
from posmi_core.cli import options as o
from posmi_core.cli.corpora import warn
from posmi_core.cli.output import print_fields, print_json, print_rows, records, working
from posmi_core.cli.reading import NO_FLAGS, ReadingFlags, reads_corpus
from posmi_core.methods import BUILT_IN, DEFAULT_METHOD, METHODS
from posmi_core.methods.settings import parse_assignments
from posmi_core.support.errors import quote

if TYPE_CHECKING:
    from posmi_core.model.model import Model
    from posmi_core.store.run import Run

SCORE_MEANINGS = {
    "many_to_one": "% right if each cluster counts as its commonest gold tag",
    "one_to_one": "% right if no two clusters may count as the same tag",
    "v_measure": "% agreement between the clusters and the gold tags",
    "variation_of_information": "bits of disagreement, so less is better",
    "accuracy": "% of tokens whose label is their gold tag",
    "answered": "tokens that were given as answers, which the scores leave out",
    "seen_many_to_one": "on the words that training saw",
    "unseen_many_to_one": "on the other words",
    "unseen_share": "% of tokens whose word training never saw",
}


@reads_corpus
def train(
    files: o.Files,
    method: Annotated[
        str, Option(help=f"One of {', '.join(BUILT_IN)}, or an installed one.")
    ] = DEFAULT_METHOD,
    clusters: Annotated[int | None, Option(help="By default as many as tags, or 17.")] = None,
    seed: Annotated[int | None, Option(help="By default 0.")] = None,
    device: o.Device = "auto",
    threads: Annotated[int | None, Option(help="By default all cores or one, by method.")] = None,
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="A setting: `posmi methods` lists them."),
    ] = None,
    name: Annotated[str | None, Option(help="What to call the run.")] = None,
    reading: ReadingFlags = NO_FLAGS,
    json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Train and store a run. Ctrl-C stops it and keeps its model."""
    from posmi_core.jobs.progress_bar import wait_for
    from posmi_core.jobs.training import start_run
    from posmi_core.model.planning import plan_run

    flags = [f"{key}={n}" for key, n in (("clusters", clusters), ("seed", seed)) if n is not None]
    values = parse_assignments([*flags, *(assignments or [])])
    corpus = reading.read(files)
    with working("Preparing"):
        plan = plan_run(corpus, method, values, device, threads)
        run, job = start_run(posmi.Workspace(), plan, name)
    if not quiet:
        warn(corpus)
    for notice in plan.notices:
        print(notice, file=sys.stderr)
    print_outcome(wait_for(run, job, progress=not quiet), json)
    if plan.method.universal_tags and run.has_model and not quiet:
        from posmi_core.teaching.suggestions import trust_of

        print(trust_of(run.session).warning, file=sys.stderr)


def marks(run: "Run | Model") -> dict[str, bool]:
    """Whether a run has each kind of outside help, by the keys that JSON gives them."""
    from posmi_core.model.layer_resources import LAYER_MARKS
    from posmi_core.model.marks import EDITED, OTHER_LANGUAGES, OUTSIDE_TEXT, WEAKLY_SUPERVISED

    found = run.marks + (OUTSIDE_TEXT,) * (OTHER_LANGUAGES in run.marks)
    known = OUTSIDE_TEXT, OTHER_LANGUAGES, WEAKLY_SUPERVISED, EDITED, *LAYER_MARKS.values()
    return {mark.replace(" ", "_"): mark in found for mark in known}


def _method_fields(run: "Run", as_json: bool) -> dict[str, Any]:
    method = run.record.method
    return {"method": method, **marks(run)} if as_json else {"method": method + run.mark}


def print_outcome(run: "Run", as_json: bool) -> None:
    record = run.record
    fields = {
        "run": run.id,
        "name": run.name,
        **_method_fields(run, as_json),
        "state": record.state,
        "clusters": len(run.first_names),
        "device": record.device,
        "seconds": record.seconds,
    }
    print_fields(fields | run.scores, as_json, SCORE_MEANINGS)


@reads_corpus
def sweep(
    files: o.Files,
    clusters: Annotated[str, Option(help="The numbers to try, such as 8,12,17.")] = "",
    seeds: Annotated[int, Option(help="How many runs for each number.")] = 3,
    reading: ReadingFlags = NO_FLAGS,
    json: o.Json = False,
) -> None:
    """Suggest a number of clusters, by the information and the stability of several."""
    from posmi_core.experiments.cluster_counts import USUAL_COUNTS, parse_counts

    counts = parse_counts(clusters) or USUAL_COUNTS
    corpus = reading.read(files)
    with working("Training"):
        table = posmi.sweep_clusters(corpus, counts, seeds=seeds)
    print_rows(records(table), json)


def continue_(run: o.RunReference, json: o.Json = False, quiet: o.Quiet = False) -> None:
    """Finish a run that was stopped or interrupted."""
    print_outcome(posmi.resume(posmi.load_run(run), progress=not quiet), json)


def stop(run: o.RunReference) -> None:
    """Stop a run that the app or another command is training, and keep its model."""
    posmi.load_run(run).stop(wait=True)


def rename(run: o.RunReference, name: Annotated[str, Argument(metavar="NAME")]) -> None:
    """Give a run another name."""
    posmi.load_run(run).rename(name)


def delete(run: o.RunReference) -> None:
    """Move a run to the trash."""
    posmi.load_run(run).delete()


def trash(
    empty: Annotated[bool, Option("--empty", help="Delete all of it for good.")] = False,
    json: o.Json = False,
) -> None:
    """List the deleted corpora, runs and experiments, the latest first."""
    workspace = posmi.Workspace()
    if empty:
        workspace.empty_trash()
    rows = [
        entry._asdict() | {"deleted": entry.deleted.isoformat(timespec="seconds")}
        for entry in workspace.trash()
    ]
    print_rows(rows, json)
    if not rows and not json:
        print("The trash is empty.", file=sys.stderr)


def restore(
    item: Annotated[str, Argument(metavar="ITEM", help="Its id in the trash, or its name.")],
) -> None:
    """Take something out of the trash, with all that was deleted with it."""
    entry = posmi.Workspace().restore(item)
    print(f"Restored the {entry.kind} {quote(entry.name)}.", file=sys.stderr)


def runs(json: o.Json = False) -> None:
    """List the stored runs, newest first."""
    workspace = posmi.Workspace()
    names = {record.digest: record.name for record in workspace.corpora()}
    rows = [
        {
            "run": run.id,
            **_method_fields(run, json),
            "state": run.state,
            "corpus": names.get((record := run.record).corpus),
            "clusters": len(record.names or ()) or record.settings["clusters"],
            "accuracy": (scores := run.listed_scores).get("accuracy"),
            "many_to_one": scores.get("many_to_one"),
            "v_measure": scores.get("v_measure"),
            "seconds": record.seconds,
            "name": run.name,
        }
        for run in workspace.runs()
    ]
    print_rows(rows, json)
    for message in workspace.problems() or ([] if rows or json else ["There are no runs yet."]):
        print(message, file=sys.stderr)


def methods(json: o.Json = False) -> None:
    """List the methods and their settings."""
    described: list[dict[str, Any]] = [
        {
            "method": method.name,
            "summary": method.summary,
            "settings": [
                {"setting": key, "default": field.default, "meaning": field.description}
                for key, field in method.settings.model_fields.items()
            ],
        }
        for method in METHODS.values()
    ]
    if json:
        print_json(described)
        return
    for entry, following in zip(described, [*described[1:], {}], strict=True):
        print(f"{entry['method']}: {entry['summary']}\n")
        if entry["settings"] != following.get("settings"):  # a family's are printed once
            rows = [row | {"default": str(row["default"]).lower()} for row in entry["settings"]]
            print_rows(rows, as_json=False)
            print()
