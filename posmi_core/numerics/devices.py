"""Choosing where torch computes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version

from posmi_core.errors import PosmiError, quote

DEVICES = ("auto", "cpu", "cuda", "mps")


def _built_for_cpu() -> bool:
    """Such a PyTorch need not be imported, which takes a second or two, to find no GPU."""
    return "torch" not in sys.modules and version("torch").endswith("+cpu")


def resolve_device(name: str) -> str:
    """Turn a request into a device that exists here. `auto` prefers a GPU."""
    if name not in DEVICES:
        raise PosmiError(f"There is no device {quote(name)}. Choose from {', '.join(DEVICES)}.")
    if name == "cpu" or (name == "auto" and _built_for_cpu()):
        return "cpu"
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if name == "auto":
        return next((gpu for gpu, found in present.items() if found), "cpu")
    if not present[name]:
        needs = {
            "cuda": "an NVIDIA GPU and a CUDA build of PyTorch",
            "mps": "a Mac with Apple silicon",
        }
        raise PosmiError(
            f"The device {name} is not available here: it needs {needs[name]}. "
            "Choose the device cpu or auto."
        )
    return name


@contextmanager
def computing(threads: int) -> Iterator[None]:
    """Set up the calling thread for a stretch of torch work.

    Saturated softmaxes and idle Adam averages decay into denormal numbers, on which a CPU
    is many times slower, so they are flushed to zero for the while.
    """
    import torch

    if torch.get_num_threads() != threads:  # partly process-wide, so set once and left
        torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
