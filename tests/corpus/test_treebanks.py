import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from zipfile import ZipFile

import pytest

import posmi_core as posmi
from posmi_core.corpus.treebanks import download_treebank
from posmi_core.errors import PosmiError
from tests.pages.test_pages import errors, labelled, visit
from tests.support import as_tsv, python


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    (folder := tmp_path / "UD_Old_Toy-T1/archive/refs/heads").mkdir(parents=True)
    with ZipFile(folder / "master.zip", "w") as archive:
        for name, word in [("t-train", "b"), ("t-dev", "a"), ("not-to-release/x", "c")]:
            archive.writestr(f"top/{name}.conllu", f"1\t{word}\t_\tX" + "\t_" * 6 + "\n")
        archive.writestr("top/LICENSE.txt", "CC BY-SA 4.0\n")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("POSMI_TREEBANKS", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield folder / "master.zip"
        server.shutdown()


def test_a_treebank_comes_with_its_licence_and_progress(mirror):
    steps, size = [], mirror.stat().st_size
    treebank = download_treebank(" UD_Old Toy-T1", lambda *step: steps.append(step))
    assert as_tsv(posmi.read_corpus(treebank.file)) == "a\tX\n\nb\tX\n\n"
    assert (treebank.licence, steps) == ("CC BY-SA 4.0", [(size, size)])


def test_the_page_and_the_command_download(workspace):
    app = visit("corpus")
    labelled(app.text_input, "A Universal Dependencies treebank").set_value("Old_Toy-T1")
    labelled(app.button, "Download").click().run()
    assert errors(app) == [] and [record.name for record in workspace.corpora()] == [
        "UD_Old_Toy-T1"
    ]
    assert app.code[0].value == "CC BY-SA 4.0"
    code = "import sys, posmi_core.cli as c; sys.argv[1:] = ['download', 'Old_Toy-T1']; c.main()"
    assert python(code).startswith("1\ta\t")


def test_each_failure_is_told_apart(mirror, monkeypatch):
    mirror.write_bytes(mirror.read_bytes()[:50])
    for name, message in [
        ("../x", "not a treebank's"),
        ("No-Such", "no treebank"),
        ("Old_Toy-T1", "damaged"),
    ]:
        with pytest.raises(PosmiError, match=message):
            download_treebank(name)
    with socket.socket() as closed, pytest.raises(PosmiError, match="offline"):
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("POSMI_TREEBANKS", f"http://127.0.0.1:{closed.getsockname()[1]}")
        download_treebank("Old_Toy-T1")
