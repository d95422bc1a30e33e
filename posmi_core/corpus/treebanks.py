"""Downloading a Universal Dependencies treebank from its repository."""

import io
import os
import re
from collections.abc import Callable
from http.client import HTTPException
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.request import urlopen
from zipfile import ZipFile

from posmi_core.corpus.files import DAMAGE, Upload
from posmi_core.support import limits
from posmi_core.support.connections import certificate_problem
from posmi_core.support.errors import PosmiError, quote

HOME = "https://github.com/UniversalDependencies"
TIMEOUT = 15  # seconds
Progress = Callable[[int, int | None], object]  # bytes so far, and in all if the server says


class Download(NamedTuple):
    """A treebank that was fetched."""

    file: Upload  # its splits, joined in the order of their names
    licence: str


def download_treebank(name: str, progress: Progress = lambda done, total: None) -> Download:
    """Download a treebank such as Welsh-CCG. POSMI_TREEBANKS may name a mirror of `HOME`."""
    key = re.sub(r"(?i)^ud[_ ]", "", name.strip()).replace(" ", "_")
    if not re.fullmatch(r"[A-Za-z_]+-[A-Za-z0-9]+", key):
        raise PosmiError(f"{quote(name)} is not a treebank's name, such as Welsh-CCG.")
    address = f"{os.environ.get('POSMI_TREEBANKS', HOME)}/UD_{key}/archive/refs/heads/master.zip"
    try:
        with ZipFile(_fetch(address, progress)) as archive:
            return _unpack(archive, f"UD_{key}")
    except HTTPError as error:
        if error.code == 404:
            raise PosmiError(
                f"There is no treebank {quote(key)}. universaldependencies.org lists them."
            ) from None
        raise PosmiError(f"The download failed: the server answered {error.code}.") from None
    except (OSError, HTTPException) as error:
        cause = certificate_problem(error) or "Is this machine offline?"
        raise PosmiError(f"The treebank could not be downloaded. {cause}") from None
    except DAMAGE:
        raise PosmiError("The download is damaged or incomplete. Try again.") from None


def _fetch(address: str, progress: Progress) -> io.BytesIO:
    with urlopen(address, timeout=TIMEOUT) as response:
        data, total = io.BytesIO(), response.length
        while block := response.read(2**18):
            data.write(block)
            limits.check_limit(total or data.tell(), limits.MAX_INPUT_BYTES, "bytes (1 GB)")
            progress(data.tell(), total)
    return data


def _unpack(archive: ZipFile, name: str) -> Download:
    top = {
        e.filename.partition("/")[2]: e for e in archive.infolist() if e.filename.count("/") == 1
    }
    splits = [top[file] for file in sorted(top) if file.endswith(".conllu")]
    if not splits:
        raise PosmiError(f"{name} has no released data.")
    limits.check_limit(sum(e.file_size for e in splits), limits.MAX_INPUT_BYTES, "bytes (1 GB)")
    licence = "Its repository has no licence file. Ask its authors before you use it."
    if found := [top[file] for file in top if file.upper().startswith("LICENSE")]:
        with archive.open(found[0]) as stream:
            licence = stream.read(50_000).decode(errors="replace").strip()
    texts = filter(None, (archive.read(split).strip(b"\r\n") for split in splits))
    return Download(Upload(f"{name}.conllu", b"".join(text + b"\n\n" for text in texts)), licence)
