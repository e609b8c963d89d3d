"""The fp32 reference that `tune` compares outputs with."""

import math

import pytest
import torch

from runner import models
from runner.benchmarks.harness import output_checks
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.output_checks import fp32_outputs
from runner.inputs.batches import Batch
from runner.runtime import switches
from runner.runtime.devices import select
from runner.runtime.torch_flags import tf32_allowed
from tests.support import TINY, run_spec


def test_the_reference_runs_without_tf32_cudnn_or_autograd_and_leaves_the_switches_as_they_were(
    tmp_path, monkeypatch
):
    seen, build = {}, models.build

    def watched(*arguments):
        network = build(*arguments)
        network.module.register_forward_pre_hook(lambda *_: seen.update(switches.read()))
        return network

    monkeypatch.setattr(models, "build", watched)
    spec = run_spec(*TINY, "gpu=cpu", "precision=tf32")
    with tf32_allowed(True):
        context, before = Context(spec, select(spec), tmp_path), switches.read()
        fp32_outputs(context, Batch.of_images(torch.rand(2, *spec.model.input_size), torch.zeros(2)))
        assert switches.read() == before
    assert seen["GPU matmul precision"] == seen["GPU conv precision"] == "ieee"
    assert not seen["cudnn.enabled"] and not seen["autograd"]


@pytest.mark.parametrize("mask", [-math.inf, -1e9])
def test_a_mask_neither_is_an_error_nor_hides_one(mask):
    found, expected = torch.tensor([mask, 3.3, 4.4]), torch.tensor([mask, 3.0, 4.0])
    assert output_checks.error([found], [expected]) == pytest.approx(0.1)


def test_an_output_that_is_very_low_throughout_is_not_taken_for_a_mask():
    expected = torch.tensor([-3e4, -4e4])
    assert output_checks.error([1.1 * expected], [expected]) == pytest.approx(0.1)
