"""A place where jobs are measured, one at a time, each with its devices to itself."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Self

from runner import seats, store
from runner.assemble import assemble, now
from runner.batch_fitting import BatchFitter
from runner.errors import InputError
from runner.isolation.handle import Report
from runner.isolation.launch import Launcher, preload
from runner.isolation.turns import CPU, Turn
from runner.messages import LOG, Check, Ending, Measure, Progress, Survey
from runner.plan import Job
from runner.report.progress import ProgressLine
from runner.result import Result, Row, Sweep
from runner.spec.validation import may_use_gpu


class Station:
    def __init__(self, jobs: Sequence[Job], interrupted: Callable[[], bool], line: ProgressLine) -> None:
        self.launcher = Launcher(preload([job.spec for job in jobs]), interrupted)
        self._turn = Turn(interrupted, line.say)
        self._line = line
        self._gpus: dict[str | None, list[Row]] = {}
        self._unused: set[str] | None = None
        """The devices held by a turn in which nothing has been timed yet."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.launcher.__exit__()
        self._turn.__exit__()

    def prepare(self, *jobs: Job) -> None:
        """Begin importing torch. That takes seconds of the CPU, so a run on the CPU first waits for it."""
        if not any(may_use_gpu(job.spec) for job in jobs):
            self.claim(*jobs)
            self._unused = self._devices(jobs[0])
        self.launcher.start(jobs[0].environ)

    def claim(self, *jobs: Job) -> None:
        """Hold these jobs' devices until the next claim, so that saving and logging disturb no one."""
        devices = set().union(*map(self._devices, jobs))
        if devices != self._unused:
            self._turn.take(devices, jobs[0].name)
        self._unused = None

    def gpus(self, job: Job) -> list[Row]:
        """Those that the job's worker will see."""
        visible = job.environ.get("CUDA_VISIBLE_DEVICES")
        if may_use_gpu(job.spec) and visible not in self._gpus:
            report = self.launcher.run(Survey(), job.environ, job.spec.timeout_s, lambda _: None)
            self._gpus[visible] = report.found.tables.get("gpus", [])
        return self._gpus.get(visible, [])

    def _devices(self, job: Job) -> set[str]:
        if (seat := seats.from_torchrun()) and seat.local_rank:
            return set()  # The host's first rank holds them for all.
        gpus, names = self.gpus(job), set()
        with contextlib.suppress(InputError):  # The worker meets it again, and reports it.
            names = {
                f"GPU-{gpus[i]['uuid']}" for i in job.spec.gpus(len(gpus), seats.local_ranks(job.spec.ranks))
            }
        return names | {CPU} if not names or job.spec.benchmark.kind == "loader" else names

    def check(self, jobs: Sequence[Job]) -> None:
        """Refuse what only torch can tell is wrong in any of them."""
        first = jobs[0]
        alike = [job.spec for job in jobs if job.environ == first.environ and not job.skip]
        ending = self.launcher.run(Check(alike), first.environ, first.spec.timeout_s, lambda _: None).ending
        if ending.refused:
            raise InputError(ending.error)

    def measure(self, job: Job, sweep: Sweep | None, label: str) -> tuple[Result, bool]:
        """The result, and whether bad input ended it."""
        if job.skip:
            return unmeasured(job, sweep, Ending("skipped", job.skip)), True
        self.claim(job)
        spec, started = job.spec, now()
        lay_out(job)
        reports: list[Report] = []

        def progress(state: Progress) -> None:
            repeat = f", process {len(reports) + 1}/{spec.repeats}" if spec.repeats > 1 else ""
            self._line.show(f"{label}{repeat} | {state.label}", state.done, state.total)

        fitter = BatchFitter(job)
        while len(reports) < spec.repeats and fitter.can_repeat:
            reports.append(fitter.run(self.launcher, Measure(spec, job.folder, len(reports)), progress))
        result, ending = assemble(job, sweep, started, reports), reports[-1].ending
        if sweep and ending.unsupported and not result.metrics:
            result = replace(result, status="skipped")
        return result, ending.refused


def lay_out(job: Job) -> None:
    """Make the job's folder, with Hydra's record of its config and no earlier log."""
    job.folder.mkdir(parents=True, exist_ok=True)
    (job.folder / LOG).unlink(missing_ok=True)
    for name, text in job.files.items():
        store.write(job.folder / name, text)


def unmeasured(job: Job, sweep: Sweep | None, ending: Ending) -> Result:
    return assemble(job, sweep, now(), [Report(ending=ending)])
