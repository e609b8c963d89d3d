"""Keep two one-off GPU costs out of the timed steps: cuDNN's autotuning, and calls to cudaMalloc."""

from collections.abc import Callable
from dataclasses import dataclass

from runner.benchmarks.harness.context import Context
from runner.formats import counted
from runner.result import RunWarning
from runner.runtime.convolution_shapes import ConvolutionWatcher
from runner.runtime.devices.allocator import AllocatorCounts
from runner.runtime.devices.out_of_memory import is_out_of_memory

STABLE_STEPS = 8
"""If convolution shapes can change, warm-up continues until this many steps in a row have no new shape."""
MAX_AUTOTUNING_STEPS = 64
MAX_FILL_STEPS = 4


@dataclass(frozen=True)
class Autotuning:
    """What the warm-up found out about a step's convolution shapes, each of which cuDNN autotunes once."""

    steps: int = 0
    late_shapes: int = 0
    """The number of shapes that did not appear in the first watched step."""
    stable: bool = True
    """Whether new shapes had stopped appearing by the end of the warm-up."""
    releases_mean_autotuning: bool = True
    """Whether autotuning can be detected by counting how often the allocator's cache is emptied."""

    def warnings(self, phase: str, timed: AllocatorCounts) -> list[RunWarning]:
        """Return a warning if autotuning did, or may, fall inside the timed steps.

        `timed` is the allocator's activity during those steps.
        """
        if self.releases_mean_autotuning and timed.cache_releases > 0:
            found = f"cuDNN autotuned {counted(timed.cache_releases, 'time')} inside the timed steps"
        elif not self.stable:
            found = (
                f"convolution shapes can change, and had not settled after {self.steps} steps of warm-up "
                f"({self.late_shapes} new ones), so cuDNN may autotune inside the timed steps"
            )
        else:
            return []
        remedy = "Pass cudnn.benchmark=false, as is usual for a model whose shapes change from step to step."
        return [RunWarning("autotuned", f"{phase}: {found}.", remedy, phase)]


def autotune_all_shapes(context: Context, step: Callable[[], object], compiled: bool) -> Autotuning:
    """Run the step until no new convolution shapes appear, for at most `warmup.limit_s`."""
    if not (context.spec.cudnn.enabled and context.spec.cudnn.benchmark):
        return Autotuning(releases_mean_autotuning=False)
    if compiled:  # Compiled convolutions cannot be watched. A new shape recompiles, which has a warning.
        return Autotuning()
    try:
        return _watch_shapes(context, step)
    except Exception as error:
        if is_out_of_memory(error):
            raise
        # The step has already run without the watcher, so only the watcher can have made it fail.
        # Autotuning in the timed steps is still detected.
        return Autotuning()


def _watch_shapes(context: Context, step: Callable[[], object]) -> Autotuning:
    group = context.group
    shapes, deadline = ConvolutionWatcher(), group.now() + context.spec.warmup.limit_s
    first_shapes = shapes.count_new_shapes(step)
    steps, stable_steps, releases_mean_autotuning = 1, 0, True
    while True:
        before = context.device.allocator_counts()
        new = group.max_over_ranks(shapes.count_new_shapes(step))
        steps, stable_steps = steps + 1, 0 if new else stable_steps + 1
        # If the cache was emptied although no shape was new, the model empties it itself.
        released = not new and context.device.allocator_counts().since(before).cache_releases
        releases_mean_autotuning &= not released
        changing = bool(group.max_over_ranks(len(shapes.seen) - first_shapes))
        needed = STABLE_STEPS if changing or group.max_over_ranks(shapes.may_depend_on_data) else 1
        if stable_steps >= needed or steps == MAX_AUTOTUNING_STEPS or group.now() > deadline:
            late_shapes = len(shapes.seen) - first_shapes
            return Autotuning(steps, late_shapes, stable_steps >= needed, releases_mean_autotuning)


def fill_allocator_cache(context: Context, step: Callable[[], object]) -> bool:
    """Run the step until it no longer allocates from the driver. Return whether that point was reached.

    This is needed because autotuning empties the cache. On a CPU, which has no such cache, nothing runs.
    """
    if not context.device.has_caching_allocator:
        return True
    for _ in range(MAX_FILL_STEPS):
        before = context.device.allocator_counts()
        step()
        if not context.group.max_over_ranks(
            context.device.allocator_counts().since(before).driver_allocations
        ):
            return True
    return False
