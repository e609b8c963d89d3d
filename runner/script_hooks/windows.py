"""Run the script's steps in the windows that the worker asks for, and report each one."""

import contextlib
import itertools
import json
import math
import os
import socket
import sys
import time
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from runner.script_hooks import compiler, facts, protocol, watches
from runner.script_hooks.loaders import Draw, Loaders
from runner.script_hooks.models import Models
from runner.script_hooks.outer_calls import OuterCalls
from runner.script_hooks.protocol import StepReport, Window
from runner.script_hooks.settings import Settings
from runner.script_hooks.stamps import Stamp, seconds_between, stamp
from runner.script_hooks.steps import StepFinder
from runner.script_hooks.training import TrainingCalls


class Windows:
    """Marks each step, and holds the script between two steps until the next window is asked for.

    With several ranks only rank 0 is held. The others wait for it where they exchange gradients.
    """

    def __init__(
        self,
        folder: Path,
        steps: StepFinder,
        calls: OuterCalls,
        settings: Settings,
        watched: tuple[Loaders, Models, TrainingCalls],
    ) -> None:
        self._folder, self._steps, self._times, self._settings = folder, steps, calls.times, settings
        self._loaders, self._models, self._training = watched
        self._channel: Any = None
        self._is_free = False
        """Whether this process runs on unheld, as a loader's worker or another rank does."""
        self._gpu: torch.device | None = None
        self._window, self._earliest_end, self._latest_end = Window(), 0.0, 0.0
        self._stamps: list[Stamp] = []
        self._compilations: list[int] = []
        self._draws: list[list[Draw]] = []
        self._results: list[list[Tensor]] = [[]]
        self._watch = contextlib.ExitStack()
        self._watched: dict[str, Any] = {}
        self._loaders_reported = 0
        self._steps_so_far = self._backward_passes_before = 0
        """The steps in which backward passes were counted, and the passes before those."""

    def keep_result(self, result: Tensor) -> None:
        self._results[-1].append(result)

    def end_step(self, is_first: bool) -> None:
        if is_first:
            self._first_step()
            return
        if self._is_free:
            self._loaders.draws.clear()
            return
        self._stamps.append(moment := stamp(self._gpu) if self._gpu else (time.perf_counter(), None))
        self._compilations.append(compiler.compilations())
        self._draws.append(self._loaders.draws)
        self._loaders.draws = []
        if self._training.keep_loss:
            self._results.append([])
        if self._times:
            self._times.end_step(moment)
        has_enough = len(self._draws) >= self._window.steps and moment[0] >= self._earliest_end
        if has_enough or moment[0] >= self._latest_end:
            self._hold(self._report())

    def _first_step(self) -> None:
        self._is_free = self._is_free or not _is_the_one_to_hold()
        if torch.utils.data.get_worker_info() is None:
            self._settings.apply_switches()
        if self._is_free:
            self._models.narrow()
            return
        self._watch.close()
        self._gpu = self._models.gpu() or self._training.gpu
        if self._gpu:
            torch.cuda.synchronize(self._gpu)  # The start-up ends once its work is done.
        self._steps_so_far, self._backward_passes_before = 0, self._training.backward_passes
        self._hold(StepReport(os.getpid(), is_first=True, facts=self._facts()))

    def _hold(self, report: StepReport) -> None:
        self._send(report)
        if not (line := self._channel.readline()):
            os._exit(1)
        self._window = window = Window(**json.loads(line))
        if window.is_warm:
            self._models.narrow()
            self._training.narrow()
        self._watched = {}
        if window.watch == "types":
            self._watch.enter_context(watches.arithmetic_types(self._watched, self._gpu))
        elif window.watch == "gpu":
            self._watch.enter_context(watches.gpu_use(self._watched, self._folder))
        self._compilations, self._draws, self._results = [compiler.compilations()], [], [[]]
        self._loaders.draws, self._loaders.wait_seconds = [], 0.0
        self._stamps = [first := stamp(self._gpu)]
        self._earliest_end, self._latest_end = first[0] + window.seconds, first[0] + window.most_seconds
        if self._times:
            self._times.start(self._gpu, first)

    def _report(self) -> StepReport:
        self._watch.close()
        self._steps_so_far += 0 if self._training.is_narrow else len(self._draws)
        has_new_loaders = len(self._loaders.described) > self._loaders_reported
        return StepReport(
            os.getpid(),
            seconds=list(itertools.starmap(seconds_between, itertools.pairwise(self._stamps))),
            compiled=[after != before for before, after in itertools.pairwise(self._compilations)],
            draws=self._loaders.of_steps(self._draws),
            wait_seconds=self._loaders.wait_seconds,
            results=[[x for each in step for x in each.flatten().tolist()] for step in self._results[:-1]],
            calls=self._times.read() if self._times else None,
            watched=self._watched,
            facts=self._facts() if self._window.describes or has_new_loaders else {},
        )

    def _facts(self) -> dict[str, Any]:
        training, self._loaders_reported = self._training, len(self._loaders.described)
        passes = training.backward_passes - self._backward_passes_before
        return facts.of_process(self._gpu) | {
            "variables": dict(os.environ),
            "step": self._steps.kind,
            "models": self._models.describe(),
            "optimizers": training.describe(),
            "loaders": self._loaders.described,
            "backward_passes": passes / self._steps_so_far if self._steps_so_far else math.nan,
            "skipped_updates": training.skipped_updates,
            "scales_loss": training.scales_loss,
            "compiler": compiler.describe() | {"by_script": self._settings.compiled_by_script},
        }

    def _send(self, report: StepReport) -> None:
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(AttributeError, OSError, ValueError):  # The script may have replaced it.
                stream.flush()
        if self._channel is None:
            with (
                socket.socket(socket.AF_UNIX) as connection,
                protocol.socket_address(self._folder) as address,
            ):
                connection.settimeout(None)
                connection.connect(address)
                self._channel = connection.makefile("rw")
        report.refusal = self._loaders.refusal
        self._channel.write(json.dumps(vars(report)) + "\n")
        self._channel.flush()

    def give_up(self) -> None:
        """Report that passes go on and on without a step."""
        if not self._is_free and _is_the_one_to_hold():
            self._hold(StepReport(os.getpid(), unused_step=self._steps.unused_kind))

    def at_exit(self) -> None:
        if self._is_free:
            return
        if self._stamps:
            tail = time.perf_counter() - self._stamps[-1][0]
            self._window.describes = True
            report = self._report()
            report.is_last, report.tail_seconds = True, tail
            self._send(report)
        elif self._steps.unused_kind and _is_the_one_to_hold():
            self._send(StepReport(os.getpid(), is_last=True, unused_step=self._steps.unused_kind))

    def after_fork(self) -> None:
        if self._channel is not None:
            self._is_free = True
            if self._window.watch == "types":  # A loader's worker must not be slowed for its whole life.
                self._watch.close()


def _is_the_one_to_hold() -> bool:
    rank = torch.distributed.get_rank() if facts.is_distributed() else int(os.environ.get("RANK") or 0)
    return rank <= 0 and torch.utils.data.get_worker_info() is None
