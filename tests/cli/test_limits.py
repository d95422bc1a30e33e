"""The real limits, in a process that has too little memory to go past them."""

import gzip
import os
import subprocess
import sys
from functools import partial
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from tests.helpers import POSMI, ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it caps the address space")


def refusal(*arguments, gigabytes=1):
    import resource

    done = subprocess.run(
        [*POSMI, *arguments],
        cwd=ROOT,
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=partial(resource.setrlimit, resource.RLIMIT_AS, (gigabytes * 2**30,) * 2),
    )
    assert done.returncode == 1 and not done.stdout and done.stderr.count("\n") == 1
    return done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "megabytes", "limit"),
    [(b"a b c d\n", 1_100, "1 GB, after unpacking"), (b"a b ", 400, "50,000,000 tokens")],
)
def test_a_small_archive_of_too_much_is_refused(tmp_path, text, megabytes, limit):
    (path := tmp_path / "a.gz").write_bytes(gzip.compress(text * (2**20 // len(text))) * megabytes)
    with ZipFile(outer := tmp_path / "a.zip", "w", ZIP_DEFLATED) as archive:
        archive.write(path, "a.gz")
    assert limit in refusal("inspect", outer)


@pytest.mark.slow
def test_a_huge_file_too_many_types_and_too_many_clusters_are_refused(tmp_path, file):
    with (path := tmp_path / "a.txt").open("wb") as sparse:
        sparse.truncate(2**30 + 1)
    assert "1 GB" in refusal("inspect", path)
    path.write_text(" ".join(map(str, range(2_000_001))))
    assert "2,000,000 word types" in refusal("inspect", path, "--format=tokenised")
    assert "1000" in refusal("train", file, "--clusters=1001").replace(",", "")


@pytest.mark.slow
def test_training_that_would_not_fit_under_the_cap_is_refused(workspace, tmp_path):
    (path := tmp_path / "a.txt").write_text(" ".join(map(str, range(200_000))))
    said = refusal(
        "train", path, "--method=hmm", "--clusters=900", "--set=iterations=1", gigabytes=2
    )
    assert "GB is free" in said and workspace.runs() == []
