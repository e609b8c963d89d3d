"""Dropout's noise does not make `accumulate` take a mean loss for a sum."""

import pytest
import torch
from torch import nn

from tests.support import measured


def with_dropout():
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(16, 64), nn.ReLU(), nn.Dropout(0.5), nn.Linear(64, 1))


def points():
    generator = torch.Generator().manual_seed(1)
    inputs, targets = (torch.randn(256, width, generator=generator) for width in (16, 1))
    return torch.utils.data.TensorDataset(inputs, 0.1 * targets)


@pytest.mark.parametrize("seed", [0, 3, 6])
def test_a_mean_loss_with_dropout_is_accumulated_as_a_mean(tmp_path, seed):
    result = measured(
        tmp_path,
        *("model=custom", f"model.target={__name__}.with_dropout", "model.loss=torch.nn.MSELoss"),
        *("dataset=custom", f"dataset.target={__name__}.points", "dataset.workers=0"),
        *("benchmark=train", "benchmark.iterations=3", "warmup.seconds=0", "model.optimizer.lr=1e-9"),
        *("batch_size=64", "accumulate=4", f"seed={seed}"),
    )
    inputs, targets = points().tensors
    expected = nn.functional.mse_loss(with_dropout()(inputs), targets).item()
    assert result.metrics["train/loss"] == pytest.approx(expected, rel=0.3)
