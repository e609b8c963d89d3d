"""Read one NVIDIA GPU through NVML. A field that cannot be read is None, so NVML errors never end a run."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pynvml

from runner.runtime.hardware.throttling import reason_names

COMPUTE_MODES = {
    pynvml.NVML_COMPUTEMODE_DEFAULT: "default",
    pynvml.NVML_COMPUTEMODE_PROHIBITED: "prohibited",
    pynvml.NVML_COMPUTEMODE_EXCLUSIVE_PROCESS: "exclusive process",
}
NVML_ERROR_DEPRECATED = 26
"""Older pynvml releases have no name for this error. New drivers return it for application clocks."""
NOT_OFFERED = (pynvml.NVML_ERROR_NOT_SUPPORTED, pynvml.NVML_ERROR_NO_PERMISSION, NVML_ERROR_DEPRECATED)


@dataclass(frozen=True)
class GpuReading:
    """A GPU's clocks, temperature, power and throttle reasons at one moment."""

    sm_clock_mhz: int | None
    memory_clock_mhz: int | None
    temperature_c: int | None
    power_w: float | None
    throttle_reasons: tuple[str, ...] | None


class Card:
    """One physical GPU, as NVML reports it."""

    def __init__(self, uuid: str) -> None:
        """Find the card by UUID: under CUDA_VISIBLE_DEVICES its CUDA and NVML indices differ."""
        self.partitioned = False
        """Whether the device is a MIG instance. Every reading is then of the whole card."""
        self._faults: dict[str, str] = {}
        pynvml.nvmlInit()
        bare = uuid.removeprefix("GPU-").removeprefix("MIG-")
        try:
            self._handle = pynvml.nvmlDeviceGetHandleByUUID(f"GPU-{bare}")
        except pynvml.NVMLError:
            # CUDA does not mark a MIG instance's UUID as such. Read its parent GPU, which has the clocks.
            instance = pynvml.nvmlDeviceGetHandleByUUID(f"MIG-{bare}")
            self._handle = pynvml.nvmlDeviceGetDeviceHandleFromMigDeviceHandle(instance)
            self.partitioned = True

    def describe(self) -> dict[str, Any]:
        ecc, mig = self._get("EccMode"), self._get("MigMode")
        return {
            "driver": self._call("nvmlSystemGetDriverVersion"),
            "ecc": None if ecc is None else bool(ecc[0]),
            "mig": None if mig is None else bool(mig[0]),
            "compute_mode": COMPUTE_MODES.get(self._get("ComputeMode")),
            "max_sm_clock_mhz": self.max_sm_clock_mhz(),
            "max_memory_clock_mhz": self._get("MaxClockInfo", pynvml.NVML_CLOCK_MEM),
            "application_sm_clock_mhz": self._get(
                "Clock", pynvml.NVML_CLOCK_SM, pynvml.NVML_CLOCK_ID_APP_CLOCK_TARGET
            ),
            "power_limit_w": self._thousandths("EnforcedPowerLimit"),
            "other_processes": self.other_processes(),
            **vars(self.read()),
        }

    def read(self) -> GpuReading:
        bits = self._get_renamed("CurrentClocksEventReasons", "CurrentClocksThrottleReasons")
        return GpuReading(
            self._get("ClockInfo", pynvml.NVML_CLOCK_SM),
            self._get("ClockInfo", pynvml.NVML_CLOCK_MEM),
            self._get_renamed("TemperatureV", "Temperature", pynvml.NVML_TEMPERATURE_GPU),
            self._thousandths("PowerUsage"),
            None if bits is None else reason_names(bits),
        )

    def max_sm_clock_mhz(self) -> int | None:
        return self._get("MaxClockInfo", pynvml.NVML_CLOCK_SM)

    def energy_j(self) -> float | None:
        return self._thousandths("TotalEnergyConsumption")

    def other_processes(self) -> int | None:
        """Count the other processes on the GPU. This process must already have its CUDA context."""
        compute = self._get("ComputeRunningProcesses")
        if compute is None:
            return None
        computing = [process.pid for process in compute]
        drawing = {process.pid for process in self._get("GraphicsRunningProcesses") or []}
        # In a container NVML reports the host's PIDs, or zeros, so subtract one instead of matching ours.
        return max(len(computing) - 1, 0) + len(drawing - {*computing, os.getpid()})

    def new_faults(self) -> dict[str, str]:
        """Return the NVML errors since the last call, by the name of the function that failed."""
        faults, self._faults = self._faults, {}
        return faults

    def _get(self, field: str, *args: int) -> Any:
        return self._call(f"nvmlDeviceGet{field}", self._handle, *args)

    def _get_renamed(self, field: str, former: str, *args: int) -> Any:
        """Read a field that NVML has renamed. Use the deprecated name only if the new one is missing."""
        return self._call(
            f"nvmlDeviceGet{field}", self._handle, *args, if_absent=lambda: self._get(former, *args)
        )

    def _call(self, function: str, *args: Any, if_absent: Callable[[], Any] = lambda: None) -> Any:
        try:
            return getattr(pynvml, function)(*args)
        except (pynvml.NVMLError_FunctionNotFound, AttributeError):  # An older driver, or an older pynvml.
            return if_absent()
        except Exception as error:  # Not all of pynvml's errors are an NVMLError.
            if getattr(error, "value", None) not in NOT_OFFERED:
                self._faults[function] = str(error).rstrip(".")
            return None

    def _thousandths(self, field: str) -> float | None:
        value = self._get(field)
        return None if value is None else value / 1000
