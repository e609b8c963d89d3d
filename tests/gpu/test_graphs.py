"""`cuda_graphs=true`: one launch a step, with the eager step's results."""

import pytest
import torch
from torch.nn.utils import parameters_to_vector

from runner.runtime.engines.pytorch.cuda_graphs import WARMUP_STEPS
from runner.runtime.engines.pytorch.steps import Training, inference
from tests.gpu.support import activity, batch_of, tiny

pytestmark = pytest.mark.gpu

SEEDING_LAUNCHES = 2
"""A replay may first write the random generator's seed and offset."""


@pytest.mark.real_gpu("CUPTI")
@pytest.mark.parametrize("graphs", [False, True])
@pytest.mark.parametrize("training", [False, True])
def test_a_graphed_step_is_one_launch(training, graphs):
    arguments, batch = tiny(f"cuda_graphs={graphs}"), batch_of(4)
    step = Training(*arguments).step if training else inference(*arguments)
    step(batch)
    ran = activity(lambda: step(batch))
    assert bool(ran.graph_launches) == (ran.kernel_launches <= SEEDING_LAUNCHES) == graphs, ran


@pytest.mark.parametrize("precision", ["fp32", "fp16", "bf16"])
def test_a_graphed_step_trains_as_the_eager_one_does(precision):
    batches, changes, totals = [batch_of(4) for _ in range(6)], [], []
    for graphs in (False, True):
        network, spec, device = tiny(f"precision={precision}", f"cuda_graphs={graphs}")
        start = parameters_to_vector(network.module.parameters()).detach()
        training = Training(network, spec, device)
        for _ in range(1 if graphs else 1 + WARMUP_STEPS):  # A capture begins with real steps.
            training.step(batches[0])
        mark = training.start_counting()
        for batch in batches[1:]:
            training.step(batch)
        totals.append(training.totals_since(mark))
        changes.append(parameters_to_vector(network.module.parameters()).detach() - start)
    eager, replayed = changes
    assert (replayed - eager).norm() < 0.02 * eager.norm()
    assert totals[1] == pytest.approx(totals[0], rel=0.01)


def test_a_graph_sees_each_new_batch_and_the_partial_one():
    network, spec, device = tiny("cuda_graphs=true")
    step = inference(network, spec, device)
    for size in (4, 4, 3, 4):
        batch = batch_of(size)
        torch.testing.assert_close(step(batch), network.module(batch.inputs))
