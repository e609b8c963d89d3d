"""Monitor a GPU during a timed phase: clocks, temperature, throttling, other processes and energy."""

import statistics
import threading
import time
from collections.abc import Callable
from typing import Self

from runner.result import RunWarning, Section
from runner.runtime.hardware.gpu import Card, GpuReading
from runner.runtime.hardware.throttling import throttling

PERIOD_S = 0.2
ENERGY_STEP_S = 0.1
"""The longest time between updates of NVML's energy counter. It bounds the energy's error."""
MIN_ENERGY_S = 1.0
NVML_REMEDY = "Check that nvidia-smi works here, and that nvidia-ml-py is not newer than the driver."


class Monitor:
    """A context manager that polls a GPU from a background thread. Call `findings` after it exits."""

    def __init__(
        self, card: Card, now: Callable[[], float] = time.perf_counter, expected_others: int = 0
    ) -> None:
        """Set up the monitor. `expected_others` is how many other Runner processes should be on the GPU."""
        self._expected_others = expected_others
        self._card = card
        self._now = now
        self._readings: list[GpuReading] = []
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._poll, daemon=True)

    def __enter__(self) -> Self:
        self._others = self._card.other_processes() or 0
        self._thread.start()
        self._began, self._energy_before = self._now(), self._card.energy_j()
        return self

    def __exit__(self, *error: object) -> None:
        self._seconds, self._energy_after = self._now() - self._began, self._card.energy_j()
        self._done.set()
        self._thread.join()
        if not self._readings:
            self._readings.append(self._card.read())
        self._others = max(self._others, self._card.other_processes() or 0)

    def _poll(self) -> None:
        while not self._done.wait(PERIOD_S):
            self._readings.append(self._card.read())

    def findings(self, phase: str, items: int | None, unit: str = "images") -> Section:
        section = self._clocks(phase)
        if (others := self._others - self._expected_others) > 0:
            who = "another process" if others == 1 else f"{others} other processes"
            message = f"{phase}: {who} used this GPU, which may have slowed it. There is no energy figure."
            section.warnings.append(RunWarning("gpu_shared", message, "Run on an idle card.", phase))
        elif items:
            section.add(self._energy(phase, items, unit))
        if faults := self._card.new_faults():
            function, error = next(iter(faults.items()))
            others_too = f" and {len(faults) - 1} more" if len(faults) > 1 else ""
            message = (
                f"{phase}: {function} failed ({error}){others_too}, so the card's record is incomplete. "
                "The times do not depend on NVML."
            )
            section.warnings.append(RunWarning("no_nvml", message, NVML_REMEDY, phase))
        return section

    def _clocks(self, phase: str) -> Section:
        section = Section()
        summaries: dict[str, tuple[str, Callable[[list[float]], float]]] = {
            "gpu_sm_clock_mhz": ("sm_clock_mhz", statistics.median),
            "gpu_min_sm_clock_mhz": ("sm_clock_mhz", min),
            "gpu_memory_clock_mhz": ("memory_clock_mhz", statistics.median),
            "gpu_max_temperature_c": ("temperature_c", max),
        }
        for name, (field, summarise) in summaries.items():
            if values := [value for each in self._readings if (value := getattr(each, field)) is not None]:
                section.metrics[f"{phase}/{name}"] = summarise(values)
        samples = [(each.sm_clock_mhz, each.throttle_reasons or ()) for each in self._readings]
        section.environment[f"{phase}_throttle_reasons"] = sorted(
            {reason for _, reasons in samples for reason in reasons}
        )
        if sentence := throttling(samples, self._card.max_sm_clock_mhz()):
            remedy = "Check cooling, the power limit and clock settings; compare only runs at similar clocks."
            section.warnings.append(RunWarning("throttled", f"{phase}: {sentence}", remedy, phase))
        return section

    def _energy(self, phase: str, items: int, unit: str) -> Section:
        if self._card.partitioned:
            return Section(notes=[f"{phase}: no energy figure, as a MIG instance reports the whole card's."])
        if self._seconds < MIN_ENERGY_S:
            note = f"{phase}: no energy figure, as NVML needs a phase of {MIN_ENERGY_S:g} s or more."
            return Section(notes=[note])
        if not (found := self._joules()):
            return Section()
        section, (joules, step_s) = Section(), found
        seconds = self._seconds
        # The reading covers a period up to one update interval longer or shorter than the phase.
        ends = {"": 1.0, "_low": seconds / (seconds + step_s), "_high": seconds / (seconds - step_s)}
        per_item = f"joules_per_{unit.removesuffix('s')}"
        for name, value in {per_item: joules / items, "gpu_power_w": joules / seconds}.items():
            section.metrics |= {f"{phase}/{name}{end}": value * factor for end, factor in ends.items()}
        return section

    def _joules(self) -> tuple[float, float] | None:
        """Return the energy used, and the seconds between updates of the readings that it comes from."""
        before, after = self._energy_before, self._energy_after
        if before is not None and after is not None and after > before:
            return after - before, ENERGY_STEP_S
        # Use the mean power if the counter is missing (before Volta), did not advance, or was reset.
        watts = [each.power_w for each in self._readings if each.power_w is not None]
        return (statistics.fmean(watts) * self._seconds, PERIOD_S) if watts else None
