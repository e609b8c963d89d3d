"""Keep two warm workers on the device together, or one at a time if they cannot share it."""

from dataclasses import dataclass, replace

from runner.workers.messages import Block, Reply
from runner.workers.warm_worker import BOTH_DO_NOT_FIT, CannotShare, WarmWorker, WorkerEnded
from runner.workflows.paired.alternation import MIN_TURNS

WHOLE_PROCESS_TURNS = 2
WHOLE_PROCESS_BLOCKS = 3
"""Each turn of whole processes starts one anew, so there are fewer turns, and blocks are this much longer."""
FIRST_BLOCK_STEPS, BLOCK_GROWTH = 8, 4


def whole_processes_note(reason: str) -> str:
    """Return the note for a result whose two sides could not share the device."""
    return f"{reason}, so whole processes alternated, which cancels less of the drift."


class WorkerPair:
    """Two workers that take turns. Its methods raise WorkerEnded if one fails or the user interrupts."""

    def __init__(self, a: WarmWorker, b: WarmWorker, why_not_shared: str | None = None) -> None:
        """Pass `why_not_shared` if it is known already that the two cannot be on the device together."""
        self.workers = a, b
        self.why_not_shared = why_not_shared
        self._next_side = 0
        self._steps_timed, self._seconds_timed = 0, 0.0
        """In all turns so far, on the slower side of each."""

    def start(self, first: int = 0) -> None:
        """Start the `first` side unless it is running, and then the other beside it if that is possible."""
        self._next_side = first
        if self.workers[first].script and self.workers[first].has_timed:  # Both start at the same step.
            self.workers[first].stop()
        if self.why_not_shared:
            return
        early, late = self.ready(first), self.workers[1 - first]
        try:
            late.start_beside(early)
        except CannotShare as cause:
            self.why_not_shared = str(cause)
            late.stop()

    def ready(self, side: int) -> WarmWorker:
        """Return the side's worker, running. If it has to be alone, the other one ends first."""
        worker, other = self.workers[side], self.workers[1 - side]
        if self.why_not_shared:
            self._next_side = side
            if other.running:
                other.finish()
        if not worker.running:
            worker.start()
        return worker

    @property
    def min_turns(self) -> int:
        return WHOLE_PROCESS_TURNS if self.why_not_shared else MIN_TURNS

    @property
    def step_seconds(self) -> float:
        return max(worker.step_seconds for worker in self.workers)

    @property
    def turns_are_alike(self) -> bool:
        return not any(worker.script for worker in self.workers)

    def time_turn(self, block: Block) -> tuple[Reply, Reply]:
        first, block = self._next_side, self._in_same_steps(block)
        try:
            replies = {side: self._time(side, block) for side in (first, 1 - first)}
        except WorkerEnded as ended:
            if ended.ending.status != "oom" or self.why_not_shared:
                raise
            self.why_not_shared = BOTH_DO_NOT_FIT
            return self.time_turn(block)
        self._next_side = 1 - first
        self._steps_timed += block.steps or 0
        self._seconds_timed += max(each.steps * each.step_seconds for each in replies.values())
        return replies[0], replies[1]

    def _in_same_steps(self, block: Block) -> Block:
        """An evaluation or a checkpoint falls on some of a script's steps, so both sides run the same.

        Its later steps may take far longer than the warm-up's, so the blocks start short and grow.
        """
        if not (scripts := [worker.script for worker in self.workers if worker.script]):
            return block
        step_s = self._seconds_timed / self._steps_timed if self._steps_timed else self.step_seconds
        seconds = max(block.at_least_s, *(each.least_block_s for each in scripts))
        steps = min(max(round(seconds / step_s), 1), FIRST_BLOCK_STEPS + BLOCK_GROWTH * self._steps_timed)
        return replace(block, steps=steps, first_step=max(each.steps_done for each in scripts))

    def _time(self, side: int, block: Block) -> Reply:
        worker = self.ready(side)
        if self.why_not_shared:
            block = replace(
                block, at_least_s=WHOLE_PROCESS_BLOCKS * max(block.at_least_s, worker.step_seconds)
            )
        return worker.time(block)

    def stop(self) -> None:
        for worker in self.workers:
            worker.stop()


@dataclass(frozen=True)
class LoneWorker:
    """A running worker with nothing to be compared with. Each of its blocks stands for both sides."""

    worker: WarmWorker
    min_turns: int = MIN_TURNS

    @property
    def step_seconds(self) -> float:
        return self.worker.step_seconds

    @property
    def turns_are_alike(self) -> bool:
        return not self.worker.script

    def time_turn(self, block: Block) -> tuple[Reply, Reply]:
        reply = self.worker.time(block)
        return reply, reply
