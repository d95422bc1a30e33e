"""Choosing where torch computes."""

import ctypes
import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from posmi_core.support.errors import PosmiError, quote

DEVICES = ("auto", "cpu", "cuda", "mps")
NEEDS = {"cuda": "an NVIDIA GPU and a CUDA build of PyTorch", "mps": "a Mac with Apple silicon"}


def _has_driver() -> bool:
    """Whether NVIDIA's driver is installed, or AMD's ROCm, whose GPUs torch also calls cuda."""
    with suppress(OSError):
        return bool(ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"))
    return os.path.exists("/dev/kfd")


def _present(device: str) -> bool:
    """Whether torch counts such a GPU. A machine with no driver is spared importing torch."""
    if device == "cuda" and "torch" not in sys.modules and not _has_driver():
        return False
    try:
        import torch
    except ImportError:
        return False
    return torch.cuda.is_available() if device == "cuda" else torch.backends.mps.is_available()


def _failure(device: str) -> str | None:
    """Why a GPU that torch counts cannot compute, if it cannot.

    torch also counts cards that are too old for its build, and those whose memory is full.
    """
    import torch

    try:
        (torch.ones(2, device=device) + 1).sum().item()
    except Exception as error:  # torch raises several kinds
        return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
    return None


def choose_device(name: str) -> tuple[str, str | None]:
    """Turn a request into a device that works here, and a notice if `auto` had to pass over a GPU.

    `auto` never takes mps, on which two threads at once can crash the process.
    """
    if name not in DEVICES:
        raise PosmiError(f"There is no device {quote(name)}. Choose from {', '.join(DEVICES)}.")
    if name == "cpu" or (name == "auto" and not _present("cuda")):
        return "cpu", None
    if name == "auto":
        if cause := _failure("cuda"):
            return "cpu", f"PyTorch cannot compute on the GPU ({cause}), so this runs on the CPU."
        return "cuda", None
    remedy = "Choose the device cpu or auto."
    if not _present(name):
        raise PosmiError(
            f"The device {name} is not available here: it needs {NEEDS[name]}. {remedy}"
        )
    if cause := _failure(name):
        raise PosmiError(f"PyTorch cannot compute on the device {name} ({cause}). {remedy}")
    return name, None


def resolve_device(name: str) -> str:
    """As `choose_device`, for a caller that has no list of notices. One goes to the log."""
    device, notice = choose_device(name)
    if notice:
        logging.getLogger(__name__).warning(notice)
    return device


def memory_of(device: str) -> int:
    """A GPU's memory in bytes. Where torch cannot tell, that of a small one."""
    import torch

    if torch.device(device).type != "cuda":
        return 4 * 2**30
    return int(torch.cuda.get_device_properties(device).total_memory)


def cuda_gpus() -> list[str]:
    """The GPUs that this process may use, each as CUDA_VISIBLE_DEVICES would name it."""
    if not _present("cuda"):
        return []
    import torch

    count, listed = torch.cuda.device_count(), os.environ.get("CUDA_VISIBLE_DEVICES")
    return listed.split(",")[:count] if listed else list(map(str, range(count)))


_mps = threading.Lock()


@contextmanager
def taking_turns(device: str, stopping: Callable[[], bool]) -> Iterator[None]:
    """Wait until no other thread has mps, if that is the device, or else until `stopping`."""
    with ExitStack() as stack:
        while device == "mps" and not stopping():
            if _mps.acquire(timeout=0.1):
                stack.callback(_mps.release)
                break
        yield


@contextmanager
def computing(threads: int = 1) -> Iterator[None]:
    """Set up the calling thread for a stretch of torch work. Small tensors are quickest on one.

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
