"""Put the hooks together, in a process that has just imported torch."""

import atexit
import ctypes
import json
import os
import sys
from pathlib import Path

from runner.script_hooks import compiler, protocol
from runner.script_hooks.call_times import CallTimes
from runner.script_hooks.loaders import Loaders
from runner.script_hooks.models import Models
from runner.script_hooks.outer_calls import OuterCalls
from runner.script_hooks.settings import Settings
from runner.script_hooks.steps import StepFinder
from runner.script_hooks.training import TrainingCalls
from runner.script_hooks.windows import Windows

PR_SET_PTRACER = 0x59616D61


def install() -> None:
    folder = Path(os.environ[protocol.VARIABLE])
    setup = protocol.Setup(**json.loads((folder / protocol.SETUP).read_text(encoding="utf-8")))
    compiler.hide([module for name, module in sys.modules.items() if name.startswith(__package__)])
    steps, settings = StepFinder(setup.step), Settings(setup.settings)
    calls = OuterCalls(CallTimes() if setup.times_calls else None)
    models, training = Models(calls, steps, settings), TrainingCalls(calls, steps)
    loaders = Loaders(calls, setup.settings, steps)
    windows = Windows(folder, steps, calls, settings, (loaders, models, training))
    steps.end_step, steps.give_up = windows.end_step, windows.give_up
    if setup.keeps_results:
        models.keep_output = training.keep_loss = windows.keep_result
    for each in (settings, loaders, models, training):
        each.install()
    atexit.register(windows.at_exit)
    os.register_at_fork(after_in_child=windows.after_fork)
    os.register_at_fork(after_in_child=calls.after_fork)
    if setup.times_calls:
        _allow_profiler(setup.worker)
        os.register_at_fork(after_in_child=lambda: _allow_profiler(setup.worker))
    (folder / protocol.LOADED).touch()


def _allow_profiler(worker: int) -> None:
    """Many distributions let only a process's ancestors read its memory, unless it names another."""
    ctypes.CDLL(None).prctl(PR_SET_PTRACER, ctypes.c_ulong(worker), 0, 0, 0)
