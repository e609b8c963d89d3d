"""Modules, losses and datasets as users write them."""

import torch
from torch import nn
from torch.nn import functional

SEEN = []
INPUTS = "model.inputs={ids:{shape:[6],dtype:int64,low:3,high:9},extra:{shape:[4]}}"
SHORT = ("warmup.seconds=0", "warmup.iterations=1", "batch_size=4")
TWO_INPUTS = ("model=custom", f"model.target={__name__}.TwoInputs", *SHORT)


class TwoInputs(nn.Module):
    def __init__(self, outputs=3):
        super().__init__()
        self.words, self.out = nn.Embedding(9, 4), nn.Linear(4, outputs)

    def forward(self, extra, ids):
        return self.out(self.words(ids).mean(1) + extra)


class Masks(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.Conv2d(3, 4, 1), nn.BatchNorm2d(4), nn.Conv2d(4, 1, 1))

    def forward(self, images):
        return self.layers(images)


def watched_loss(output, target):
    SEEN.append((output, target))
    return functional.mse_loss(output, target) + 100


def loss_of_each(output, target):
    return output.sum(1)


def items(form, count=10, train=True):
    """A list is a map-style dataset too. An item's class is the position of the 1 in `extra`."""

    def item(index):
        ids, extra, label = torch.full((6,), index % 9), torch.eye(4)[index % 3], index % 3
        return {
            "dict": {"ids": ids, "extra": extra, "label": label, "text": "ignored"},
            "pair": ({"ids": ids.numpy(), "extra": extra}, label),
            "nested": ((extra, ids), label),
            "flat": (extra, ids, label),
            "unlabelled": {"ids": ids, "extra": extra},
            "bad label": (extra, ids, 3 * (index == 7)),
            "ignored": (extra, ids, -100 if index % 2 else label),
            "all ignored": (extra, ids, -100),
            "column": (extra, ids, torch.tensor([label])),
            "objects": (object(), label),
            "masks": (torch.rand(3, 5, 5), torch.full((1, 5, 5), float(train))),
        }[form]

    return [item(index) for index in range(count)]


class Oracle(TwoInputs):
    """Right on every item but those whose ids are 0."""

    def forward(self, extra, ids):
        return extra[:, :3] * (2 * (ids[:, :1] > 0) - 1) + 0 * super().forward(extra, ids)


def dataset(form, *more):
    return (
        "dataset=custom",
        f"dataset.target={__name__}.items",
        f"+dataset.args.form={form}",
        "dataset.workers=0",
        *more,
    )


def vector():
    return nn.Linear(8, 3)


def compiled(how):
    module = vector()
    if how == "wrapped":
        return torch.compile(module, backend="eager")
    if how == "in place":
        module.compile(backend="eager")
    else:
        module.forward = torch.compile(module.forward, backend="eager")
    return module


class Words(nn.Embedding):
    def __init__(self):
        super().__init__(9, 4)

    def forward(self, idx):
        return super().forward(idx)


def text(form):
    """Items for a model from `tiny_transformers`."""
    ids = torch.arange(3, 11)
    labels = torch.tensor([5, 6, 7, -100])
    item = {
        "bare": ids,
        "unlabelled": {"input_ids": ids},
        "translation": {"input_ids": ids, "labels": labels},
        "speech": {"input_features": torch.rand(4, 20), "labels": labels},
        "unknown words": {"input_ids": ids + 100},
    }[form]
    return [item] * 4


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.LSTM(64, 64, batch_first=True)

    def forward(self, x):
        return self.layer(x)[0]


def quantized(how):
    if how == "recurrent":
        return torch.ao.quantization.quantize_dynamic(Recurrent(), {nn.LSTM})
    module = nn.Sequential(nn.Linear(64, 64))
    if how == "dynamic":
        return torch.ao.quantization.quantize_dynamic(module, {nn.Linear})
    from torchao.quantization import Int8WeightOnlyConfig, quantize_

    quantize_(module, Int8WeightOnlyConfig())
    return module
