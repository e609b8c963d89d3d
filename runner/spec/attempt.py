"""What the parent process and a benchmark tell each other about retrying a run that ran out of memory."""

from dataclasses import dataclass, field

BUILDING = "building the model"
"""The progress label until the weights are on the device. A smaller batch cannot help at that stage."""


@dataclass(frozen=True)
class Attempt:
    """What a worker process should do differently because earlier attempts ran out of memory."""

    batch_sizes: dict[str, int] = field(default_factory=dict)
    """The batch size for each phase, overriding `batch_size=auto` or `max`."""
    skipped_phases: tuple[str, ...] = ()
    only_warm_up: str | None = None
    """A phase. If it is given, the worker only finds out whether that phase's step fits in memory."""
    only_first_results: int = 0
    """For a script: a number of steps. If it is given, the worker only records their losses or outputs."""
    is_trial: bool = False
    """Whether it is a whole run of `tune`'s, whose outputs and file must be checked."""
