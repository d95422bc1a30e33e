"""Renaming as on Windows, where a file that is open cannot be replaced."""

from pathlib import Path

import pytest

from posmi_core.support import disk


@pytest.fixture
def readers(monkeypatch):
    """A list with an entry for each of the coming attempts that will find the target open."""
    refusals, replace = [], Path.replace

    def as_on_windows(source, target):
        if refusals:
            error = PermissionError(13, "Access is denied")
            error.winerror = refusals.pop()
            raise error
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr(disk.time, "sleep", lambda seconds: None)
    return refusals


def test_a_write_outlasts_a_reader(tmp_path, readers):
    (path := tmp_path / "record").write_text("old")
    readers += [5, 32, 33] * 20
    disk.write_text(path, "new")
    assert path.read_text() == "new" and readers == []


@pytest.mark.parametrize("refusals", [[5] * 10_000, [None]])
def test_a_lasting_refusal_names_the_file_and_keeps_it(tmp_path, readers, refusals):
    (path := tmp_path / "record").write_text("old")
    readers += refusals
    with pytest.raises(PermissionError) as caught:
        disk.write_text(path, "new")
    assert caught.value.filename == str(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
