"""Watch a card during a timed phase: clocks, heat, throttling, company and energy."""

import statistics
import threading
import time
from collections.abc import Callable
from typing import Self

from runner.hardware.gpu import Card, Reading
from runner.result import Caution, Section

PERIOD_S = 0.2
MIN_ENERGY_S = 1.0
"""NVML's energy counter moves in steps of up to 0.1 s, too coarse for anything shorter."""


class Monitor:
    def __init__(self, card: Card, now: Callable[[], float] = time.perf_counter, partners: int = 0) -> None:
        """`partners`: other processes of our own that are expected on the card."""
        self._partners = partners
        self._card = card
        self._now = now
        self._readings: list[Reading] = []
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

    def _joules(self) -> float | None:
        if self._energy_before is not None and self._energy_after is not None:
            return self._energy_after - self._energy_before
        # Cards before Volta have no energy counter.
        watts = [each.power_w for each in self._readings if each.power_w is not None]
        return statistics.fmean(watts) * self._seconds if watts else None

    def findings(self, phase: str, images: int | None) -> Section:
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

        if images and self._seconds < MIN_ENERGY_S:
            section.notes.append(
                f"{phase}: no energy figure, as NVML needs a phase of {MIN_ENERGY_S:g} s or more."
            )
        elif images and (joules := self._joules()) is not None:
            section.metrics |= {
                f"{phase}/joules_per_image": joules / images,
                f"{phase}/gpu_power_w": joules / self._seconds,
            }
            if self._card.partitioned:
                message = f"{phase}: this is one MIG instance, and the energy is that of the whole card."
                remedy = "For energy, run on a whole card, or with its other instances idle."
                section.warnings.append(Caution("gpu_shared", message, remedy))

        reasons = sorted({reason for each in self._readings for reason in each.throttle_reasons or ()})
        section.environment[f"{phase}_throttle_reasons"] = reasons
        if reasons:
            message = f"{phase}: the GPU's clock was held down by: {', '.join(reasons)}."
            remedy = "Check cooling, the power limit and clock settings; compare only runs at like clocks."
            section.warnings.append(Caution("throttled", message, remedy))
        if (others := self._others - self._partners) > 0:
            message = f"{phase}: {others} other process(es) used this GPU; time and energy include them."
            section.warnings.append(Caution("gpu_shared", message, "Run on an idle card."))
        return section
