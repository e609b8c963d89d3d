"""`batch_size=auto` on a GPU: halve a phase's reference batch until it fits."""

from typing import Literal

from runner.errors import shortened
from runner.result import RunWarning, Section
from runner.spec.attempt import BUILDING
from runner.spec.run import RunSpec
from runner.workers.handle import WorkerReport

HalvedPhase = Literal["train", "test"]
HALVED_PHASES: tuple[HalvedPhase, ...] = ("train", "test")
"""The phases that have a reference batch."""


class Halving:
    """Lowers the batches of one job. The batch at which a phase first fits is kept for every later repeat."""

    def __init__(self, spec: RunSpec) -> None:
        self._spec = spec
        self._sizes: dict[str, int] = {}
        self._last_causes: dict[str, str] = {}
        self._settled: set[str] = set()

    def batch_sizes(self) -> dict[str, int]:
        return dict(self._sizes)

    def lower(self, phase: str, report: WorkerReport) -> bool:
        """Halve the batch of a phase that ran out of memory. Return False if it may not, or cannot."""
        use = next((each for each in HALVED_PHASES if each == phase), None)
        if not use or self._spec.batch_size != "auto" or not report.is_on_gpu or phase in self._settled:
            return False
        half = self._sizes.get(phase, self._spec.batch(use, on_gpu=True)) // 2
        if half < self._spec.smallest_batch(phase) or report.activity == BUILDING:
            return False
        self._sizes[phase], self._last_causes[phase] = half, shortened(report.ending.cause, 120)
        return True

    def settle(self, phase: HalvedPhase) -> Section:
        """Keep the batch of a phase that has been measured. Return a warning if it was halved."""
        self._settled.add(phase)
        if phase not in self._sizes:
            return Section()
        reference = self._spec.batch(phase, on_gpu=True)
        message = (
            f"{phase}: the reference batch of {reference} did not fit, so {self._sizes[phase]} was used. "
            f"The last attempt ended with: {self._last_causes[phase]}."
        )
        remedy = "Quote the figure with its batch. To fail instead, pass batch_size=reference."
        warning = RunWarning("batch_reduced", message, remedy, phase)
        return Section({f"{phase}/reference_batch_size": reference}, warnings=[warning])

    def why_not_lowered(self, phase: str) -> str:
        has_halved_in_vain = phase in self._sizes and phase not in self._settled
        return "No halving of the reference batch fits." if has_halved_in_vain else ""
