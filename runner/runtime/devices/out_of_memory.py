"""Tell running out of memory from other failures."""

import re
from collections.abc import Iterator

import torch

CERTAIN = re.compile(
    "|".join(
        [
            "out of memory",
            "can(no|')t allocate memory",
            "bad_alloc",
            "failed to allocate",  # ONNX Runtime and OpenVINO.
            "alloc(ation)?_failed",  # cuBLAS and cuDNN 8; cuDNN 9.
            # The allocator asks NVML for the details of its out-of-memory message, which MIG refuses.
            "NVML_SUCCESS == .*CUDACachingAllocator",
        ]
    ),
    re.IGNORECASE,
)
"""Messages that mean out of memory. Only PyTorch's CUDA allocator raises a dedicated exception type.

The host's allocator, cuDNN and cuBLAS can be recognised only by their messages.
"""
PROBABLE = re.compile("unable to find (an engine|a valid cuDNN algorithm)", re.IGNORECASE)
"""cuDNN says this when no algorithm's workspace fits, but also when none supports the convolution."""


def is_out_of_memory(error: BaseException) -> bool:
    """Return whether the error, or one of its causes, certainly or probably means out of memory."""
    return is_certainly_out_of_memory(error) or _message_matches(PROBABLE, error)


def is_certainly_out_of_memory(error: BaseException) -> bool:
    by_type = any(isinstance(each, MemoryError | torch.OutOfMemoryError) for each in _with_causes(error))
    return by_type or _message_matches(CERTAIN, error)


def _message_matches(pattern: re.Pattern[str], error: BaseException) -> bool:
    return any(
        isinstance(each, RuntimeError | OSError) and pattern.search(str(each)) for each in _with_causes(error)
    )


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__
