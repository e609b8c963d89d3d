"""Plan a run or a sweep, with a progress line. It imports little, so that bad input is refused quickly."""

from runner.config import compose
from runner.config.plan import Plan
from runner.reporting.progress import ProgressLine


def plan(argv: list[str]) -> Plan | None:
    """Return None if the arguments only asked Hydra to print something."""
    line = ProgressLine()
    try:
        return compose.plan(argv, lambda count: line.show(f"checking job {count}"))
    finally:
        line.clear()
