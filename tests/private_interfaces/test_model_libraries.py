"""What Runner relies on in torchvision's and timm's layers."""

import pytest
import torch
from timm.layers import BatchNormAct2d
from torch import nn
from torchvision.ops import FrozenBatchNorm2d

from runner.models.folding import fold_batch_norm


@pytest.mark.parametrize("norm_type", [BatchNormAct2d, FrozenBatchNorm2d])
def test_a_librarys_batch_norm_is_folded(norm_type):
    norm, images = norm_type(4), torch.randn(2, 3, 5, 5)
    norm.running_mean.normal_()
    norm.running_var.uniform_(0.5, 2)
    module = nn.Sequential(nn.Conv2d(3, 4, 3), norm).eval()
    expected = module(images)
    assert fold_batch_norm(module, images) == 1
    torch.testing.assert_close(module(images), expected)
