import pytest
import torch
from hypothesis import given, strategies

from runner.errors import InputError, shortened
from runner.workers.child.failures import ending_of

ON_MIG = (
    'NVML_SUCCESS == r INTERNAL ASSERT FAILED at "/pytorch/c10/cuda/CUDACachingAllocator.cpp":1165, '
    "please report a bug to PyTorch. "
)


def raised_from(error, cause):
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB"),
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling cublasCreate"),
        RuntimeError("cuDNN error: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED"),
        RuntimeError("cuDNN error: CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED"),
        RuntimeError(ON_MIG),
        MemoryError(),
        raised_from(ValueError("the layer failed"), torch.OutOfMemoryError()),
        raised_from(InputError("It does not take this size."), RuntimeError("can't allocate memory")),
    ],
)
def test_running_out_of_memory_is_called_that(error):
    ending = ending_of(error)
    assert (ending.status, ending.refused) == ("oom", False)
    assert "memory" in ending.error.lower() and "Probably" not in ending.error


@pytest.mark.parametrize(
    "text",
    [
        "FIND was unable to find an engine to execute this computation after trying 0 plans.",
        "GET was unable to find an engine to execute this computation",
        "Unable to find a valid cuDNN algorithm to run convolution",
    ],
)
def test_cudnn_without_an_algorithm_is_only_probably_out_of_memory(text):
    ending = ending_of(RuntimeError(text))
    assert ending.status == "oom" and ending.error.startswith("Probably out of memory")


@pytest.mark.parametrize(
    "error",
    [
        RuntimeError("CUDA error: an illegal memory access was encountered"),
        RuntimeError(ON_MIG.replace("CUDACachingAllocator", "PeerToPeerAccess")),
        ValueError("out of memory is not a mode"),
    ],
)
def test_other_failures_are_not(error):
    assert ending_of(error).status == "failed"


def test_a_long_message_ends_with_a_whole_sentence():
    sentence = "Of the allocated memory 89.43 MiB is allocated by PyTorch."
    error = torch.OutOfMemoryError(f"{' '.join([sentence] * 9)}\nMore.")
    assert ending_of(error).error.endswith(f" {sentence} Lower batch_size.")


@given(
    strategies.lists(strategies.text("ab.", min_size=1, max_size=12), min_size=1), strategies.integers(12, 60)
)
def test_a_message_is_never_cut_inside_a_word(words, limit):
    kept = shortened(" ".join(words), limit).removesuffix(" [...]")
    assert len(kept) <= limit
    assert [word.rstrip(".") for word in kept.split()] == [w.rstrip(".") for w in words[: len(kept.split())]]


def test_batch_norm_on_one_value_names_the_remedy():
    with pytest.raises(ValueError, match="per channel") as raised:
        torch.nn.BatchNorm1d(3)(torch.ones(1, 3))
    assert "each part of accumulate, a batch of at least 2" in ending_of(raised.value).error
