"""Keep two of a GPU's set-up costs off the clock: cuDNN's autotuning, and memory from the driver."""

from collections.abc import Callable
from dataclasses import dataclass

from runner.benchmarks.context import Context
from runner.execution.allocator import AllocatorCounts
from runner.execution.convolution_shapes import ConvolutionShapes
from runner.execution.memory import is_out_of_memory
from runner.result import Caution

QUIET_STEPS = 8
"""Where shapes can change, warm-up goes on until this many steps in a row have brought no new one."""
MOST_STEPS = 64
FILLING_STEPS = 4


@dataclass(frozen=True)
class Autotuning:
    """What a step's warm-up showed of its convolutions."""

    steps: int = 0
    late_shapes: int = 0
    """Those that first came after the first step that was watched."""
    settled: bool = True
    countable: bool = True
    """False where emptying the allocator's cache does not mean autotuning."""

    def warnings(self, phase: str, timed: AllocatorCounts) -> list[Caution]:
        """`timed`: what the allocator did while the clock ran."""
        if self.countable and timed.cache_releases > 0:
            found = f"cuDNN autotuned {timed.cache_releases} time(s) inside the timed steps"
        elif not self.settled:
            found = (
                f"convolution shapes can change, and had not settled after {self.steps} steps of warm-up "
                f"({self.late_shapes} new ones), so cuDNN may autotune inside the timed steps"
            )
        else:
            return []
        remedy = "Pass cudnn.benchmark=false, as is usual for a model whose shapes change from step to step."
        return [Caution("autotuned", f"{phase}: {found}.", remedy)]


def meet_every_shape(context: Context, step: Callable[[], object], compiled: bool) -> Autotuning:
    """Step until no new convolution shapes come, within `warmup.limit_s`."""
    if not (context.spec.cudnn.enabled and context.spec.cudnn.benchmark):
        return Autotuning(countable=False)
    if compiled:  # Its convolutions cannot be watched. A new shape makes it compile again, and that warns.
        return Autotuning()
    try:
        return _watch_shapes(context, step)
    except Exception as error:
        if is_out_of_memory(error):
            raise
        # The step has run unwatched, so it only objects to being watched. Autotuning is still counted.
        return Autotuning()


def _watch_shapes(context: Context, step: Callable[[], object]) -> Autotuning:
    group = context.group
    shapes, deadline = ConvolutionShapes(), group.now() + context.spec.warmup.limit_s
    usual = shapes.new_in(step)
    steps, quiet, countable = 1, 0, True
    while True:
        before = AllocatorCounts.now(context.device)
        new = group.largest(shapes.new_in(step))
        steps, quiet = steps + 1, 0 if new else quiet + 1
        # A model may empty the cache itself.
        countable &= bool(new) or not AllocatorCounts.now(context.device).since(before).cache_releases
        changing = bool(group.largest(len(shapes.seen) - usual))
        wanted = QUIET_STEPS if changing or group.largest(shapes.may_depend_on_data) else 1
        if quiet >= wanted or steps == MOST_STEPS or group.now() > deadline:
            return Autotuning(steps, len(shapes.seen) - usual, quiet >= wanted, countable)


def fill_cache(context: Context, step: Callable[[], object]) -> bool:
    """Step until the allocator's cache holds all that a step needs, and say whether it came to that.

    Autotuning empties it. A CPU has no such cache, so there nothing runs.
    """
    if not context.device.is_cuda:
        return True
    for _ in range(FILLING_STEPS):
        before = AllocatorCounts.now(context.device)
        step()
        if not context.group.largest(AllocatorCounts.now(context.device).since(before).driver_allocations):
            return True
    return False
