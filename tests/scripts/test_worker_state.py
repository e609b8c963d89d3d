"""Persistent workers miss what a script changes between epochs, so that setting is then refused."""

import argparse
import functools
import multiprocessing
import sys

import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader, Dataset, Subset
from torchvision import transforms

from runner import cli
from runner.errors import Unsupported
from runner.script_hooks import worker_state
from tests.scripts.support import HEAD, SHORT, timed, write

SIZE = 1
OPTIONS = argparse.Namespace(strength=0.1)
data = "a variable of the loop, named like an attribute of the dataset"


class Items(Dataset):
    scale = 1

    def __init__(self):
        self.data, self.order = torch.ones(4), np.arange(400)
        self.kinds, self.dtype = {"flip"}, torch.float32
        self.graph = torch.eye(2).to_sparse()
        self.transform = transforms.Compose([transforms.Resize(8)])
        self.shared, self.counter = torch.zeros(1).share_memory_(), multiprocessing.Value("i", 0)

    def __len__(self):
        return 4

    def __getitem__(self, index):
        return [self.data[self.order[index]] * SIZE * OPTIONS.strength for _ in range(self.scale)]


def pad(batch, limits):
    return batch[: limits["length"]]


def change_after(action, monkeypatch):
    items, limits = Items(), {"length": 3}
    loader = DataLoader(Subset(items, [0, 1]), collate_fn=functools.partial(pad, limits=limits))
    before = worker_state.of_loader(loader)
    list(loader)
    action(items, limits, monkeypatch.setattr)
    return worker_state.first_change(before, worker_state.of_loader(loader))


THIS = sys.modules[__name__]
CHANGES = {
    "dataset.dataset.scale": lambda items, limits, put: put(Items, "scale", 2),
    "dataset.dataset.data": lambda items, limits, put: items.data.mul_(2),
    "dataset.dataset.order": lambda items, limits, put: items.order.put(300, 3),
    "dataset.dataset.transform.transforms": lambda items, limits, put: items.transform.transforms.pop(),
    "dataset.dataset.transform.transforms[0].size": lambda items, limits, put: put(
        items, "transform", transforms.Compose([transforms.Resize(16)])
    ),
    "dataset.dataset": lambda items, limits, put: put(items, "epoch", 1, raising=False),
    "dataset.dataset.kinds": lambda items, limits, put: put(items, "kinds", {"heavy"}),
    "dataset.dataset.dtype": lambda items, limits, put: put(items, "dtype", torch.float64),
    "collate_fn.keywords['limits']": lambda items, limits, put: limits.update(width=limits.pop("length")),
    "SIZE": lambda items, limits, put: put(THIS, "SIZE", 2),
    "OPTIONS.strength": lambda items, limits, put: put(OPTIONS, "strength", 0.5),
    "collate_fn.keywords['limits']['length']": lambda items, limits, put: limits.update(length=9),
}
HARMLESS = {
    "nothing": lambda items, limits, put: None,
    "a shared tensor": lambda items, limits, put: items.shared.add_(1),
    "a shared value": lambda items, limits, put: put(items.counter, "value", 1),
    "an equal object": lambda items, limits, put: put(items, "transform", Items().transform),
    "a variable that it does not read": lambda items, limits, put: put(THIS, "data", "another"),
}


@pytest.mark.parametrize("path", CHANGES)
def test_a_change_that_persistent_workers_would_miss_is_named(path, monkeypatch):
    assert change_after(CHANGES[path], monkeypatch) == path


@pytest.mark.parametrize("name", HARMLESS)
def test_what_persistent_workers_do_not_miss_is_no_change(name, monkeypatch):
    assert change_after(HARMLESS[name], monkeypatch) is None


LATER_AUGMENTATION = """
class Items(Dataset):
    augments = False
    __len__ = lambda self: 6
    def __getitem__(self, index):
        time.sleep(0.01 if self.augments else 0)
        return torch.ones(8)
items = Items()
loader = DataLoader(items, num_workers=1, persistent_workers="persistent" in sys.argv)
model = nn.Linear(8, 2)
for epoch in range(3):
    for batch in loader:
        model(batch)
    items.augments = True
"""


@pytest.mark.slow
def test_ab_names_no_winner_that_skips_a_later_augmentation(project, capsys):
    write(project, HEAD, LATER_AUGMENTATION)
    sides = ["", "benchmark.persistent_workers=true"]
    assert cli.main(["ab", *sides, "--budget", "1", "benchmark.min_steps=8", *SHORT]) != 0
    printed = capsys.readouterr()
    assert "dataset.augments" in printed.err and "faster" not in printed.out


@pytest.mark.slow
def test_it_is_refused_only_if_the_setting_is_not_the_scripts_own(tmp_path):
    write(tmp_path, HEAD, LATER_AUGMENTATION)
    words = (sys.executable, "train.py", "persistent")
    assert timed(tmp_path, "benchmark.persistent_workers=true", words=words).metrics["script/steps"]
    with pytest.raises(Unsupported, match=r"persistent_workers=false cannot be applied.*dataset\.augments"):
        timed(tmp_path, "benchmark.persistent_workers=false", words=words)
