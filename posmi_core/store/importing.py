"""Taking in a run: one that posmi exported, or another tool's labels."""

import warnings
from pathlib import PurePath
from zipfile import is_zipfile

from posmi_core.corpus.files import FileLike, InputFile
from posmi_core.corpus.labellings import coverage, read_labels
from posmi_core.corpus.text import Corpus
from posmi_core.methods import imported
from posmi_core.methods.base import Resources, Snapshot
from posmi_core.methods.imported import ImportedTagger
from posmi_core.methods.state import State
from posmi_core.store.archives import import_archive
from posmi_core.store.creation import free_name, new_record, new_run
from posmi_core.store.recorder import store_finished
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace


def import_run(
    file: FileLike, corpus: Corpus | None = None, *, workspace: Workspace | None = None
) -> Run:
    """Take in a run that posmi exported, a Brown paths file, or a label for each token.

    Args:
        file: The file.
        corpus: The one that another tool's labels are for. An exported run has its own.
        workspace: Where to store it. By default, where the app looks.

    Returns:
        The run. A warning says so if a paths file does not cover the corpus.

    Example:
        >>> _ = posmi.export(run, "run", "mine.posmi")
        >>> posmi.import_run("mine.posmi").record.imported
        True
    """
    run, notice = take_in(file, corpus, workspace or Workspace())
    if notice:
        warnings.warn(notice, stacklevel=2)
    return run


def take_in(file: FileLike, corpus: Corpus | None, workspace: Workspace) -> tuple[Run, str | None]:
    """The run, and what the user should be told if the file does not cover the corpus."""
    source = InputFile(file)
    with source.open() as stream:
        if corpus is None or is_zipfile(stream):
            return import_archive(source, workspace), None
    text, (labels, names) = corpus.text, read_labels(source, corpus.text)
    settings, state = (
        imported.METHOD.settings.parse({"clusters": len(names)}),
        State(1, {"labels": labels}),
    )
    record = new_record(imported.METHOD, settings, corpus.digest, imported=True, names=names)
    tagger, run = ImportedTagger(text, settings, Resources(), state), new_run(workspace.layout)
    name = free_name(
        workspace, corpus.digest, f"imported {' '.join(PurePath(source.name).name.split())}", None
    )
    workspace.add_corpus(corpus)
    store_finished(
        run, corpus, record, name, Snapshot(1, 1, len(text), {}, lambda: tagger, lambda _: state)
    )
    return run, coverage(text, labels, names)
