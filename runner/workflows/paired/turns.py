"""The blocks that a pair of workers has timed, and what follows from them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from runner.analysis import paired
from runner.analysis.compare.verdicts import Estimate
from runner.kinds.common.catalogue import declared
from runner.runtime.hardware.contention import CONTENDED_SHARE
from runner.workers.messages import Reply

NOTABLE_CHANGE = 0.05
KERNEL_SHARE_GAP = 0.2
"""Equal processes are usually within 0.07 of each other. One that is spared its page faults is 0.4 lower."""
BUSY_MACHINE = "Other work kept taking the CPU, so these are the speeds on a busy machine."


class Turn(NamedTuple):
    """One block of each side."""

    replies: tuple[Reply, Reply]
    seconds: float
    """What the turn took by the wall clock."""

    @property
    def is_quiet(self) -> bool:
        return all(reply.contended_share < CONTENDED_SHARE for reply in self.replies)


@dataclass(frozen=True)
class Turns:
    """The turns that count, from one pair of processes."""

    metric: str
    turns: list[Turn]
    allowed_disturbed_share: float = 0.0

    def __len__(self) -> int:
        return len(self.turns)

    @property
    def seconds(self) -> float:
        return sum(turn.seconds for turn in self.turns)

    @property
    def is_contended(self) -> bool:
        """Whether the machine stayed busy for so long that disturbed turns had to count."""
        disturbed = [turn.seconds for turn in self.turns if not turn.is_quiet]
        return bool(disturbed) and sum(disturbed) >= self.allowed_disturbed_share * self.seconds

    @property
    def may_be_luck(self) -> bool:
        """Whether one side spends far more time in the kernel, which only further processes can explain.

        The layout of a heap decides whether every step gives its memory back and faults it in again. That can
        make one process of a model several times as fast as the next.
        """
        seconds = [turn.seconds for turn in self.turns]
        gaps = [turn.replies[0].kernel_share - turn.replies[1].kernel_share for turn in self.turns]
        return abs(float(np.dot(gaps, seconds))) > KERNEL_SHARE_GAP * self.seconds

    def replies(self, side: int) -> list[Reply]:
        return [turn.replies[side] for turn in self.turns]

    def steps(self, side: int) -> int:
        return sum(reply.steps for reply in self.replies(side))

    def changes_with_time(self) -> bool:
        """Whether the whole's ratio differs clearly from that of the first turns, as after a late stall."""
        opening = Turns(self.metric, self.turns[: max(len(self) // 8 * 2, 4)]).log_ratio()
        return abs(self.log_ratio().value - opening.value) > max(NOTABLE_CHANGE, opening.half_width(0.01))

    def metrics(self, side: int) -> list[str]:
        """Return the metric that was asked for, and the others that the side's blocks measure."""
        return [*self.turns[0].replies[side].other_seconds, self.metric]

    def blocks(self, side: int, metric: str | None = None) -> paired.Blocks:
        name, replies = metric or self.metric, self.replies(side)
        seconds = (reply.other_seconds.get(name, reply.seconds) for reply in replies)
        return paired.Blocks(list(map(declared(name).cost_of, seconds)), [reply.steps for reply in replies])

    def cost(self, side: int, metric: str | None = None) -> float:
        return paired.typical_cost(metric or self.metric, self.blocks(side, metric))

    def wait_share(self, side: int) -> float:
        """Return the share of the side's time that it spent waiting for input."""
        replies = self.replies(side)
        seconds = [reply.steps * reply.step_seconds for reply in replies]
        return float(np.average([reply.wait_share for reply in replies], weights=seconds))

    def log_ratio(self) -> Estimate:
        """Estimate the log of the second side's time over the first's."""
        return paired.log_ratio(self.metric, self.blocks(0), self.blocks(1))
