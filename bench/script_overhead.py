"""Measure what marking a script's steps costs, in one process that switches the hooks on and off."""

import json
import os
import runpy
import socket
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.optim import optimizer as optimizers
from torch.utils.data import DataLoader, dataloader

from bench.common import alternating, exit_status, median_and_margin, parser, row, scratch
from runner.benchmarks.script.interpreter import STARTUP
from runner.script_hooks import protocol

ROUNDS, BLOCK_STEPS = 400, 2
HOOKED: list[tuple[Any, str]] = [
    (nn.Module, "__call__"),
    (torch.autograd, "backward"),
    (dataloader._BaseDataLoaderIter, "__next__"),
    (optimizers, "_global_optimizer_pre_hooks"),
    (optimizers, "_global_optimizer_post_hooks"),
]
"""All that the hooks put in the path of a timed step."""


def install_hooks(folder: Path) -> None:
    """Stand in for the worker, which asks for one window that never ends."""
    (folder / protocol.SETUP).write_text(json.dumps(vars(protocol.Setup({}, "auto", 0))))
    listener = socket.create_server(str(folder / protocol.SOCKET), family=socket.AF_UNIX)

    def answer() -> None:
        with listener.accept()[0].makefile("rw") as channel:
            channel.readline()
            print(json.dumps(vars(protocol.Window(steps=2**62))), file=channel, flush=True)
            channel.readline()

    threading.Thread(target=answer, daemon=True).start()
    os.environ[protocol.VARIABLE] = str(folder)
    runpy.run_path(str(STARTUP / "sitecustomize.py"))["install_hooks"]()


def training_step(width: int) -> Callable[[], None]:
    model = nn.Sequential(*(nn.Linear(width, width) for _ in range(8)))
    optimizer, inputs = torch.optim.SGD(model.parameters(), lr=0), torch.ones(64, width)
    batches = iter(DataLoader(range(10**9), 16))  # type: ignore[arg-type]

    def step() -> None:
        next(batches)
        model(inputs).sum().backward()
        optimizer.step()

    return step


def overhead(step: Callable[[], None], states: dict[str, list[Any]]) -> tuple[float, float, float]:
    """Return the plain step's milliseconds, and the percentage that the hooks add, with its margin."""

    def block(state: list[Any]) -> float:
        for (owner, name), value in zip(HOOKED, state, strict=True):
            setattr(owner, name, value)
        step()
        began = time.perf_counter()
        for _ in range(BLOCK_STEPS):
            step()
        return (time.perf_counter() - began) / BLOCK_STEPS

    times = alternating(
        {"plain": lambda: block(states["plain"]), "marked": lambda: block(states["marked"])}, ROUNDS
    )
    added, margin = median_and_margin(100 * (np.divide(times["marked"], times["plain"]) - 1))
    return 1000 * float(np.median(times["plain"])), added, margin


def main() -> int:
    parser(__doc__).parse_args()
    torch.set_num_threads(1)
    states = {"plain": [{} if name.endswith("hooks") else getattr(owner, name) for owner, name in HOOKED]}
    with scratch() as folder:
        install_hooks(folder)
        steps = [training_step(width) for width in (64, 256, 512)]
        steps[0]()
        states["marked"] = [getattr(owner, name) for owner, name in HOOKED]
        found = [overhead(step, states) for step in steps]
    met = [
        row(f"Marking a step of {ms:.1f} ms", f"{added:+.2f}% ±{margin:.2f}", "", "under 1%", added < 1)
        for ms, added, margin in found
    ]
    os._exit(exit_status(met))  # The hooks would report the script's end.


if __name__ == "__main__":
    sys.exit(main())
