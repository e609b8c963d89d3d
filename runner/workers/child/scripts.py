"""The worker's side of a task whose benchmark is the user's own script."""

from collections.abc import Callable
from multiprocessing.connection import Connection

import torch

from runner import benchmarks
from runner.benchmarks.script import environment, first_results
from runner.benchmarks.script.blocks import ScriptBlocks
from runner.benchmarks.script.process import ScriptJob
from runner.result import Section
from runner.spec.script import ScriptRunSpec
from runner.workers.messages import LOG, Block, Measure, Progress, Reply, ScriptState, TimeBlocks

Send = Callable[[Section | Progress], None]


def measure(task: Measure, send: Send) -> None:
    job = _job(task, send)
    if steps := task.attempt.only_first_results:
        send(first_results.record(job, steps))
        return
    for section in benchmarks.module("script").run(job):
        send(section)


def time_blocks(task: TimeBlocks, events: Connection) -> None:
    with ScriptBlocks(_job(task, events.send)) as blocks:
        events.send(blocks.describe())
        state = ScriptState(blocks.steps_done, blocks.least_block_s)
        events.send(Reply(step_seconds=blocks.step_seconds, script=state))
        while request := events.recv():
            assert isinstance(request, Block)
            timed = blocks.block(
                request.steps or max(round(request.at_least_s / blocks.step_seconds), 1), request.first_step
            )
            events.send(
                Reply(
                    timed.seconds[request.metric],
                    contended_share=timed.contended_share,
                    kernel_share=timed.kernel_share,
                    step_seconds=timed.step_seconds,
                    steps=timed.steps,
                    other_seconds={
                        name: each for name, each in timed.seconds.items() if name != request.metric
                    },
                )
            )


def _job(task: Measure | TimeBlocks, send: Send) -> ScriptJob:
    assert isinstance(task.spec, ScriptRunSpec)
    if task.spec.named_gpus:
        task.spec.gpus(torch.cuda.device_count(), 1)  # This asks NVML, so CUDA can still start in a fork.
    spec = environment.activated(task.spec) if task.spec.python else task.spec
    return ScriptJob(spec, task.folder, task.folder / LOG, lambda label: send(Progress(label, 0, None)))
