"""Submit a sweep's jobs to Slurm with submitit, and collect their results.

The settings are those of Hydra's submitit launcher. The launcher itself is not used, because it waits for
the jobs in order and abandons the rest when one dies.
"""

import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from runner import masking
from runner.config.plan import Cluster, Job, Plan
from runner.errors import InputError
from runner.formats import counted
from runner.reporting.mlflow import sqlite_store
from runner.reporting.progress import ProgressLine
from runner.result import Status
from runner.workers.messages import Ending
from runner.workflows.measurement import unmeasured_result
from runner.workflows.recorder import Recorder
from runner.workflows.sweep import cluster_job, resume
from runner.workflows.sweep.slurm_queue import SlurmQueue

POLL_S = 1.0
QUEUE_S = 15.0
"""The time between two calls of squeue."""
MAX_UNANSWERED = 40
"""How often in a row Slurm may fail to answer before Runner stops waiting. That takes about 10 minutes."""
CANCEL_S = 20.0
"""How long to wait for cancelled jobs to save their results."""

COMMON_PARAMETERS = (
    "name",
    "timeout_min",
    "nodes",
    "tasks_per_node",
    "cpus_per_task",
    "gpus_per_node",
    "mem_gb",
    "stderr_to_stdout",
)
"""The parameters that submitit takes for any cluster. Every other needs a prefix, such as `slurm_`."""

LOG_PHRASES: dict[Status, tuple[str, ...]] = {
    "timeout": ("timed-out", "due to time limit"),
    "oom": ("oom-kill", "oom_kill"),
    "interrupted": ("cancelled at",),
}
"""What Slurm and submitit write in the log of a job that they ended, by the status that it means."""


def check(plan: Plan, say: Callable[[str], object]) -> None:
    """Refuse a sweep that cannot run on the cluster, before anything is submitted."""
    assert plan.cluster
    settings, specs = plan.cluster.settings, [job.spec for job in plan.jobs]
    if not plan.cluster.is_local and sqlite_store.resolve(plan.jobs[0].tracking_uri)[1]:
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


def run(plan: Plan, jobs: list[Job], recorder: Recorder, line: ProgressLine, uploads_itself: bool) -> None:
    """Submit the jobs, and record each one's result as it finishes.

    `uploads_itself` says that the sweep's parent run exists in MLflow, so each job can upload its result.
    """
    assert plan.sweep and plan.cluster
    for job in jobs:
        if job.skip:
            recorder.record(
                job, unmeasured_result(job, plan.sweep, Ending("skipped", job.skip)), refused=True
            )
    if not (jobs := [job for job in jobs if not job.skip]):
        return
    waiting = list(zip(jobs, _submit(plan, jobs, uploads_itself), strict=True))
    line.say(
        f"Submitted {counted(len(jobs), 'job')}, from {waiting[0][1].job_id}. "
        "They go on if this process is killed."
    )
    give_up_at, queue, local_mode, unanswered = None, SlurmQueue(), plan.cluster.is_local, 0
    while waiting and not (give_up_at and time.monotonic() > give_up_at):
        if recorder.stopped() and not give_up_at:
            give_up_at = time.monotonic() + CANCEL_S
            for _, handle in reversed(waiting):  # Otherwise a queued job would start in a freed slot.
                handle.cancel(check=False)
        line.show(f"{len(recorder.results)}/{len(plan.jobs)} jobs have finished{recorder.time_left()}")
        time.sleep(POLL_S)
        if not local_mode and time.monotonic() - queue.asked_at > (POLL_S if give_up_at else QUEUE_S):
            queue.ask({handle.job_id for _, handle in waiting})
            unanswered = unanswered + 1 if queue.error else 0
            if unanswered == 1:
                line.say(f"squeue failed, so a job that dies cannot be noticed for now: {queue.error}")
        for job, handle in list(waiting):
            gone = handle.done() if local_mode else queue.has_ended(handle.job_id)
            if gone or handle.paths.result_pickle.exists():
                waiting.remove((job, handle))
                _collect(job, handle, plan, recorder, cancelled=bool(give_up_at))
        if waiting and unanswered >= MAX_UNANSWERED and not give_up_at:
            raise InputError(
                f"squeue failed {unanswered} times in a row ({queue.error}), so Runner stops waiting for "
                f"{counted(len(waiting), 'job')}. They are not cancelled. "
                "To collect them, repeat with resume=true."
            )


def _submit(plan: Plan, jobs: list[Job], uploads_itself: bool) -> list[Any]:
    """Submit the jobs as one array, and return submitit's handle for each."""
    from submitit.helpers import environment_variables

    assert plan.cluster and plan.sweep
    uri = jobs[0].tracking_uri
    # Whatever may hold a secret reaches the jobs through the environment, not the shared folder.
    inherited = {"MLFLOW_TRACKING_URI": uri} if uri else {}
    variables: dict[str, str] = {}
    tasks = []
    for job in jobs:
        private = cluster_job.save_order(job, plan.sweep, uploads_itself)
        variable = variables.setdefault(private, f"RUNNER_JOB_SECRETS_{len(variables)}") if private else None
        tasks.append(cluster_job.NodeTask(job.folder, variable))
    inherited |= {variable: private for private, variable in variables.items()}
    try:
        with environment_variables(**inherited):
            return _submitit_executor(plan.cluster, plan.sweep.folder).submit_array(tasks)
    except (
        RuntimeError,
        NameError,
        OSError,
        OmegaConfBaseException,
    ) as error:  # submitit raises NameError for an unknown parameter.
        raise InputError(f"The jobs were not submitted: {' '.join(str(error).split())}") from None


def _submitit_executor(cluster: Cluster, sweep_folder: str) -> Any:
    """Configure submitit from the `hydra.launcher` keys, as Hydra's launcher does."""
    from submitit import AutoExecutor

    hydra = cluster.config.hydra
    hydra.sweep.dir = sweep_folder  # A resumed sweep continues in the earlier one's folder.
    if "mode" in hydra.sweep:
        Path(sweep_folder).chmod(int(str(hydra.sweep.mode), 8))
    settings: Any = OmegaConf.to_container(hydra.launcher, resolve=True)
    del settings["_target_"]
    kind, folder = "local" if cluster.is_local else "slurm", settings.pop("submitit_folder")
    parameters = {
        key if key in COMMON_PARAMETERS else f"{kind}_{key}": value for key, value in settings.items()
    }
    requeues = f"{kind}_max_num_timeout"  # Only the constructor takes this one.
    options = {requeues: parameters.pop(requeues)} if requeues in parameters else {}
    executor = AutoExecutor(folder, cluster=kind, **options)
    executor.update_parameters(**parameters)
    return executor


def _collect(job: Job, handle: Any, plan: Plan, recorder: Recorder, cancelled: bool) -> None:
    """Record the result of a job that has ended. If it left none, record why."""
    assert plan.sweep
    try:
        returned = handle.result() if handle.paths.result_pickle.exists() else "it was killed"
    except Exception as error:
        returned = masking.masked(str(error))
    if not isinstance(returned, str):
        result, refused = returned
        recorder.record(job, result, refused, saved=True)
        return
    job, saved_result = resume.check_finished(job, plan.sweep)
    if saved_result:
        recorder.record(job, saved_result, saved=True)
    elif not cancelled:
        cause = " ".join(returned.split())[-300:]
        recorder.record(job, unmeasured_result(job, plan.sweep, _ending_without_result(handle, cause)))


def _ending_without_result(handle: Any, cause: str) -> Ending:
    """Find a job's status from the error that it returned and from its log."""
    log, text = Path(handle.paths.stderr), f"{cause} {handle.stderr() or ''}".lower()
    default: Status = "failed" if log.exists() else "interrupted"  # A job without a log never started.
    status = next(
        (status for status, phrases in LOG_PHRASES.items() if any(phrase in text for phrase in phrases)),
        default,
    )
    return Ending(
        status,
        f"The cluster's job {handle.job_id} left no result: {cause.rstrip('.:')}. "
        f"Its logs are in {os.path.relpath(log.parent)}.",
    )
