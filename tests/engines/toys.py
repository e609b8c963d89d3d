"""Models that exercise exporting and quantizing, and labelled data for them."""

import functools
import os

import torch
from torch import nn
from torch.nn import functional

SMALL = ("model=custom", "model.target=tests.engines.toys.Colours", "model.input_size=[3,16,16]")
QUICK = ("warmup.seconds=0", "calibration_samples=8")
PATCHES = ("dataset=custom", "dataset.target=tests.engines.toys.patches", "dataset.workers=0")


class Colours(nn.Module):
    """Names an image's brightest channel. Like ResNet, it has a shortcut and calls one ReLU twice."""

    def __init__(self):
        super().__init__()
        self.stem, self.norm, self.relu = nn.Conv2d(3, 16, 3, padding=1), nn.BatchNorm2d(16), nn.ReLU(True)
        self.branch, self.head = nn.Conv2d(16, 16, 3, padding=1), nn.Linear(16, 3)
        with torch.no_grad():
            for layer in (self.stem, self.branch, self.head):
                layer.weight *= 0.05
                layer.bias.zero_()
            self.stem.weight[:3, :, 1, 1] += torch.eye(3)
            self.head.weight[:, :3] += torch.eye(3)

    def forward(self, x):
        x = self.relu(self.norm(self.stem(x)))
        y = self.branch(x)
        y += x
        return self.head(self.relu(y).mean((2, 3)))


def patches(train, train_scale=1.0):
    """With a small `train_scale`, calibration sees too small a range, and int8 clips the test images."""
    generator = torch.Generator().manual_seed(int(train))
    labels = torch.arange(30) % 3
    images = torch.rand(30, 3, 16, 16, generator=generator) + 1 + functional.one_hot(labels)[..., None, None]
    return list(zip(images * (train_scale if train else 1), labels, strict=True))


def one_split():
    return patches(False)


def few_scores():
    return nn.Sequential(nn.Conv2d(3, 8, 3), nn.ReLU(), nn.Flatten(), nn.Linear(288, 4))


def noise():
    return [(each, 0) for each in torch.randn(32, 3, 8, 8, generator=torch.Generator().manual_seed(0))]


class Product(nn.Module):
    """Two named inputs, one of them unused, and a nested output."""

    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(64, 64)

    def forward(self, x, unused):
        y = self.layer(x)
        return {"scores": y, "more": [y.relu(), 7]}


class Odd(nn.Module):
    def __init__(self, kind):
        super().__init__()
        self.kind, self.layer = kind, nn.Linear(4, 4)

    def forward(self, x):
        y = self.layer(x)
        if self.kind == "no ONNX form":
            return torch.special.bessel_j0(y)
        if self.kind == "branches on data":
            return y if y.sum() > 0 else -y
        if self.kind == "loops over the batch":
            return torch.stack([row * 2 for row in y.unbind()])
        if self.kind == "splits the batch":
            return torch.cat([part * 2 for part in y.split(4)])
        if self.kind == "does more for one item":
            return self.layer(y) if len(x) == 1 else y
        if self.kind == "output of any length":
            return y[y > 0]
        if self.kind == "differs when exported":
            return y + 1 if torch.compiler.is_exporting() else y
        return y * float(os.environ["FACTOR"])


shared = functools.cache(Colours)


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm, self.head = nn.LSTM(4, 256, batch_first=True), nn.Linear(256, 2)

    def forward(self, x):
        return self.head(self.lstm(x)[0][:, -1])


def odd(kind):
    target = "model.target=tests.engines.toys.Odd"
    return "model=custom", target, "model.input_size=[4]", f"+model.args.kind='{kind}'"


def volumes():
    return nn.Sequential(nn.Conv3d(2, 4, 3), nn.ReLU())


def upsampling():
    return nn.Sequential(nn.Conv2d(3, 4, 1), nn.ConvTranspose2d(4, 6, 2, stride=2, groups=2))


def ignoring_train(train):
    return patches(False)


class Bag(nn.Module):
    """The mean of a text's embeddings."""

    def __init__(self, quirk="none"):
        super().__init__()
        self.table, self.head, self.quirk = nn.Embedding(50, 8), nn.Linear(8, 3), quirk
        self.positions = nn.Parameter(torch.randn(8, 8))

    def forward(self, input_ids, attention_mask=None):
        x = self.table(input_ids)
        if self.quirk == "one length":
            x = x + self.positions
        if self.quirk == "another path when short" and input_ids.shape[1] < 4:
            x = -x
        if attention_mask is None or (
            self.quirk == "reads its mask on the host" and attention_mask.numpy().all()
        ):
            return self.head(x.mean(1))
        return self.head((x * attention_mask[..., None]).sum(1) / attention_mask.sum(1, keepdim=True))


class OddAlone(nn.Linear):
    def __init__(self):
        super().__init__(4, 3)

    def forward(self, x):
        return super().forward(x if x.shape[0] > 1 else -x)
