"""Bringing an older run up to date when it is asked for by name. Until then, it opens as it is.

Formats 1, 3 and 4 have been released. Format 4 gives the log of edits checksums. Otherwise it adds
files and keys to format 3, and their absence means what format 3 did.
"""

from contextlib import suppress

from posmi_core.store import edit_files, final_scores
from posmi_core.store.editing import save_scores
from posmi_core.store.locks import editing_lock
from posmi_core.store.recorder import set_fields
from posmi_core.store.run import Run
from posmi_core.store.versions import FORMAT
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError


def migrated(run: Run) -> Run:
    """Return the run, in today's format if that can be written.

    Each step may be repeated, and the record's format changes last.
    """
    with suppress(OSError, PosmiError):  # it is training, damaged, or on a read-only disk
        if (record := run.record).format < FORMAT:
            final_scores.keep_if_old(run.layout, run.id)
            with editing_lock(run.folder):
                if not run.warning:
                    edit_files.write_log(run.folder, run.edits)  # which adds the checksums
            with suppress(PosmiError):  # its method or its corpus may be missing
                save_scores(run)  # which earlier formats lack for a taught run
            with run.lock(patience=0), editing_lock(run.folder):
                if record.format == 1:
                    _from_format_1(run)
                set_fields(run, format=FORMAT)
    return run


def _from_format_1(run: Run) -> None:
    for path in run.folder.glob(".tmp*"):  # arrays that a crash left half written
        path.unlink()
    for path in run.folder.glob("[!.]*.safetensors"):
        disk.save_arrays(path, *disk.load_arrays(path))  # which adds the checksums
