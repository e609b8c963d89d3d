"""The benchmarks take any tree of tensors as a batch, and name their metrics after its unit."""

from dataclasses import dataclass, replace

import pytest
import torch
from torch import nn

from runner import benchmarks, models
from runner.benchmarks.harness import context
from runner.inputs import Truth
from runner.inputs.batches import Batch, all_tensors, cloned, head
from runner.inputs.trees import call, map_tensors
from runner.result import Section
from runner.runtime import devices
from tests.support import TINY, run_spec


class TwoInputs(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding, self.head = nn.Embedding(10, 6), nn.Linear(6, 4)

    def forward(self, *, ids, extra):
        return self.head(self.embedding(ids).mean(1) + extra[0] * extra[1])


class Sequences:
    """A feed of stored sequences, with labels."""

    records, labelled, description = 10, True, "sequences"

    def __init__(self, dataset, request):
        self._request = request

    def batches(self, items):
        size, device = self._request.batch_size, self._request.device
        for start in range(0, items, size):
            count = min(size, items - start)
            inputs = {
                "ids": torch.randint(10, (count, 5)),
                "extra": [torch.rand(count, 6), torch.rand(count, 6)],
            }
            inputs, labels = map_tensors(lambda t: t.to(device), (inputs, torch.randint(4, (count,))))
            yield Batch(inputs, labels, count, "sequences")


@pytest.mark.usefixtures("fixed_ceilings")
@pytest.mark.parametrize(
    "where",
    [
        "gpu=cpu",
        "gpu=cpu precision=bf16",
        *(pytest.param(f"gpu=0 cuda_graphs={on}", marks=pytest.mark.gpu) for on in (False, True)),
    ],
)
@pytest.mark.parametrize(
    ("benchmark", "expected"),
    [
        ("train benchmark.iterations=3", {"train/sequences": 12}),
        ("test", {"test/sequences": 10, "test/iterations": 3}),
        ("latency benchmark.iterations=3", {"latency/iterations": 3}),
        ("layers benchmark.iterations=2 benchmark.force_backward=true", {"layers/batch_size": 4}),
    ],
)
@pytest.mark.slow
def test_a_model_with_named_inputs_is_timed_in_its_own_unit(
    tmp_path, monkeypatch, where, benchmark, expected
):
    spec = run_spec(*TINY, "batch_size=4", "budget_s=null", *f"{where} benchmark={benchmark}".split())
    network = replace(models.build(spec.model), module=TwoInputs())
    monkeypatch.setattr(models, "build", lambda spec, options: network)
    monkeypatch.setattr(context, "open_feed", Sequences)
    found = Section()
    for section in benchmarks.module(spec.benchmark.kind).run(
        context.Context(spec, devices.select(spec), tmp_path)
    ):
        found.add(section)
    assert expected.items() <= found.metrics.items()
    assert [name for name in [*found.metrics, *found.scopes] if "image" in name] == []
    if benchmark.startswith(("train", "test")):
        phase = spec.benchmark.kind
        assert found.metrics[f"{phase}/sequences_per_s"] > 0 < found.metrics[f"{phase}/gflop_per_sequence"]


@dataclass(frozen=True)
class Pair:
    left: torch.Tensor
    note: str


def test_head_and_clone_keep_the_form_of_the_tree():
    inputs = {"pair": Pair(torch.arange(4.0), "kept"), "more": (torch.ones(4, 2), [torch.zeros(4)])}
    batch = Batch(inputs, None, 4, "rows", (5, 6, 7, 8))
    first, copy = head(batch, 3), cloned(batch)
    assert (first.size, first.unit, first.indices, head(batch, 9).size) == (3, "rows", (5, 6, 7), 4)
    assert [len(tensor) for tensor in all_tensors(first)] == [3, 3, 3] and first.inputs["pair"].note == "kept"
    assert type(copy.inputs["more"]) is tuple and type(copy.inputs["more"][1]) is list
    for ours, theirs in zip(all_tensors(copy), all_tensors(batch), strict=True):
        assert torch.equal(ours, theirs) and ours.data_ptr() != theirs.data_ptr()


def test_an_image_batch_keeps_its_object_counts():
    truth = Truth(torch.rand(3, 2, 4), torch.zeros(3, 2), (2, 1, 2))
    batch = Batch.of_images(torch.rand(3, 3, 8, 8), truth)
    images, target, *_ = head(batch, 2)
    assert (len(images), target.counts, cloned(batch).target.counts) == (2, (2, 1), (2, 1, 2))
    assert (batch.size, batch.unit) == (3, "images")


@pytest.mark.parametrize(
    ("inputs", "expected"), [({"a": 1}, ((), {"a": 1})), ((1, 2), ((1, 2), {})), ([1, 2], (([1, 2],), {}))]
)
def test_inputs_are_passed_by_keyword_by_position_or_whole(inputs, expected):
    assert call(lambda *args, **kwargs: (args, kwargs), inputs) == expected
