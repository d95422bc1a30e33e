"""A device that is as strict as a GPU, and computes on the CPU.

Its tensors refuse to meet host tensors, to become numpy arrays, and to hold float64,
which Apple's GPUs lack.
"""

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

DEVICE = "meta"  # the one device besides the CPU that every build of torch knows


class Remote(torch.Tensor):
    @staticmethod
    def __new__(cls, local):
        if local.dtype == torch.float64:
            raise RuntimeError("float64 on the device")
        remote = torch.Tensor._make_wrapper_subclass(
            cls, local.shape, local.stride(), dtype=local.dtype, device=DEVICE
        )
        remote.local = local
        return remote

    __torch_function__ = torch._C._disabled_torch_function_impl

    @classmethod
    def __torch_dispatch__(cls, function, types, args=(), kwargs=None):
        raise RuntimeError("used outside PretendGpu")


class PretendGpu(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.on_host = set()  # the operations that ran off the device

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        tensors = [x for x in tree_leaves((args, kwargs)) if isinstance(x, torch.Tensor)]
        remote = any(isinstance(x, Remote) for x in tensors)
        if remote and any(x.dim() and not isinstance(x, Remote) for x in tensors):
            raise RuntimeError(f"{function} got tensors on two devices")
        if kwargs.get("device") is not None:
            remote, kwargs["device"] = kwargs["device"].type == DEVICE, torch.device("cpu")
        args, kwargs = tree_map_only(Remote, lambda x: x.local, (args, kwargs))
        result = function(*args, **kwargs)
        if not remote:
            self.on_host.add(function.overloadpacket.__name__)
        return tree_map_only(torch.Tensor, Remote, result) if remote else result
