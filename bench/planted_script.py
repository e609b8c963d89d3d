"""A training script with one planted bottleneck, which also keeps its own account of where its time goes.

It imports nothing of Runner's. With `--account FILE`, it writes each part's seconds there as it ends.
"""

import argparse
import contextlib
import gc
import json
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--planted", default="")
parser.add_argument("--depth", type=int, default=10)
parser.add_argument("--steps", type=int, default=10**9)
parser.add_argument("--account", type=Path)
options = parser.parse_args()
planted, seconds = options.planted, defaultdict[str, float](float)
WIDTH, BATCH, EPOCH, UNCOUNTED = 256, 128, 20, 20


@contextlib.contextmanager
def part(name: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    seconds[name] += time.perf_counter() - began


def decode(index: int) -> Tensor:
    if planted == "slow_reads":
        time.sleep(1e-4)
    if planted == "decoding_in_workers":
        sum(each * each for each in range(6000))
    return rows[index]


class Rows(Dataset[tuple[Tensor, int]]):
    def __len__(self) -> int:
        return BATCH * EPOCH

    def __getitem__(self, index: int) -> tuple[Tensor, int]:
        return decode(index), index % 10


class Gate(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        if planted == "loop_in_forward":
            scale = sum(sum(row) for row in x.detach().repeat(6, 1).tolist())
            return x + 0 * scale
        return x


def augment(x: Tensor) -> Tensor:
    return torch.stack([row + 0.01 * torch.rand(WIDTH * 40).mean() for row in x])


def check_gradient(gradient: Tensor) -> None:
    sum(sum(row) for row in gradient.repeat(3, 1).tolist())


def evaluate() -> None:
    model.eval()
    with torch.no_grad():
        for x in rows.split(BATCH) * 3:
            model(x)
    model.train()


def log_histograms() -> None:
    for weight in model.parameters():
        weight.detach().flatten()[:12_000].sort()


def start_worker(number: int) -> None:
    time.sleep(0.3 if planted == "restarting_workers" else 0.0)


torch.manual_seed(0)
rows = torch.randn(BATCH * EPOCH, WIDTH)
layers = (layer for _ in range(options.depth) for layer in (nn.Linear(WIDTH, WIDTH), nn.LayerNorm(WIDTH)))
model = nn.Sequential(*layers, Gate(), nn.Linear(WIDTH, 10))
optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)
if planted == "gradient_hook":
    next(model.parameters()).register_hook(check_gradient)
workers = int(planted in ("decoding_in_workers", "restarting_workers"))
torch.set_num_threads(1 if workers else torch.get_num_threads())
is_kept = planted == "decoding_in_workers"
loader = DataLoader(
    Rows(), BATCH, num_workers=workers, persistent_workers=is_kept, worker_init_fn=start_worker
)
batches, began = iter(loader), time.perf_counter()
for step in range(options.steps):
    if step == UNCOUNTED:
        seconds.clear()
        began = time.perf_counter()
    with part("data"):
        if step and step % EPOCH == 0:
            next(batches, None)
            batches = iter(loader)
        x, y = next(batches)
        if planted == "augmenting_in_the_loop":
            x = augment(x)
    with part("forward"):
        loss = nn.functional.cross_entropy(model(x), y)
    with part("backward"):
        loss.backward()
    with part("optimizer"):
        optimizer.step()
        optimizer.zero_grad()
    if planted == "frequent_evaluation" and step % EPOCH == 0:
        with part("evaluation"):
            evaluate()
    if planted == "frequent_checkpoints":
        with part("saving"):
            torch.save([model.state_dict(), rows], "last.pt")
    if planted == "logging":
        log_histograms()
    if planted == "collecting_garbage" and step % 5 == 0:
        gc.collect()
if options.account:
    total = time.perf_counter() - began
    options.account.write_text(json.dumps(seconds | {"other": total - sum(seconds.values()), "total": total}))
