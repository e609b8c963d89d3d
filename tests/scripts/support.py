"""Small scripts, and a way to measure them."""

import contextlib
import sys
import textwrap

from runner.config.script_command import expanded
from runner.kinds.common import catalogue
from runner.result import environment, flattened
from runner.spec.attempt import Attempt
from runner.workers.messages import Measure
from tests.scripts import clean_process
from tests.support import HANG_S, run_spec

HEAD = """\
import os, sys, time, torch
from torch import nn
from torch.nn import functional as F
from torch.utils.data import DataLoader, Dataset, IterableDataset, TensorDataset
torch.set_num_threads(1)
"""
MODEL = (
    HEAD
    + """\
model = nn.Sequential(nn.Linear(8, 16), nn.ReLU(), nn.Linear(16, 2))
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
data = TensorDataset(torch.randn(40, 8), torch.randint(2, (40,)))
x, y = data[:4]
def train_step(x, y):
    optimizer.zero_grad()
    F.cross_entropy(model(x), y).backward()
    optimizer.step()
"""
)
"""Then 10 batches of 4 make an epoch."""
LOOP = MODEL + "for epoch in range(3):\n    for x, y in DataLoader(data, 4):\n        train_step(x, y)\n"
UNTIMED = 3
"""The first step, the one that is observed and one more."""
TO_ITS_END = ("budget_s=null", "warmup.iterations=1", "warmup.seconds=0", f"warmup.limit_s={HANG_S}")
PYTHON = (sys.executable, "train.py")
SHORT = ("warmup.iterations=1", "warmup.seconds=0", "--", *PYTHON)


def write(folder, *parts, name="train.py"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text("".join(map(textwrap.dedent, parts)))


def line_of(folder, text, name="train.py"):
    (number,) = [at for at, line in enumerate((folder / name).read_text().splitlines(), 1) if text in line]
    return number


def spec_of(*overrides, words=PYTHON):
    return run_spec(*expanded([*TO_ITS_END, "benchmark.profile=false", *overrides, "--", *words]))


def timed(folder, *overrides, words=PYTHON, fresh=False, attempt=Attempt(), isolation_error=None):  # noqa: B008
    """All that Runner finds of the script in `folder`."""
    (run := folder / "outputs/run").mkdir(parents=True, exist_ok=True)
    with contextlib.chdir(folder):
        task = Measure(spec_of(*overrides, words=words), run, attempt=attempt)
    found = clean_process.measure(task, folder, fresh, isolation_error, HANG_S)
    assert [name for name in found.metrics if not catalogue.find(name)] == [], "undeclared metrics"
    assert [name for name in flattened(found.environment) if not environment.find(name)] == [], "undeclared"
    return found


def printed(folder):
    return (folder / "outputs/run/worker.log").read_text()
