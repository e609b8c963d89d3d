"""List the host's GPUs through NVML alone, so that neither torch nor CUDA is loaded."""

import pynvml


def installed_gpus() -> list[str]:
    """Return each GPU's name followed by the driver's version, or an empty list if there is no driver."""
    try:
        pynvml.nvmlInit()
        cards = map(pynvml.nvmlDeviceGetHandleByIndex, range(pynvml.nvmlDeviceGetCount()))
        return [*map(pynvml.nvmlDeviceGetName, cards), pynvml.nvmlSystemGetDriverVersion()]
    except Exception:  # Not all of pynvml's errors are an NVMLError.
        return []
