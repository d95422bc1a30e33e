import json
import sys

import pytest

from posmi_core.cli import main
from tests.helpers import as_tsv


@pytest.fixture
def posmi(monkeypatch, capsys):
    """Runs a command. Returns what it printed, or with `fails` its message."""

    def command(*arguments, fails=False):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["posmi", *map(str, arguments)])
        with pytest.raises(SystemExit) as caught:
            main()
        out, err = capsys.readouterr()
        assert bool(caught.value.code) == fails, (caught.value.code, err)
        if fails:
            assert out == ""
            return f"{err}{caught.value.code}"
        return json.loads(out) if "--json" in arguments else out

    return command


@pytest.fixture
def file(corpus, tmp_path):
    (path := tmp_path / "corpus.tsv").write_text(as_tsv(corpus))
    return path
