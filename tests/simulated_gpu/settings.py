"""What the simulated cards are like. A change reaches every process that uses them at once."""

import os
from pathlib import Path

VARIABLE = "SIMULATED_GPU"
"""Names the folder that holds the cards' state. It is set only under the simulator."""

SETTINGS = {
    "cards": "how many there are (1)",
    "memory_mb": "each card's memory (8000)",
    "capability": "the compute capability, times ten (90)",
    "exclusive": "1 for compute mode EXCLUSIVE_PROCESS",
    "mig": "1 for a MIG instance",
    "driver_version": "the CUDA version that the driver supports (13000)",
    "sm_clock_mhz": "the clock now (1980, its maximum)",
    "clock_reasons": "NVML's clock event reasons, as bits",
    "energy_mj": "holds the energy counter at this value",
    "computing_strangers": "other processes that NVML lists as computing",
    "drawing_strangers": "other processes that NVML lists as drawing",
    "in_container": "1 if NVML gives every process the id 0",
    "nvml_error": "the error code that every NVML function returns; a function's name sets its own",
}


def is_simulated():
    return VARIABLE in os.environ


class SimulatedCard:
    def __init__(self, folder):
        self.folder = Path(folder)

    def set(self, **values):
        for name, value in values.items():
            if name not in SETTINGS and not name.startswith("nvml"):
                raise ValueError(f"there is no setting {name}")
            (draft := self.folder / "draft").write_text(str(int(value)))
            draft.replace(self.folder / name)

    def reset(self):
        for file in [*map(self.folder.joinpath, SETTINGS), *self.folder.glob("nvml*")]:
            file.unlink(missing_ok=True)

    def callers(self):
        """The ids of the processes that have called CUDA."""
        return set(map(int, (self.folder / "callers").read_text().split()))
