"""Count what torch.compile has done, so that a run never reports eager time as compiled time."""

import functools
import re
from dataclasses import dataclass
from pathlib import Path

import torch
from torch._dynamo.utils import counters

from runner.result import RunWarning

COUNTING_CODE = {
    "graphs": ("_dynamo", 'counters["stats"]["unique_graphs"]'),
    "graph breaks": ("_dynamo", 'add_to_stats("graph_break")'),
    "cache hits": ("_inductor", 'counters["inductor"]["fxgraph_cache_hit"]'),
    "skipped CUDA graphs": ("_inductor", 'counters["inductor"]["cudagraph_skips"]'),
}
"""For each counter that `Counts` reads: the package of torch that increments it, and the code that does."""
_LIMIT = re.compile("recompile.limit")


@dataclass(frozen=True)
class Counts:
    """A reading of torch.compile's counters. Subtract an earlier one to see what happened in between."""

    graphs: int
    breaks: int
    cache_hits: int
    cuda_graph_skips: int
    given_up: int = 0
    """The functions that have recompiled too often, and that run eagerly from then on."""

    @classmethod
    def now(cls) -> "Counts":
        inductor = counters["inductor"]
        return cls(
            counters["stats"]["unique_graphs"],
            sum(counters["graph_break"].values()),
            inductor["fxgraph_cache_hit"],
            inductor["cudagraph_skips"],
            sum(count for cause, count in counters["unimplemented"].items() if _LIMIT.search(cause)),
        )

    def since(self, earlier: "Counts") -> "Counts":
        return Counts(*(value - getattr(earlier, name) for name, value in vars(self).items()))


def warnings_of(phase: str, warmup: Counts) -> list[RunWarning]:
    """Warn of what did not compile during warm-up."""
    if missing := _missing_counters(Path(torch.__file__).parent):
        message = (
            f"{phase}: torch {torch.__version__} does not count {' or '.join(missing)} where Runner reads "
            "them, so nothing confirms that this is compiled time."
        )
        return [
            RunWarning(
                "compile_unchecked",
                message,
                "Check with TORCH_LOGS=dynamo, or use torch 2.11 to 2.14.",
                phase,
            )
        ]
    found = []
    if warmup.graphs and warmup.breaks:
        message = f"{phase}: the model compiled in {warmup.graphs} pieces, with eager code between them."
        found.append(RunWarning("graph_breaks", message, "See where with TORCH_LOGS=graph_breaks.", phase))
    if warmup.cuda_graph_skips:
        message = f"{phase}: torch.compile did not use the CUDA graphs that its mode asks for."
        found.append(RunWarning("no_effect", message, "See why with TORCH_LOGS=perf_hints.", phase))
    return found


@functools.cache
def _missing_counters(torch_folder: Path) -> list[str]:
    """Return the counters that torch's source no longer increments.

    A counter does not exist until it is first incremented, so a renamed one would read 0. Provoking each
    with a trial compilation would take seconds, between the warm-up and the timed steps.
    """
    return [
        counted
        for counted, (package, code) in COUNTING_CODE.items()
        if not any(code.encode() in file.read_bytes() for file in (torch_folder / package).glob("*.py"))
    ]
