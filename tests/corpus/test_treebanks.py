import socket
import urllib.request
from functools import partial
from http.server import SimpleHTTPRequestHandler
from zipfile import ZipFile

import pytest

import posmi_core as posmi
from pages.views.corpus import examples
from posmi_core.corpus.treebanks import download_treebank
from posmi_core.support.errors import PosmiError
from tests.helpers import as_tsv, python, until
from tests.pages.visits import errors, labelled, press, visit
from tests.servers import self_signed, serving


def sentence(word):
    return f"1\t{word}\t_\tX" + "\t_" * 6 + "\n\n"


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    (folder := tmp_path / "UD_Old_Toy-T1/archive/refs/heads").mkdir(parents=True)
    with ZipFile(folder / "master.zip", "w") as archive:
        for name, word in [("t-train", "b"), ("t-dev", "a"), ("not-to-release/x", "c")]:
            archive.writestr(f"top/{name}.conllu", sentence(word))
        archive.writestr("top/LICENSE.txt", "CC BY-SA 4.0\n")
    with serving(partial(SimpleHTTPRequestHandler, directory=tmp_path)) as address:
        monkeypatch.setenv("POSMI_TREEBANKS", address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield folder / "master.zip"


def test_a_treebank_comes_with_its_licence_and_progress(mirror):
    steps, size = [], mirror.stat().st_size
    treebank = download_treebank(" UD_Old Toy-T1", lambda *step: steps.append(step))
    assert as_tsv(posmi.read_corpus(treebank.file)) == "a\tX\n\nb\tX\n\n"
    assert (treebank.licence, steps) == ("CC BY-SA 4.0", [(size, size)])


@pytest.mark.slow
def test_the_page_and_the_command_download(workspace):
    app = visit("corpus")
    labelled(app.text_input, "A Universal Dependencies treebank").set_value("Old_Toy-T1")
    labelled(app.button, "Download").click().run()
    assert errors(app) == [] and [record.name for record in workspace.corpora()] == [
        "UD_Old_Toy-T1"
    ]
    assert app.code[0].value == "CC BY-SA 4.0"
    code = "import sys, posmi_core.cli as c; sys.argv[1:] = ['download', 'Old_Toy-T1']; c.main()"
    assert python(code) == sentence("a") + sentence("b")


@pytest.mark.slow
def test_a_small_treebank_downloads_and_trains_at_one_click(workspace, mirror, monkeypatch):
    monkeypatch.setattr(examples, "TREEBANKS", ("Old_Toy-T1", "Gone-T2"))
    with ZipFile(mirror, "w") as archive:
        archive.writestr("top/t.conllu", sentence("a") + sentence("b").replace("X", "Y"))
    assert "no treebank" in errors(press(visit("corpus"), "Gone"))[0]
    for _ in range(2):
        app = press(visit("corpus"), "Old_Toy")
        assert errors(app) == [] and app.title[0].value == "Train"
    (run,) = workspace.runs()
    until(lambda: run.state == "finished")
    assert (run.corpus.name, run.record.method) == ("UD_Old_Toy-T1", "consensus")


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


@pytest.mark.slow
def test_an_untrusted_certificate_is_named_and_the_advice_works(tmp_path, monkeypatch):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with serving(handler, self_signed(tmp_path)) as address:
        monkeypatch.setenv("POSMI_TREEBANKS", address)
        with pytest.raises(PosmiError, match=r"not trusted: self.signed.*SSL_CERT_FILE"):
            download_treebank("Old_Toy-T1")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
        urllib.request.install_opener(None)  # as in a new process
        assert download_treebank("Old_Toy-T1").licence == "CC BY-SA 4.0"
