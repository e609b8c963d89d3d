"""What the parent process and a benchmark tell each other about retrying a run that ran out of memory."""

from dataclasses import dataclass, field

BUILDING = "building the model"
"""The progress label until the weights are on the device. A smaller batch cannot help at that stage."""


@dataclass(frozen=True)
class Attempt:
    """What a worker process should do differently because earlier attempts ran out of memory."""

    batch_sizes: dict[str, int] = field(default_factory=dict)
    """The batch size for each phase, overriding `batch_size=auto`."""
    skipped_phases: tuple[str, ...] = ()
