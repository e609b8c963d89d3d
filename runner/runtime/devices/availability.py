"""Which GPUs PyTorch can use here, and if none, why. Nothing here creates a CUDA context."""

import warnings

import torch

from runner.errors import InputError, first_line
from runner.result import RunWarning
from runner.spec.run import NO_DEVICE, Indices, RunSpec, no_gpu
from runner.spec.validation import has_cuda_driver, rocm_refusal


def usable_gpus() -> int:
    with warnings.catch_warnings(action="ignore"):  # `why_no_gpu` reports the cause when it is needed.
        return torch.cuda.device_count() if not torch.version.hip and torch.cuda.is_available() else 0


def visible_gpus() -> list[dict[str, str]]:
    cards = map(torch.cuda.get_device_properties, range(usable_gpus()))
    return [{"uuid": str(card.uuid), "name": card.name} for card in cards]


def chosen_gpus(spec: RunSpec, local_ranks: int) -> Indices:
    """Return the GPU of each rank on this host, or () for the CPU. Raise if a requested GPU is missing."""
    if spec.gpu == "cpu":
        return ()
    visible = usable_gpus()
    if spec.named_gpus and not visible:
        raise InputError(no_gpu(spec.named_gpus, why_no_gpu()))
    return spec.gpus(visible, local_ranks)


def why_no_gpu() -> str:
    if torch.version.hip:
        return rocm_refusal(torch.version.hip)
    if not torch.version.cuda:
        return f"torch {torch.__version__} was built without CUDA"
    try:
        torch.cuda.init()
    except RuntimeError as error:
        if "No CUDA GPUs are available" in str(error):
            return NO_DEVICE
        reason = first_line(error).partition(". ")[0]
        remedy = "Update the driver, or install a build of PyTorch for the CUDA version that it supports"
        return f"torch {torch.__version__} cannot start CUDA {torch.version.cuda}: {reason}. {remedy}"
    return NO_DEVICE


def unusable_gpu_warnings(spec: RunSpec) -> list[RunWarning]:
    """Return a warning if `gpu=auto` fell back to the CPU on a machine that seems to have a GPU."""
    if spec.gpu != "auto" or not (has_cuda_driver() or torch.version.hip):
        return []
    if (cause := why_no_gpu()) == NO_DEVICE:  # The GPUs are hidden on purpose, or there are none.
        return []
    message = f"gpu=auto timed the CPU, because {cause}."
    return [RunWarning("gpu_unusable", message, "To time the CPU on purpose, pass gpu=cpu.")]
