"""Accumulation and checkpointing give the same training in less memory."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from runner.errors import InputError, Unsupported
from runner.inputs import Truth
from runner.inputs.batches import Batch, parts
from runner.runtime.engines.pytorch.blocks import blocks
from tests.benchmarks.memory_toys import WIDE
from tests.models.tiny_transformers import tiny
from tests.support import HANG_S, TINY, measured

TRAIN = (*WIDE, "benchmark=train", "benchmark.iterations=3", "batch_size=10")
TRAIN += ("warmup.seconds=0", f"warmup.limit_s={HANG_S}", "model.optimizer.lr=0.1")


@pytest.mark.parametrize("setting", ["accumulate=3", "checkpointing=true", "checkpointing=[blocks.1]"])
def test_the_loss_and_the_count_of_work_are_the_plain_steps(tmp_path, setting):
    plain, saving = (measured(tmp_path, *TRAIN, *more) for more in ([], [setting]))
    for name in ("loss", "samples", "batch_size", "gflop_per_sample"):
        assert saving.metrics[f"train/{name}"] == pytest.approx(plain.metrics[f"train/{name}"], rel=1e-4)
    assert setting.partition("=")[0] in saving.environment and saving.scopes["train"] != plain.scopes["train"]


def test_each_saves_activations(tmp_path):
    def kept(*more):
        found = measured(tmp_path, *WIDE, "+model.args.blocks=4", "benchmark=memory", "batch_size=400", *more)
        return sum(row["saved_mb"] for row in found.tables["memory"])

    assert kept("checkpointing=blocks") < 0.6 * kept() and kept("accumulate=4") < 0.35 * kept()


@given(st.integers(1, 40), st.integers(1, 40))
def test_parts_cover_a_detectors_batch_once_and_the_last_is_the_largest(size, count):
    numbers = torch.arange(size)
    pieces = parts(Batch.of_images(numbers, Truth(numbers, numbers, tuple(range(size)))), count)
    assert [n for each in pieces for n in each.target.counts] == torch.cat(
        [each.inputs for each in pieces]
    ).tolist()
    assert sum(each.size for each in pieces) == size and pieces[-1].size == max(each.size for each in pieces)


@pytest.mark.slow
def test_a_librarys_own_checkpointing_is_used(tmp_path):
    model = *tiny(tmp_path, "bert"), "benchmark=memory"
    plain, saving = (measured(tmp_path, *model, f"checkpointing={on}") for on in ("false", "true"))
    assert saving.environment["checkpointing"] == "the model's own"
    assert sum(r["saved_mb"] for r in saving.tables["memory"]) < 0.5 * sum(
        r["saved_mb"] for r in plain.tables["memory"]
    )


@pytest.mark.slow
def test_a_resnets_blocks_are_its_residual_blocks():
    from torchvision.models import resnet18

    assert list(blocks(resnet18())) == [
        f"layer{stage}.{block}" for stage in range(1, 5) for block in range(2)
    ]


def test_checkpointing_that_has_nothing_to_apply_to_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"has no module block\.1\. Did you mean blocks\.1"):
        measured(tmp_path, *TRAIN, "checkpointing=[block.1]")
    with pytest.raises(InputError, match=r"blocks\.0\.relu overwrites its input"):
        measured(tmp_path, *TRAIN, "checkpointing=[blocks.0.*]")
    with pytest.raises(Unsupported, match="no repeated blocks"):
        measured(tmp_path, *TINY, "benchmark=train", "checkpointing=true")
