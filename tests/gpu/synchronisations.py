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
            places.append(f"{own[-1].filename}:{own[-1].lineno}" if own else "autograd's thread")

    with warnings.catch_warnings(action="always"):
        warnings.showwarning = note
        torch.cuda.set_sync_debug_mode("warn")
        try:
            yield places
        finally:
            torch.cuda.set_sync_debug_mode("default")


def in_runner(places):
    return [place for place in places if place.startswith(str(ROOT / "runner"))]
