import pytest

from posmi_core.support import disk


@pytest.fixture(params=["in one step", "by renaming"])
def folder(tmp_path, request, monkeypatch):
    if request.param == "by renaming":
        monkeypatch.setattr(disk, "_exchange", lambda one, other: False)
    (folder := tmp_path / "pipeline").mkdir()
    for name in ("weights", "notes"):
        (folder / name).write_text("old")
    return folder


def contents(folder):
    assert list(folder.parent.iterdir()) == [folder]
    return {file.name: file.read_text() for file in folder.iterdir()}


def test_a_folder_changes_only_when_all_of_it_is_written(folder):
    with disk.replacing_folder(folder) as new:
        (new / "weights").write_text("new")
        assert (folder / "weights").read_text() == "old"
    assert contents(folder) == {"weights": "new", "notes": "old"}


def test_a_folder_stays_as_it_was_if_writing_is_cut_short(folder):
    with pytest.raises(KeyboardInterrupt), disk.replacing_folder(folder) as new:
        (new / "weights").write_text("half")
        raise KeyboardInterrupt
    assert contents(folder) == {"weights": "old", "notes": "old"}
