"""CUDA graphs: the work that each has captured, which a launch runs again."""

import ctypes
from collections import defaultdict

import torch

_runtime = ctypes.CDLL("libcuda.so.1")
_Hook = ctypes.CFUNCTYPE(None, ctypes.c_size_t)

_work = defaultdict(list)
_overwritten = []


def capturing():
    return bool(_runtime.capture_under_way()) and torch.cuda.is_current_stream_capturing()


def add(work):
    _work[_runtime.capture_under_way()].append(work)


def preserve(tensor):
    """A real capture runs nothing. This one must, so what it overwrites is put back when it ends."""
    _overwritten.append((tensor, tensor.clone()))


@_Hook
def _end_capture(graph):
    with torch.inference_mode():
        while _overwritten:
            tensor, before = _overwritten.pop()
            tensor.copy_(before)


@_Hook
def _launch(graph):
    with torch._C.DisableTorchFunction(), torch.inference_mode():
        for work in _work[graph]:
            work()


for _name, _hook in {"on_capture_end": _end_capture, "on_graph_launch": _launch}.items():
    ctypes.c_void_p.in_dll(_runtime, _name).value = ctypes.cast(_hook, ctypes.c_void_p).value
