"""Where the host waits for the GPU, by PyTorch's own account."""

import contextlib
import traceback
import warnings
from pathlib import Path

import torch

from tests.support import ROOT

PASSED_THROUGH = (
    Path(torch.__file__).parent,
    ROOT / "tests/simulated_gpu",
    Path(warnings.__file__),
    Path(__file__),
)


@contextlib.contextmanager
def synchronisations():
    """Yields a list that gains the file and line of each wait."""
    places = []

    def note(message, *_):
        if "called a synchronizing CUDA operation" in str(message):
            stack = traceback.extract_stack()
            own = [f for f in stack if not any(map(Path(f.filename).is_relative_to, PASSED_THROUGH))]
            # A real card reports a wait of the backward pass at the call that began it.
            in_backward = not own or any("torch/autograd/" in frame.filename for frame in stack)
            places.append("backward" if in_backward else f"{own[-1].filename}:{own[-1].lineno}")

    with warnings.catch_warnings(action="always"):
        warnings.showwarning = note
        torch.cuda.set_sync_debug_mode("warn")
        try:
            yield places
        finally:
            torch.cuda.set_sync_debug_mode("default")


def in_runner(places):
    return [place for place in places if place.startswith(str(ROOT / "runner"))]
