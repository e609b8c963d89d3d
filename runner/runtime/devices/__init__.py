"""Devices. Each kind is one module with a subclass of `Device`; `select` makes the one that `gpu` names."""

import torch

from runner.runtime.devices.availability import chosen_gpus
from runner.runtime.devices.base import Device
from runner.runtime.devices.cpu import CpuDevice
from runner.runtime.devices.cuda import CudaDevice
from runner.spec.run import RunSpec

__all__ = ["CpuDevice", "CudaDevice", "Device", "select"]


def select(spec: RunSpec, local_rank: int = 0, local_ranks: int = 1) -> Device:
    """Return a rank's device, and make it current. A missing GPU is an error, with no fallback to the CPU."""
    if not (gpus := chosen_gpus(spec, local_ranks)):
        return CpuDevice(channels_last=spec.channels_last)
    torch.cuda.set_device(gpus[local_rank])
    return CudaDevice(torch.device("cuda", gpus[local_rank]), spec.channels_last)
