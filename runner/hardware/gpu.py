"""One NVIDIA card, read through NVML. A field that the card does not support is None."""

import os
from dataclasses import dataclass
from typing import Any

import pynvml

THROTTLE_REASONS = {
    0x2: "application clock setting",
    0x4: "power cap",
    0x8: "hardware slowdown",
    0x10: "sync boost",
    0x20: "software thermal slowdown",
    0x40: "hardware thermal slowdown",
    0x80: "power brake",
    0x100: "display clock setting",
    0x200: "board limit",
    0x400: "reliability limit",
}
"""NVML's bits. 0x1, idle, is left out: it holds nothing back."""


@dataclass(frozen=True)
class Reading:
    sm_clock_mhz: int | None
    memory_clock_mhz: int | None
    temperature_c: int | None
    power_w: float | None
    throttle_reasons: tuple[str, ...] | None


class Card:
    def __init__(self, uuid: str, nvml: Any = pynvml) -> None:
        """Find the card by UUID: under CUDA_VISIBLE_DEVICES its CUDA and NVML indices differ."""
        self._nvml = nvml
        self.partitioned = False
        """Whether the device is a MIG instance. Every reading is then of the whole card."""
        nvml.nvmlInit()
        bare = uuid.removeprefix("GPU-").removeprefix("MIG-")
        try:
            self._handle = nvml.nvmlDeviceGetHandleByUUID(f"GPU-{bare}")
        except nvml.NVMLError:
            # CUDA gives a MIG instance's UUID with no sign that it is one. Clocks belong to its parent.
            instance = nvml.nvmlDeviceGetHandleByUUID(f"MIG-{bare}")
            self._handle = nvml.nvmlDeviceGetDeviceHandleFromMigDeviceHandle(instance)
            self.partitioned = True

    def describe(self) -> dict[str, Any]:
        nvml = self._nvml
        ecc, mig = self._get("EccMode"), self._get("MigMode")
        return {
            "driver": nvml.nvmlSystemGetDriverVersion(),
            "ecc": None if ecc is None else bool(ecc[0]),
            "mig": None if mig is None else bool(mig[0]),
            "max_sm_clock_mhz": self._get("MaxClockInfo", nvml.NVML_CLOCK_SM),
            "max_memory_clock_mhz": self._get("MaxClockInfo", nvml.NVML_CLOCK_MEM),
            "application_sm_clock_mhz": self._get("ApplicationsClock", nvml.NVML_CLOCK_SM),
            "power_limit_w": self._thousandths("EnforcedPowerLimit"),
            "other_processes": self.other_processes(),
            **vars(self.read()),
        }

    def read(self) -> Reading:
        nvml = self._nvml
        bits = self._get("CurrentClocksEventReasons")
        if bits is None:  # Its name before driver 535.
            bits = self._get("CurrentClocksThrottleReasons")
        return Reading(
            self._get("ClockInfo", nvml.NVML_CLOCK_SM),
            self._get("ClockInfo", nvml.NVML_CLOCK_MEM),
            self._get("Temperature", nvml.NVML_TEMPERATURE_GPU),
            self._thousandths("PowerUsage"),
            None if bits is None else tuple(name for bit, name in THROTTLE_REASONS.items() if bits & bit),
        )

    def energy_j(self) -> float | None:
        return self._thousandths("TotalEnergyConsumption")

    def other_processes(self) -> int | None:
        """Users of the card besides this process, which must already have its CUDA context."""
        compute = self._get("ComputeRunningProcesses")
        if compute is None:
            return None
        computing = [process.pid for process in compute]
        drawing = {process.pid for process in self._get("GraphicsRunningProcesses") or []}
        # Inside a container NVML reports the host's ids, or zeros: one of them is ours all the same.
        return max(len(computing) - 1, 0) + len(drawing - {*computing, os.getpid()})

    def _get(self, field: str, *args: int) -> Any:
        try:
            return getattr(self._nvml, f"nvmlDeviceGet{field}")(self._handle, *args)
        except self._nvml.NVMLError:
            return None

    def _thousandths(self, field: str) -> float | None:
        value = self._get(field)
        return None if value is None else value / 1000
