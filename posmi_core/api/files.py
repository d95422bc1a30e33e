"""Opening a run or a model, and taking one away."""

import os
import warnings
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from posmi_core.corpus.files import FileLike
from posmi_core.corpus.sentences import corpus_from_sentences
from posmi_core.corpus.text import Corpus
from posmi_core.exports import export_chunks, spacy
from posmi_core.model.model import Model, read_model
from posmi_core.store.importing import take_in
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace, WorkspaceLike
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError


def load_run(reference: str, workspace: WorkspaceLike = None) -> Run:
    """Find a stored run.

    Args:
        reference: Its id, its name, or the start of its id.
        workspace: Where to look. By default, where the app does.

    Returns:
        The run.

    Example:
        >>> posmi.load_run(run.id) == run
        True
    """
    run = Workspace(workspace).run(reference)
    with suppress(PosmiError):  # a run that cannot be read can still be deleted
        if run.warning:
            warnings.warn(run.warning, stacklevel=2)
    return run


def load_model(file: str | os.PathLike[str], corpus: Corpus | Iterable[Any] | None = None) -> Model:
    """Open a model's file. No code is run from it.

    Args:
        file: What `Model.save` or `posmi export RUN --to model` wrote.
        corpus: A `Corpus`, or anything that `corpus_from_sentences` takes. With one, the model can
            be explored and taught further. It need not be the one that the model was trained on.

    Returns:
        The model, which tags as it did when it was saved.

    Example:
        >>> posmi.fit(corpus, "brown", clusters=8).save("brown.model")
        >>> posmi.load_model("brown.model").settings.clusters
        8
    """
    if not (corpus is None or isinstance(corpus, Corpus)):
        corpus = corpus_from_sentences(corpus)
    return read_model(Path(file), corpus)


def import_run(
    file: FileLike, corpus: Corpus | None = None, *, workspace: WorkspaceLike = None
) -> Run:
    """Take in an exported run or model, a Brown paths file, or a label for each token.

    Args:
        file: The file.
        corpus: The one that another tool's labels are for, or that a model is to be taught on.
            An exported run has its own.
        workspace: Where to store it. By default, where the app looks.

    Returns:
        The run. A warning says so if a paths file does not cover the corpus.

    Example:
        >>> _ = posmi.export(run, "run", "mine.posmi")
        >>> posmi.import_run("mine.posmi").record.imported
        True
    """
    run, notice = take_in(file, corpus, Workspace(workspace))
    if notice:
        warnings.warn(notice, stacklevel=2)
    return run


def export(
    run: Run | Model,
    to: str,
    file: str | os.PathLike[str] | None = None,
    *,
    upos: bool | None = None,
) -> bytes:
    """Take a run away in one of several forms, each of which obeys its edits.

    Args:
        run: A run or a model.
        to: lexicon, xlsx, tsv, conllu, paths, vectors, report, model, spacy or run.
        file: Where to write it as well. If that fails, a file that was there stays as it was.
            For spacy it is a folder, unless its name ends in .zip.
        upos: Whether CoNLL-U gets the labels as UPOS, and not XPOS. By default, for `universal`.

    Returns:
        The export's bytes. Those of spacy are a zip.

    Example:
        >>> posmi.export(run, "lexicon").decode("utf-8-sig").split(",")[:3]
        ['word', 'count', 'cluster']
    """
    folder = file if to == "spacy" and not str(file).lower().endswith(".zip") else None
    if folder is not None:
        spacy.check_folder(folder)
    data = b"".join(export_chunks(run, to, upos))
    if folder is not None:
        spacy.unzip(data, folder)
    elif file is not None:
        disk.write_output(file, [data])
    return data
