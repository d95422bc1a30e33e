"""The `posmi` command. Each command imports what it needs when it runs, to start quickly."""

import io
import os
import sys
import warnings
from collections.abc import Callable

import typer

from posmi_core.cli import (
    app,
    bias,
    corpora,
    correcting,
    dictionaries,
    experiments,
    filling,
    profiles,
    runs,
    teaching,
    universal,
    using,
)
from posmi_core.support.errors import explain

cli = typer.Typer(
    help="Find the parts of speech of any language from text alone.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
COMMANDS: tuple[Callable[..., None], ...] = (
    *(app.app, corpora.inspect, corpora.convert, corpora.download),
    *(runs.train, runs.sweep, experiments.experiment, runs.methods, runs.runs),
    *(runs.continue_, runs.stop, runs.rename, runs.delete, runs.trash, runs.restore),
    *(using.tag, using.evaluate, using.references, using.clusters, using.neighbours, bias.bias),
    *(correcting.edit, correcting.review, correcting.refit, correcting.export, correcting.import_),
    *(filling.fill, dictionaries.coverage, dictionaries.missing, dictionaries.contradicted),
    *(profiles.profile, profiles.search, profiles.inconsistencies),
    *(teaching.ask, teaching.answer, teaching.estimate),
    *(universal.suggest, universal.train_weights, universal.train_combiner, universal.train_tagger),
)
for command in COMMANDS:
    cli.command(command.__name__.rstrip("_").replace("_", "-"))(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *place, **more: print(message, file=sys.stderr)
            cli(prog_name="posmi")
    except Exception as error:
        if os.environ.get("POSMI_DEBUG"):
            raise
        sys.exit(f"posmi: {explain(error)}")
