"""A capture that fails, on a fake: a real one can leave CUDA unusable for the tests after it."""

import contextlib
from unittest import mock

import pytest
import torch

from runner.errors import InputError
from runner.execution.graphs import WARMUP_STEPS, Graphed
from runner.inputs import Batch


@contextlib.contextmanager
def broken_capture(*args, **kwargs):
    try:
        yield
    finally:
        raise RuntimeError("CUDA error: operation failed due to a previous error during capture")


@pytest.mark.parametrize(
    ("cause", "raised", "words"),
    [
        (RuntimeError("not permitted when capturing\nMore."), InputError, "capturing. .*cuda_graphs=false"),
        (torch.OutOfMemoryError("CUDA out of memory"), torch.OutOfMemoryError, "out of memory"),
    ],
)
def test_the_first_error_is_the_one_reported(cause, raised, words):
    step = Graphed(mock.Mock(side_effect=[None] * WARMUP_STEPS + [cause]))
    with (
        mock.patch("runner.execution.graphs.torch", **{"cuda.graph": broken_capture}),
        pytest.raises(raised, match=words),
    ):
        step(Batch(torch.zeros(1), torch.zeros(1)))
