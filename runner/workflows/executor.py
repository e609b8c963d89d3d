"""Measure jobs one at a time, each with exclusive use of its devices."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Self

from omegaconf import OmegaConf

from runner import kinds, scratch
from runner.config.plan import Job
from runner.errors import InputError
from runner.reporting.progress import ProgressLine
from runner.result import Result, Row, Sweep, store
from runner.spec import rank_info
from runner.spec.validation import may_use_gpu
from runner.workers import server_process
from runner.workers.device_lock import CPU, DeviceLock
from runner.workers.launcher import Launcher, preload
from runner.workers.messages import LOG, CheckSpecs, ListGpus, Measure, Progress
from runner.workflows.assemble import now
from runner.workflows.measurement import Measurement


class Executor:
    """Locks a job's devices, runs its workers and assembles its result. It owns one fork server."""

    def __init__(self, jobs: Sequence[Job], interrupted: Callable[[], bool], line: ProgressLine) -> None:
        self.launcher = Launcher(preload([job.spec for job in jobs]), interrupted)
        self._device_lock = DeviceLock(interrupted, self._announce_wait)
        self._line = line
        self._gpus: dict[str | None, list[Row]] = {}
        self._locked_in_advance: set[str] | None = None
        """The devices that `prepare` locked. Nothing has been timed on them, so the next job keeps them."""

    def __enter__(self) -> Self:
        scratch.remove_abandoned()
        return self

    def __exit__(self, *error: object) -> None:
        self.launcher.__exit__()
        self._device_lock.__exit__()

    def _announce_wait(self, message: str) -> None:
        server_process.stop_spare()  # Its imports would disturb the run that is timing.
        self._line.say(message)

    def prepare(self, *jobs: Job) -> None:
        """Start the fork server, which imports torch.

        The import keeps the CPU busy for seconds, so jobs that run on the CPU wait for its lock first.
        """
        if not any(may_use_gpu(job.spec) for job in jobs):
            self.lock_devices(*jobs)
            self._locked_in_advance = self._devices(jobs[0])
        self.launcher.start(jobs[0].environ)

    def lock_devices(self, *jobs: Job) -> None:
        """Lock these jobs' devices.

        They stay locked until the next call, so that saving and uploading disturb no other run.
        """
        devices = set().union(*map(self._devices, jobs))
        if devices != self._locked_in_advance:
            self._device_lock.acquire(devices, jobs[0].name)
        self._locked_in_advance = None

    def gpus(self, job: Job) -> list[Row]:
        """Return the GPUs that the job's worker will see."""
        visible = job.environ.get("CUDA_VISIBLE_DEVICES")
        if may_use_gpu(job.spec) and visible not in self._gpus:
            report = self.launcher.run(ListGpus(), job.environ, job.spec.timeout_s, lambda _: None)
            self._gpus[visible] = report.section.tables.get("gpus", [])
        return self._gpus.get(visible, [])

    def _devices(self, job: Job) -> set[str]:
        if (this_rank := rank_info.from_torchrun()) and this_rank.local_rank:
            return set()  # Local rank 0 locks the devices for all ranks on this host.
        gpus, names = self.gpus(job), set()
        with contextlib.suppress(InputError):  # The worker meets the same error, and reports it.
            names = {
                f"GPU-{gpus[i]['uuid']}"
                for i in job.spec.gpus(len(gpus), rank_info.local_ranks(job.spec.ranks))
            }
        return names | {CPU} if not names or kinds.of(job.spec).locks_cpu else names

    def check(self, jobs: Sequence[Job]) -> None:
        """Make the input checks that need torch, in a worker. Raise InputError if a job fails them."""
        first = jobs[0]
        alike = (job for job in jobs if (job.environ, job.spec.ref) == (first.environ, first.spec.ref))
        specs = [job.spec for job in alike if not job.skip]
        ending = self.launcher.run(
            CheckSpecs(specs), first.environ, first.spec.timeout_s, lambda _: None
        ).ending
        if ending.refused:
            raise InputError(ending.error)

    def measure(self, job: Job, sweep: Sweep | None, label: str, node: str = "") -> tuple[Result, bool]:
        """Run one job. Return its result, and whether bad input ended it. `node` is as for `Measurement`."""
        measurement = Measurement(job, sweep, node)
        while not measurement.is_complete:
            self.repeat(measurement, label)
        return measurement.result()

    def repeat(self, measurement: Measurement, label: str) -> None:
        """Measure the next of a job's `repeats`."""
        job, reports = measurement.job, measurement.reports
        self.lock_devices(job)
        if not reports:
            measurement.started = now()
            prepare_folder(job)
        repeat = f", process {len(reports) + 1}/{job.spec.repeats}" if job.spec.repeats > 1 else ""

        def progress(state: Progress) -> None:
            self._line.show(f"{label}{repeat} | {state.label}", state.done, state.total)

        measurement.add(
            measurement.fitter.run(self.launcher, Measure(job.spec, job.folder, len(reports)), progress)
        )


def prepare_folder(job: Job) -> None:
    """Make the job's folder, write Hydra's record of its config there, and delete any earlier log."""
    with contextlib.suppress(OSError):  # Saving the result meets the same error, and then saves it elsewhere.
        job.folder.mkdir(parents=True, exist_ok=True)
        (job.folder / LOG).unlink(missing_ok=True)
        for name, content in job.saved_files.items():
            store.write(job.folder / name, OmegaConf.to_yaml(content))
