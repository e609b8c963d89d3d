"""What comparisons need while they measure: the devices' locks, two fork servers and MLflow."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from runner.config.plan import Job
from runner.reporting.mlflow.uploader import Uploader
from runner.reporting.progress import ProgressLine
from runner.workers import signals
from runner.workers.launcher import Launcher, preload
from runner.workflows.executor import Executor


class Session(NamedTuple):
    """All of it is idle."""

    launchers: tuple[Launcher, Launcher]
    uploader: Uploader
    line: ProgressLine


@contextlib.contextmanager
def opened(jobs: Sequence[Job]) -> Iterator[Session]:
    """The first two jobs are the first to be compared."""
    line = ProgressLine()
    with contextlib.ExitStack() as stack:
        interrupted = stack.enter_context(signals.deferred())
        stack.callback(line.clear)
        line.show("starting")
        executor = stack.enter_context(Executor(jobs, interrupted, line))
        second = stack.enter_context(Launcher(preload([job.spec for job in jobs]), interrupted))
        executor.lock_devices(*jobs)
        launchers = executor.launcher, second
        yield Session(launchers, start_servers_and_uploader(launchers, (jobs[0], jobs[1])), line)


def start_servers_and_uploader(launchers: tuple[Launcher, Launcher], jobs: tuple[Job, Job]) -> Uploader:
    """Start the fork servers, and load MLflow while they import torch. All are idle when this returns."""
    for launcher, job in zip(launchers, jobs, strict=True):
        launcher.start(job.environ)
    uploader = Uploader(jobs[0].tracking_uri, jobs[0].spec.tracking.experiment)
    for launcher in launchers:
        launcher.wait_until_ready()
    return uploader
