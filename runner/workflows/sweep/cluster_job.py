"""Run one job of a sweep on the host that the cluster assigned to it."""

import json
import os
import pickle
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from runner.config import credentials
from runner.config.plan import Job
from runner.errors import InputError
from runner.reporting.mlflow.uploader import Uploader
from runner.reporting.progress import ProgressLine
from runner.result import Result, Sweep
from runner.workers import signals
from runner.workflows.executor import Executor
from runner.workflows.publish import save_and_upload
from runner.workflows.sweep import resume

ORDER = ".order.pickle"


@dataclass(frozen=True)
class Order:
    """What a job is to measure. The submitting host saves it in the job's folder."""

    job: Job
    """The job without its environment and its password, which must not be written to disk."""
    sweep: Sweep
    uploads_itself: bool
    """Whether the job uploads its own result to MLflow."""


@dataclass(frozen=True)
class NodeTask:
    """The callable that submitit pickles on the submitting host and calls on the node."""

    folder: Path
    env_set_variable: str | None
    """The inherited variable that holds the job's `hydra.job.env_set` as JSON, if the job has any."""

    def __call__(self) -> tuple[Result, bool] | str:
        """Return what `run` returns, or the message of the error that stopped it."""
        try:
            self._apply_env_set()
            return run(self.folder)
        except Exception as error:
            # submitit would write the message to disk, with any password in it.
            return credentials.masked(str(error)) or type(error).__name__

    def checkpoint(self) -> object:
        """Have submitit requeue the job after a timeout, up to `hydra.launcher.max_num_timeout` times."""
        from submitit.helpers import DelayedSubmission

        return DelayedSubmission(self)

    def _apply_env_set(self) -> None:
        if self.env_set_variable is None:
            return
        if self.env_set_variable not in os.environ:
            raise InputError("hydra.job.env_set did not reach the node. Submit with sbatch's --export=ALL.")
        os.environ.update(json.loads(os.environ[self.env_set_variable]))


def run(folder: Path) -> tuple[Result, bool]:
    """Run the job whose order is in the folder. Return its result, and whether bad input ended it."""
    # If the submitting process was killed, a resumed sweep may submit a job that is still running.
    with FileLock(folder / ".job.lock"), signals.deferred() as interrupted:
        order: Order = pickle.loads((folder / ORDER).read_bytes())
        uri = order.job.tracking_uri and os.environ.get("MLFLOW_TRACKING_URI", order.job.tracking_uri)
        job, earlier = resume.check_finished(
            replace(order.job, environ=dict(os.environ), tracking_uri=uri), order.sweep
        )
        if earlier:
            return earlier, False
        with Executor([job], interrupted, ProgressLine()) as executor:
            executor.prepare(job)
            uploader = Uploader(uri, job.spec.tracking.experiment) if order.uploads_itself else None
            result, refused = executor.measure(job, order.sweep, job.name)
            save_and_upload(result, folder, uploader)
    return result, refused
