"""Compile a model for the CPU under a run's settings, and read back those that are in force."""

from dataclasses import replace
from functools import cache
from typing import Any

import openvino
import torch

from runner.errors import Unsupported
from runner.result import RunWarning, Section
from runner.runtime.engines.conversion.stages import Stages
from runner.runtime.hardware import host
from runner.spec.run import RunSpec

TYPES = {"fp32": "f32", "tf32": "f32", "fp16": "f16", "bf16": "bf16"}
_has_started_threads = False
"""Once OpenVINO has in this process, a forked child would wait for them for ever."""


@cache
def core() -> Any:
    """Return the process's one Core.

    Each Core installs a stack for signal handlers, and puts back the previous one when it is destroyed. If
    two end in the order in which they began, that stack is freed memory, and the next signal crashes.
    """
    return openvino.Core()


def forking_if_safe(stages: Stages) -> Stages:
    return replace(stages, can_fork=not _has_started_threads)


def properties(spec: RunSpec) -> dict[str, Any]:
    """Return the properties for a model that is about to be compiled."""
    global _has_started_threads
    _has_started_threads, threads = True, torch.get_num_threads()
    return {
        "PERFORMANCE_HINT": "LATENCY",
        "NUM_STREAMS": 1,
        "INFERENCE_PRECISION_HINT": TYPES[spec.precision],  # Left alone, it picks bf16 if it can.
        "INFERENCE_NUM_THREADS": threads,
        "ENABLE_HYPER_THREADING": threads > host.usable_cores(),
        "ENABLE_CPU_PINNING": False,  # The other engines do not pin, and ranks would share cores.
        "CPU_DENORMALS_OPTIMIZATION": spec.flush_denormals,
    }


def read_back(compiled: Any, spec: RunSpec, section: Section) -> None:
    if (found := compiled.get_property("INFERENCE_PRECISION_HINT").to_string()) != TYPES[spec.precision]:
        raise Unsupported(
            f"OpenVINO has no {spec.precision} on this CPU, and would compute in {found}. "
            "Pass precision=fp32."
        )
    threads = section.environment["threads"] = compiled.get_property("INFERENCE_NUM_THREADS")
    if threads != (asked := torch.get_num_threads()):
        message = f"No effect: threads={asked}. OpenVINO uses {threads} on this CPU."
        section.add(Section(warnings=[RunWarning("no_effect", message, "Pass threads=auto.")]))
