import errno
import os
import stat
import subprocess
import sys
import threading

import numpy as np
import pytest

from posmi_core.support import disk
from posmi_core.support.errors import DamageError, PosmiError

ARRAYS = {"a": np.arange(6, dtype=np.float32).reshape(2, 3), "b": np.arange(3), "none": np.zeros(0)}
posix = pytest.mark.skipif(os.name != "posix", reason="it needs links, pipes and limits")


def test_a_change_to_any_byte_of_stored_arrays_is_noticed(tmp_path):
    disk.save_arrays(path := tmp_path / "arrays", ARRAYS, {"step": 7})
    data = path.read_bytes()
    np.testing.assert_equal(disk.load_arrays(path), (ARRAYS, {"step": 7}))
    for place in range(len(data)):
        path.write_bytes(data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :])
        with pytest.raises(DamageError, match="arrays is damaged"):
            disk.load_arrays(path)


@posix
def test_a_write_past_the_limit_on_size_names_the_file_and_spares_the_old_one(tmp_path):
    import resource

    (path := tmp_path / "mine").write_text("precious")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    for write in (
        lambda: disk.write_output(path, [bytes(2**23)]),
        lambda: disk.save_arrays(path, {"a": np.zeros(2**20)}),
    ):
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**22, before[1]))
        try:
            with pytest.raises(
                PosmiError, match="mine could not be saved: File too large"
            ) as caught:
                write()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
        assert isinstance(caught.value, OSError) and caught.value.errno == errno.EFBIG
        assert path.read_text() == "precious" and not list(tmp_path.glob(".*"))


@posix
def test_an_output_keeps_links_permissions_and_pipes(tmp_path):
    (path := tmp_path / "mine").touch(0o600)
    (link := tmp_path / "link").symlink_to(path)
    disk.write_output(link, [b"new"])
    assert (
        link.is_symlink()
        and path.read_text() == "new"
        and stat.S_IMODE(path.stat().st_mode) == 0o600
    )
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=disk.write_output, args=(pipe, [b"through"])).start()
    assert pipe.read_text() == "through"
    with pytest.raises(FileNotFoundError, match="absent/mine"):
        disk.write_output(tmp_path / "absent" / "mine", [b""])


def test_only_what_dead_writers_left_is_swept(tmp_path):
    (dead := subprocess.Popen([sys.executable, "-S", "-c", ""])).wait()
    kept = [
        f".a.{disk.HOST}-{os.getpid()}-0123abcd.tmp",
        f".b.00000000-{dead.pid}-0123abcd.tmp",
        ".mine.tmp",
    ]
    for name in (*kept, old := ".c.0123abcd.tmp"):
        (tmp_path / name).touch()
    for name in (old, kept[-1]):
        os.utime(tmp_path / name, (0, 0))
    (tmp_path / f".d.{disk.HOST}-{dead.pid}-0123abcd.tmp" / "inner").mkdir(parents=True)
    disk.write_text(tmp_path / "next", "")
    assert sorted(path.name for path in tmp_path.iterdir()) == [*kept, "next"]
