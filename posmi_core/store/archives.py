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
    """whole: with all that the run refers to, and not its own folder alone."""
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
    """The same file a second time gives the same run, as it now stands."""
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
    """Only the names that `pack` writes are taken out. Returns a digest of them."""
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


def _check(run: Run) -> None:
    """Compiled kernels trust their arrays, and digests become paths."""
    record = run.record
    if not all(
        fullmatch("[0-9a-f]{16}", d)
        for d in (record.corpus, record.dictionary, record.vectors)
        if d is not None
    ):
        raise ValueError
    _check_corpus(corpus := run.corpus)
    labels = run.labels(edited=False)
    checked_name(run.name)
    sound = (
        labels.dtype.kind == "i"
        and labels.shape == corpus.text.tokens.shape
        and 0 <= labels.min() <= labels.max()
    )
    sound &= labels.max() < len(run.first_names) == run.tagger(edited=False).clusters
    if not sound or corpus.digest != record.corpus:
        raise ValueError
    _check_model(run)
    run.labels()
    save_scores(run)
    if (
        record.vectors
        and corpora.load_vectors(run.layout.vectors(record.vectors)).digest != record.vectors
    ):
        raise ValueError


def _check_model(run: Run) -> None:
    """Restoring a tagger checks the shapes of its arrays. A score may be −∞, and nothing else."""
    trained, sure = run.session.trained, run.confidence(edited=False)
    tagger, words = trained.method_tagger(), trained.text.words
    each = np.arange(len(words), dtype=np.int32)
    arrays = tagger.portable(each).arrays.values()
    sound = all((array < np.inf).all() for array in arrays)
    sound &= sure is None or (sure.shape == each.shape and bool(((sure >= 0) & (sure <= 1)).all()))
    if (
        not sound
        or not np.isfinite(
            tagger.word_posteriors(Text(words, each, np.array([0, len(each)])))
        ).all()
    ):
        raise ValueError


def _check_corpus(corpus: Corpus) -> None:
    text, gold = corpus.text, corpus.gold
    sound = (
        text.offsets[0] == 0 and text.offsets[-1] == len(text) and (np.diff(text.offsets) > 0).all()
    )
    sound &= (
        text.tokens.dtype == np.int32
        and len(text.counts) == len(text.words)
        and text.counts.min() > 0
    )
    sound &= all(isinstance(word, str) and word for word in text.words)
    if gold:
        sound &= gold.tags.shape == text.tokens.shape and gold.tags.min() >= UNTAGGED
        sound &= gold.tags.max() < len(gold.names)
    if not sound:
        raise ValueError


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
