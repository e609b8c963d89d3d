"""Models and datasets whose samples differ in length."""

import torch
from torch import nn

from tests import toys
from tests.models.tiny_transformers import random_texts


class ByLength(nn.Module):
    """Takes `fixed` seconds, and `each` more for every position of the batch."""

    def __init__(self, fixed=0.0, each=0.0, planted=False):
        super().__init__()
        self.table, self.fixed, self.each = nn.Embedding(50, 3), fixed, each
        self.spend = toys._planted_time.spend if planted else toys.take

    def forward(self, input_ids):
        self.spend(self.fixed + self.each * input_ids.numel())
        return self.table(input_ids).mean(1)


def texts(labels=None, padded_to=None):
    items = [{"input_ids": ids} for _, ids in random_texts(30)]
    for at, item in enumerate(items):
        item |= {"labels": labels[at]} if labels else {}
        if padded_to:
            ids, more = item["input_ids"], padded_to - len(item["input_ids"])
            item |= {"input_ids": ids + [0] * more, "attention_mask": [1] * len(ids) + [0] * more}
    return items


def images():
    return [torch.rand(3, 8, 8 + at) for at in range(4)]


def tuples(padded_to=None):
    parts = ([torch.tensor(each) for each in item.values()] for item in texts(padded_to=padded_to))
    return [(*each, 0) for each in parts]


class Masked(nn.Module):
    def __init__(self):
        super().__init__()
        self.table = nn.Embedding(50, 3)

    def forward(self, x, attention_mask):
        return (self.table(x) * attention_mask[..., None]).sum(1)


class PassesOn(Masked):
    def forward(self, input_ids, **others):
        return super().forward(input_ids, others.get("attention_mask", torch.ones_like(input_ids)))


def few_long():
    """One sample in 200 is over twelve times as long as the others."""
    return [{"input_ids": [1] * (500 if at % 200 == 7 else 40)} for at in range(1000)]
