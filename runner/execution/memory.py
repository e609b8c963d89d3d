"""Tell running out of memory from other failures."""

import torch

OUT_OF_MEMORY = (
    "out of memory",
    "can't allocate memory",
    "cannot allocate memory",
    "alloc_failed",
    "bad_alloc",
)
"""Only PyTorch's CUDA allocator raises a type of its own: the host, cuDNN and cuBLAS say it in words."""


def is_out_of_memory(error: BaseException) -> bool:
    if isinstance(error, MemoryError | torch.OutOfMemoryError):
        return True
    return isinstance(error, RuntimeError | OSError) and any(s in str(error).lower() for s in OUT_OF_MEMORY)
