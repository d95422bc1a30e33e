"""A run as one file: a zip of its folder, its corpus, and any dictionary or outside vectors."""

import hashlib
import io
import zlib
from pathlib import Path
from re import fullmatch
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.text import UNTAGGED, Corpus, Text
from posmi_core.store import corpora
from posmi_core.store.editing import save_scores
from posmi_core.store.layout import Layout
from posmi_core.store.records import ACTIVE, RECORD, checked_name
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace
from posmi_core.support import disk, limits
from posmi_core.support.errors import PosmiError

ID = "run"
MEMBER = (
    rf"runs/{ID}/(run\.json|name\.txt|(progress|edits)\.json|[a-z]+\.safetensors"
    r"|(metrics|frames)\.jsonl)"
    r"|corpora/[0-9a-f]{16}/((corpus|words)\.json|[a-z]+\.safetensors|source-\d+\.conllu)"
    r"|dictionaries/[0-9a-f]{16}\.json|vectors/[0-9a-f]{16}\.safetensors"
)
MOST_MEMBERS = 100_000


def pack(run: Run, whole: bool = True) -> bytes:
    """Return a run's archive. whole: with all that the run refers to, and not its folder alone."""
    record, layout = run.record, run.layout
    paths = [*(layout.corpora / record.corpus).iterdir()]
    paths += [layout.dictionary(record.dictionary)] if record.dictionary else []
    paths += [layout.vectors(record.vectors)] if record.vectors else []
    members = {path.relative_to(layout.root).as_posix(): path for path in paths if whole}
    members |= {f"runs/{ID}/{path.name}": path for path in run.folder.iterdir()}
    with ZipFile(
        data := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        for name in sorted(name for name in members if fullmatch(MEMBER, name)):
            archive.write(members[name], name)
    return data.getvalue()


def import_archive(source: InputFile, workspace: Workspace) -> Run:
    """Store an archive's run. The same file a second time gives that run, as it now stands."""
    workspace.layout.root.mkdir(parents=True, exist_ok=True)
    with disk.scratch_folder(workspace.layout.root / "import") as folder:
        run = Run(workspace.layout, "r" + unpack(source, folder)[:7])
        try:
            _check(draft := Run(Layout(folder), ID))
        except (PosmiError, ValueError, IndexError, KeyError, TypeError, AttributeError) as error:
            cause = (
                str(error).replace(str(folder), "")
                if isinstance(error, PosmiError)
                else "It is damaged: its parts do not fit. Export the run again."
            )
            raise source.error(None, f"the run in it cannot be opened. {cause}") from None
        if not run.folder.exists():
            _install(draft, run, workspace)
    return run


def unpack(source: InputFile, folder: Path) -> str:
    """Take out only the files that `pack` writes, and return a digest of them."""
    try:
        with source.open() as stream, ZipFile(stream) as archive:
            limits.check_limit(len(archive.infolist()), MOST_MEMBERS, "files")
            members = [m for m in archive.infolist() if fullmatch(MEMBER, m.filename)]
            size = sum(member.file_size for member in members)
            limits.check_limit(size, limits.MAX_ARCHIVE_BYTES, "bytes in a run, after unpacking")
            if f"runs/{ID}/{RECORD}" not in (member.filename for member in members):
                raise BadZipFile
            archive.extractall(folder, members)
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise source.error(
            None,
            "this is not a run that posmi exported, or it is damaged. For another tool's labels, "
            "give their corpus too (--corpus).",
        ) from None
    contents = sorted((member.filename, member.CRC, member.file_size) for member in members)
    return hashlib.sha256(repr(contents).encode()).hexdigest()


def _require(*conditions: object) -> None:
    if not all(conditions):
        raise ValueError


def _check(run: Run) -> None:
    """Raise an error unless a run's parts fit. Kernels trust arrays, and digests become paths."""
    record = run.record
    digests = record.corpus, record.dictionary, record.vectors
    _require(*(digest is None or fullmatch("[0-9a-f]{16}", digest) for digest in digests))
    _check_corpus(corpus := run.corpus)
    labels = run.labels(edited=False)
    checked_name(run.name)
    _require(
        corpus.digest == record.corpus,
        labels.dtype.kind == "i",
        labels.shape == corpus.text.tokens.shape,
        0 <= labels.min() <= labels.max() < len(run.first_names),
    )
    _require(len(run.first_names) == run.tagger(edited=False).clusters)
    _check_model(run)
    run.labels()
    save_scores(run)
    if record.vectors:
        _require(corpora.load_vectors(run.layout.vectors(record.vectors)).digest == record.vectors)


def _check_model(run: Run) -> None:
    """Restoring a tagger checks the shapes of its arrays. A score may be −∞, and nothing else."""
    trained, confidence = run.session.trained, run.confidence(edited=False)
    tagger, words = trained.method_tagger(), trained.text.words
    ids = np.arange(len(words), dtype=np.int32)
    _require(*((array < np.inf).all() for array in tagger.portable(ids).arrays.values()))
    if confidence is not None:
        _require(confidence.shape == ids.shape, ((confidence >= 0) & (confidence <= 1)).all())
    every_word = Text(words, ids, np.array([0, len(ids)]))
    _require(np.isfinite(tagger.word_posteriors(every_word)).all())


def _check_corpus(corpus: Corpus) -> None:
    text, gold = corpus.text, corpus.gold
    _require(
        text.offsets[0] == 0,
        text.offsets[-1] == len(text),
        (np.diff(text.offsets) > 0).all(),
        text.tokens.dtype == np.int32,
        len(text.counts) == len(text.words),
        text.counts.min() > 0,
        all(isinstance(word, str) and word for word in text.words),
    )
    if gold:
        in_range = UNTAGGED <= gold.tags.min() <= gold.tags.max() < len(gold.names)
        _require(gold.tags.shape == text.tokens.shape, in_range)


def _install(draft: Run, run: Run, workspace: Workspace) -> None:
    """A state to continue from is not trusted, so an unfinished run arrives as a fixed model."""
    record = draft.record
    workspace.add_corpus(draft.corpus)
    if dictionary := draft.dictionary:
        corpora.save_dictionary(run.layout.dictionary(dictionary.digest), dictionary)
    if record.vectors:
        vectors = corpora.load_vectors(draft.layout.vectors(record.vectors))
        corpora.save_vectors(run.layout.vectors(record.vectors), vectors)
    state = "stopped" if record.state in ACTIVE else record.state
    changes = {"imported": True, "grid": None, "threads": 1, "state": state}
    record.model_copy(update=changes).save(draft.folder / RECORD)
    run.layout.runs.mkdir(exist_ok=True)
    disk.rename(draft.folder, run.folder)
