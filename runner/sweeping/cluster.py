"""A sweep's jobs on Slurm, through Hydra's submitit launcher. This is the submitting host's side."""

import os
import pickle
import shutil
import subprocess
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest import mock

from hydra.core.plugins import Plugins

from runner import credentials, overrides
from runner.errors import InputError
from runner.messages import Ending
from runner.plan import Job, Plan
from runner.recorder import Recorder
from runner.report.progress import ProgressLine
from runner.result import Result, Status
from runner.station import unmeasured
from runner.sweeping import node, resuming
from runner.tracking import local

POLL_S = 1.0
QUEUE_S = 15.0
CANCEL_S = 20.0
"""How long cancelled jobs have to record themselves."""


SIGNS: dict[Status, tuple[str, ...]] = {
    "timeout": ("timed-out", "due to time limit"),
    "oom": ("oom-kill", "oom_kill"),
    "interrupted": ("cancelled at",),
}
"""What Slurm and submitit say of a job that they ended."""


def check(plan: Plan, say: Callable[[str], object]) -> None:
    assert plan.cluster
    settings, specs = plan.cluster.settings, [job.spec for job in plan.jobs]
    if not plan.cluster.is_local and local.resolve(plan.jobs[0].tracking_uri)[1]:
        raise InputError(
            "Jobs on other hosts cannot share a SQLite file. "
            "Start `mlflow server` where they can reach it, and pass tracking.uri=http://HOST:PORT."
        )
    if not plan.cluster.is_local and not shutil.which("sbatch"):
        raise InputError(
            "There is no sbatch on PATH. Submit from a Slurm host, or try hydra/launcher=submitit_local."
        )
    if settings["nodes"] != 1 or settings["tasks_per_node"] != 1:
        raise InputError(
            "A job starts its own ranks, so nodes and tasks_per_node must be 1. To span hosts, use torchrun."
        )
    if not any(settings.get(key) for key in ("gpus_per_node", "gpus_per_task", "gres")):
        remedy = "hydra.launcher.gpus_per_node"
        if any(spec.named_gpus for spec in specs):
            raise InputError(f"gpu names a GPU, but the launcher asks for none. Set {remedy}.")
        if any(spec.gpu == "auto" for spec in specs):
            say(f"The launcher asks for no GPU, so gpu=auto will find only the CPU. For a GPU, set {remedy}.")


def run(plan: Plan, jobs: list[Job], recorder: Recorder, line: ProgressLine, logging: bool) -> None:
    """`logging`: whether the sweep's parent run exists, so that the jobs may log themselves."""
    assert plan.sweep and plan.cluster
    for job in jobs:
        if job.skip:
            recorder.record(job, unmeasured(job, plan.sweep, Ending("skipped", job.skip)), refused=True)
    if not (jobs := [job for job in jobs if not job.skip]):
        return
    waiting = list(zip(jobs, _submit(plan, jobs, logging), strict=True))
    line.say(
        f"Submitted {len(jobs)} job(s), from {waiting[0][1].job_id}. They go on if this process is killed."
    )
    give_up_at, asked_at, local_mode = None, time.monotonic(), plan.cluster.is_local
    # A job is given up once it is in neither of two looks, which lets a shared file system catch up.
    queues: deque[set[str] | None] = deque([None, None], maxlen=2)
    while waiting and not (give_up_at and time.monotonic() > give_up_at):
        if recorder.stopped() and not give_up_at:
            give_up_at = time.monotonic() + CANCEL_S
            for _, handle in reversed(waiting):  # Last first, so that none starts in a freed place.
                handle.cancel(check=False)
        line.show(f"{len(recorder.results)}/{len(plan.jobs)} jobs have finished{recorder.time_left()}")
        time.sleep(POLL_S)
        if not local_mode and time.monotonic() - asked_at > (POLL_S if give_up_at else QUEUE_S):
            queues.append(_in_queue())
            asked_at = time.monotonic()
        for job, handle in list(waiting):
            gone = (
                handle.done()
                if local_mode
                else all(each is not None and handle.job_id not in each for each in queues)
            )
            if gone or handle.paths.result_pickle.exists():
                waiting.remove((job, handle))
                _collect(job, handle, plan, recorder, cancelled=bool(give_up_at))


def _in_queue() -> set[str] | None:
    """None if Slurm does not answer. submitit would ask sacct, which needs accounting to be on."""
    command = ["squeue", "--me", "--all", "--array", "--noheader", "--format=%i"]
    try:
        return set(
            subprocess.run(command, capture_output=True, text=True, check=True, timeout=30).stdout.split()
        )
    except (OSError, subprocess.SubprocessError):
        return None


def _submit(plan: Plan, jobs: list[Job], logging: bool) -> list[Any]:
    from submitit import AutoExecutor

    assert plan.cluster and plan.sweep
    uri, config = jobs[0].tracking_uri, plan.cluster.config
    config.hydra.sweep.dir, config.tracking.uri = plan.sweep.folder, jobs[0].spec.tracking.uri
    launcher = Plugins.instance().instantiate_launcher(plan.cluster.context, node.run, config)
    arguments = []
    for job in jobs:
        job.folder.mkdir(parents=True, exist_ok=True)
        stripped = replace(job, environ={}, tracking_uri=uri and credentials.masked(uri))
        (job.folder / node.ORDER).write_bytes(pickle.dumps(node.Order(stripped, plan.sweep, logging)))
        where = {"dir": plan.sweep.folder, "subdir": os.path.relpath(job.folder, plan.sweep.folder)}
        own = [f"hydra.sweep.{key}={overrides.quoted(value)}" for key, value in where.items()]
        arguments.append([*job.overrides, *own, "hydra.output_subdir=null"])

    handles: list[Any] = []
    map_array = AutoExecutor.map_array

    def without_waiting(*given: Any) -> list[Any]:
        """The launcher would wait for the jobs in order, and abandon the rest at the first that dies."""
        handles.extend(map_array(*given))
        return []

    # Jobs inherit the environment, which keeps a password out of the shared folder.
    secret = {"MLFLOW_TRACKING_URI": uri} if uri else {}
    with mock.patch.object(AutoExecutor, "map_array", without_waiting), mock.patch.dict(os.environ, secret):
        try:
            launcher.launch(arguments, 0)
        except RuntimeError as error:
            raise InputError(f"The jobs were not submitted: {' '.join(str(error).split())}") from None
    return handles


def _collect(job: Job, handle: Any, plan: Plan, recorder: Recorder, cancelled: bool) -> None:
    assert plan.sweep
    result: Result | None = None
    refused, cause = False, "it was killed"
    try:
        if handle.paths.result_pickle.exists():
            result, refused = handle.result().return_value
    except Exception as error:
        cause = credentials.masked(" ".join(str(error).split())[-300:])
    if result is None:
        job, result = resuming.review(job, plan.sweep)
    if result:
        recorder.record(job, result, refused, saved=True)
    elif not cancelled:
        said = f"{cause} {handle.stderr() or ''}".lower()
        unexplained: Status = (
            "failed" if Path(handle.paths.stderr).exists() else "interrupted"
        )  # Never began.
        status: Status = next(
            (status for status, signs in SIGNS.items() if any(map(said.count, signs))), unexplained
        )
        logs = os.path.relpath(Path(handle.paths.stderr).parent)
        message = (
            f"The cluster's job {handle.job_id} left no result: {cause.rstrip('.:')}. Its logs are in {logs}."
        )
        recorder.record(job, unmeasured(job, plan.sweep, Ending(status, message)))
