"""The host's GPUs, asked of NVML alone, so that neither torch nor CUDA is loaded."""

import pynvml


def installed_gpus() -> list[str]:
    """Each card's name, then the driver's version; nothing where there is no driver."""
    try:
        pynvml.nvmlInit()
        cards = map(pynvml.nvmlDeviceGetHandleByIndex, range(pynvml.nvmlDeviceGetCount()))
        return [*map(pynvml.nvmlDeviceGetName, cards), pynvml.nvmlSystemGetDriverVersion()]
    except Exception:  # Not all of pynvml's errors are an NVMLError.
        return []
