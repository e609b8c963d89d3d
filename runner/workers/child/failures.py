"""Turn the exception that ended a worker into its status and error message."""

import re
import traceback
from pathlib import Path

import torch

from runner.errors import InputError, ScriptFailed, Unsupported, WrongFigure, first_line
from runner.runtime.devices.out_of_memory import is_certainly_out_of_memory, is_out_of_memory
from runner.workers.messages import LOG, Ending

_MODEL_CODE = re.compile(r"/transformers/(models/\w+/modeling_|generation/|loss/)")
GPU_BUSY = "busy or unavailable"
"""In the text of cudaErrorDevicesUnavailable."""
ONE_VALUE = "Expected more than 1 value per channel when training"


def ending_of(error: BaseException) -> Ending:
    if isinstance(error, ScriptFailed):
        return Ending("failed", str(error))
    reason = first_line(error)
    summary = f"{type(error).__name__}: {reason}".rstrip(": ")
    if is_certainly_out_of_memory(error):
        prefix = "" if "memory" in summary.lower() else "Out of memory. "
        return Ending.out_of_memory(f"{prefix}{summary}.")
    if is_out_of_memory(error):
        caveat = "Probably out of memory, unless cuDNN does not support this convolution."
        return Ending.out_of_memory(f"{caveat} {summary}.")
    if isinstance(error, InputError):
        return Ending("failed", str(error), refused=True, unsupported=isinstance(error, Unsupported))
    if isinstance(error, WrongFigure):
        return Ending("failed", str(error))
    if GPU_BUSY in reason:
        cause = "The usual cause is another process on a GPU in compute mode EXCLUSIVE_PROCESS"
        return Ending("failed", f"{summary}. {cause}: wait for it, or choose another gpu.", gpu_busy=True)
    if ONE_VALUE in reason:
        remedy = "Give each rank, and each part of accumulate, a batch of at least 2"
        return Ending("failed", f"Batch norm cannot train on a single value. {remedy}. ({summary})")
    if frame := _frame_in_transformers(error):
        cause = f"{summary}, at `{frame.line}` ({Path(frame.filename).name}, line {frame.lineno})"
        remedy = "Check its config, or describe what it takes in model.inputs and model.labels."
        message = f"The model cannot run on this input with these settings: {cause}. {remedy}"
        return Ending("failed", message, refused=True, unsupported=True)
    return Ending("failed", f"{summary}. The traceback is in {LOG}.")


def _frame_in_transformers(error: BaseException) -> traceback.FrameSummary | None:
    """Return the last line of a transformers model's own code that the error passed through."""
    frames = [] if isinstance(error, torch.AcceleratorError) else traceback.extract_tb(error.__traceback__)
    return next((each for each in reversed(frames) if _MODEL_CODE.search(each.filename)), None)
