"""What several test files use."""

import subprocess
import sys
import time
from collections import deque
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import posmi_core as posmi
from posmi_core.corpus.files import Upload
from posmi_core.corpus.formats.writers import write_corpus
from posmi_core.corpus.reading import read_corpus
from posmi_core.methods import METHODS
from posmi_core.methods.base import Resources
from posmi_core.methods.pretrained.hub import load_model
from posmi_core.support.errors import PosmiError

ROOT = Path(__file__).parents[1]
POSMI = (sys.executable, "-m", "posmi_core")

SMALL = {"dimension": 16, "iterations": 60, "learning_rate": 0.02}
"""Settings under which a network trains in a moment."""

QUICK = {"effort": "quick", "iterations": 40}
"""The same for a consensus."""

ENDLESS = SMALL | {"iterations": 10**8}


SMALL_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


@cache
def _model_problem():
    try:
        load_model(SMALL_MODEL, 1)
    except PosmiError as error:
        return str(error)


def small(method):
    if method == "pretrained":
        if problem := _model_problem():
            pytest.skip(problem)
        return {"model": SMALL_MODEL, "layer": 2, "effort": "quick", "iterations": 3}
    if not METHODS[method].gpu:
        wanted = {"iterations": 4, "start_iterations": 3, "classes": 20}
        return {key: wanted[key] for key in wanted.keys() & METHODS[method].settings.model_fields}
    return SMALL if METHODS[method].has_gradients else QUICK


def shared(name):
    """A real corpus from beside the checkout. Their licences keep them out of it."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"../shared/{name} is absent")
    return path


def read(content, name="corpus.txt", **options):
    data = content if isinstance(content, bytes) else content.encode()
    return read_corpus(Upload(name, data), **options)


def as_tsv(corpus):
    return "".join(write_corpus(corpus, "tsv"))


def snapshots(method, text, state=None, resources=None, **values):
    settings = METHODS[method].settings.parse({"clusters": 5} | small(method) | values)
    return METHODS[method].load().train(text, settings, resources or Resources(), state)


def reloaded(source, corpus=None):
    """The model in the file that a run or a model is saved as."""
    with TemporaryDirectory() as folder:
        posmi.export(source, "model", file := Path(folder, "model"))
        return posmi.load_model(file, corpus)


def last(iterable):
    return deque(iterable, maxlen=1)[0]


def until(condition):
    """Wait for something that another thread or process does. The limit only ends a hang."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)  # a busier wait would take the GIL from what it waits for


def python(code):
    """What some code prints in a new interpreter."""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    return done.stdout


def flags(settings):
    return [f"--set={key}={value}" for key, value in settings.items()]
