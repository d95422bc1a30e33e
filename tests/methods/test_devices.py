import re
import sys
from unittest.mock import patch

import numpy as np
import pytest
import torch

from posmi_core.corpus.sentences import corpus_from_sentences
from posmi_core.methods import METHODS
from posmi_core.methods.base import Resources
from posmi_core.methods.pretrained.settings import PretrainedSettings
from posmi_core.model.planning import plan_run
from posmi_core.numerics import devices
from posmi_core.numerics.devices import resolve_device
from posmi_core.support.errors import PosmiError
from tests.helpers import last, python, small, snapshots
from tests.methods.pretend_gpu import DEVICE, PretendGpu

ABLATIONS = [
    {"moving_average": 0.5, "warm_start": 2},
    {"characters": False, "batching": "sentence", "decoding": "word-and-context"},
]
TOLERANCES = {"consensus": 2e-3, "pretrained": 2e-2}  # both keep vectors at half precision
VARIANTS = [
    (name, values)
    for name, method in METHODS.items()
    if not method.rival and name != "universal"  # whose only work on a device is its consensus
    for values in (ABLATIONS if method.has_gradients else [{}])
]


@pytest.fixture(autouse=True)
def brief_start(monkeypatch):
    """Each operation on the pretend GPU is slow, and a consensus has tests of its own here."""
    start = PretrainedSettings.start.fget
    monkeypatch.setattr(
        PretrainedSettings,
        "start",
        property(lambda own: start(own).model_copy(update={"iterations": 4})),
    )


def classes_by_first_member(descriptions, *_):
    """k-means++ turns a difference in rounding into other classes, and so into other members."""
    return [descriptions[0].argmax(1)]


@patch("posmi_core.methods.consensus.ensemble.word_classes", classes_by_first_member)
@patch("posmi_core.methods.consensus.preview.NUMBERING_MEMBERS", 10**6)  # so no k-means++ either
def everything(method, text, device, values):
    """Train, continue, restore, and ask the tagger for all that it can give."""
    resources, values = Resources(device), values | {"iterations": 4, "clusters": 5}
    steps = snapshots(method, text, None, resources, **values)
    next(steps)
    end = last(snapshots(method, text, next(steps).state(True), resources, **values))
    settings = METHODS[method].settings.parse(small(method) | values)
    tagger = METHODS[method].load().restore(text, settings, resources, end.state(False))
    other = corpus_from_sentences([["the", "zorble"]]).text
    assert tagger.labels(text).shape == text.tokens.shape
    return [
        end.tagger().posteriors(text),
        tagger.posteriors(other),
        tagger.word_posteriors(other),
        np.abs(tagger.word_vectors(other.words)),  # a principal component's sign is arbitrary
        []
        if (by_context := tagger.context_posteriors(other, np.arange(2))) is None
        else by_context,
        list(tagger.measure().values()),
    ]


@pytest.mark.parametrize(("method", "values"), VARIANTS)
@pytest.mark.slow
def test_no_tensor_strays_from_the_chosen_device(corpus, method, values):
    with PretendGpu() as gpu:
        results = everything(method, corpus.text, DEVICE, values)
    if method != "pretrained":  # whose transformer is built on the host, and then moved
        assert gpu.on_host <= {"lift_fresh", "_to_copy", "detach"}  # transfers, no arithmetic
    for actual, expected in zip(
        results, everything(method, corpus.text, "cpu", values), strict=True
    ):
        np.testing.assert_allclose(actual, expected, atol=TOLERANCES.get(method, 1e-4))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda x: x + torch.ones(2), "two devices"),
        (lambda x: x.index_select(0, torch.arange(2)), "two devices"),
        (lambda x: x.double(), "float64"),
        (lambda x: x.numpy(), "numpy"),
    ],
)
def test_the_pretend_gpu_catches_mistakes(mistake, message):
    with PretendGpu(), pytest.raises((RuntimeError, TypeError), match=message):
        mistake(torch.ones(2).to(DEVICE))


@pytest.fixture
def working_gpus(monkeypatch):
    """Tensors that are asked for on a GPU are made on the CPU."""
    ones = torch.ones
    monkeypatch.setattr(torch, "ones", lambda *shape, device=None: ones(*shape))


def test_a_gpu_that_cannot_compute_is_passed_over_with_its_cause(corpus, monkeypatch):
    def fail(*shape, device):
        raise RuntimeError("CUDA error: no kernel image is available\nMore advice.")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)
    plan, cause = plan_run(corpus), "(CUDA error: no kernel image is available)"
    assert plan.resources.device == "cpu" and cause in plan.notices[0]
    assert plan_run(corpus, "hmm").notices == ()
    with pytest.raises(PosmiError, match=re.escape(cause)):
        resolve_device("cuda")


@pytest.mark.usefixtures("working_gpus")
@pytest.mark.parametrize(
    ("cuda", "mps", "expected"), [(True, True, "cuda"), (False, True, "cpu"), (False, False, "cpu")]
)
def test_auto_takes_only_cuda_and_an_absent_gpu_is_refused(monkeypatch, cuda, mps, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert resolve_device("auto") == resolve_device(expected) == expected
    assert not mps or resolve_device("mps") == "mps"
    for absent in [name for name, present in (("cuda", cuda), ("mps", mps)) if not present]:
        with pytest.raises(PosmiError, match=f"{absent} is not available here"):
            resolve_device(absent)


def test_a_rival_runs_on_the_cpu_and_says_so(corpus, working_gpus, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert plan_run(corpus, "hmm").resources.device == "cpu"
    plan = plan_run(corpus, "hmm", device="cuda")
    assert plan.resources.device == "cpu" and "runs on the CPU" in plan.notices[0]


@pytest.mark.slow
def test_torch_is_asked_only_where_there_is_a_driver():
    code = """if True:
        import ctypes, os, sys
        from posmi_core.numerics.devices import resolve_device

        class Finder:
            def find_spec(self, name, *_):
                if name == "torch":
                    print("asked")
                    raise ModuleNotFoundError(name)

        def no_library(name):
            raise OSError(name)

        sys.meta_path.insert(0, Finder())
        os.path.exists = lambda path: False
        for ctypes.CDLL in (no_library, str):
            print(resolve_device("auto"))
    """
    assert python(code).split() == ["cpu", "asked", "cpu"]


def test_without_torch_there_is_the_cpu(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert (resolve_device("auto"), devices.cuda_gpus()) == ("cpu", [])
    with pytest.raises(PosmiError, match="a CUDA build of PyTorch"):
        resolve_device("cuda")
