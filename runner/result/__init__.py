"""The result of a run: its types, its metrics and how they follow from samples, and its storage.

`Result` is the layout of `result.json`; docs/results.md describes it.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import GetPydanticSchema

from runner.result.warning_codes import WarningCode

SCHEMA = 1

Status = Literal["ok", "oom", "timeout", "failed", "interrupted", "skipped"]
FAULTS = ("oom", "timeout", "failed")
Row = dict[str, Any]


@dataclass(frozen=True)
class RunWarning:
    """A warning: a reason to doubt a figure, and what to do about it. It is an entry of `warnings`."""

    code: Annotated[WarningCode, GetPydanticSchema(lambda _, handler: handler(str))]
    """A stored result may have any text here, since other releases have other codes."""
    message: str
    remedy: str
    phase: str = ""
    """The phase that it is about, if it is about only one."""


@dataclass(frozen=True)
class Samples:
    """The raw step times of one timed loop in one process."""

    seconds: list[float]
    """The time of each step, including its wait for input."""
    items: list[int]
    wait_seconds: list[float]
    """The part of each step spent waiting for input; empty when the input was already on the device."""
    wall_seconds: float
    post_seconds: list[float] = field(default_factory=list)
    """The part of each step spent on box decoding and NMS; empty when there was none."""

    @property
    def total_seconds(self) -> float:
        return sum(self.seconds)

    @property
    def total_items(self) -> int:
        return sum(self.items)

    @property
    def rate(self) -> float:
        return self.total_items / self.total_seconds

    def without(self, wait: bool = False, post: bool = False) -> "Samples":
        """Return the same steps, less the wait for input (`wait`) or box decoding and NMS (`post`)."""
        seconds = self.seconds
        for part in (self.wait_seconds if wait else [], self.post_seconds if post else []):
            if part:
                seconds = [whole - left_out for whole, left_out in zip(seconds, part, strict=True)]
        waits, posts = [] if wait else self.wait_seconds, [] if post else self.post_seconds
        return Samples(seconds, self.items, waits, self.wall_seconds, posts)


@dataclass
class Section:
    """What one phase of a benchmark measured, in one process. Names include the phase: `train/seconds`."""

    metrics: dict[str, float] = field(default_factory=dict)
    scopes: dict[str, str] = field(default_factory=dict)
    """What each time includes, keyed by a metric's name or by a prefix that several metrics share."""
    samples: dict[str, Samples] = field(default_factory=dict)
    tables: dict[str, list[Row]] = field(default_factory=dict)
    warnings: list[RunWarning] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    artifacts: list[str] = field(default_factory=list)
    """Files written in the run's folder."""
    environment: dict[str, Any] = field(default_factory=dict)
    model: dict[str, Any] = field(default_factory=dict)
    scored: dict[str, str] = field(default_factory=dict)
    timing_notes: dict[str, list[str]] = field(default_factory=dict)
    """By phase: those of the notes that quote its times, and that go if the times are replaced."""

    def note_on_timing(self, phase: str, note: str) -> None:
        self.notes.append(note)
        self.timing_notes.setdefault(phase, []).append(note)

    def add(self, other: "Section") -> None:
        for name, mine in vars(self).items():
            theirs = getattr(other, name)
            if isinstance(mine, dict):
                mine.update(theirs)
            else:
                mine.extend(entry for entry in theirs if entry not in mine)


@dataclass(frozen=True)
class Process:
    """The metrics of one worker process. A run has one such process for each of its `repeats`."""

    pid: int
    metrics: dict[str, float]


@dataclass(frozen=True)
class Sweep:
    """The sweep that a run belongs to."""

    id: str
    name: str
    folder: str
    jobs: int


@dataclass(frozen=True)
class Standing:
    """A job's place in one of its sweep's rankings. The jobs' standings together give the whole ranking."""

    metric: str
    ranking: str
    """The same text for all the jobs that were ranked together."""
    position: int
    """The job's index among them, in the sweep's order."""
    jobs: int
    rank: int
    speed: float
    low: float
    high: float
    baseline: str
    """The name of the job whose speed is 1."""
    is_fastest: bool
    paired: bool
    method: str
    notes: list[str]
    is_contended: bool = False


@dataclass(frozen=True)
class FirstPass:
    """What a sweep's job measured on its own, before paired timing replaced its speeds."""

    metrics: dict[str, float]
    warnings: list[RunWarning]
    timing_notes: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    """Everything recorded about one run, as stored in `result.json`."""

    schema: int
    id: str
    name: str
    kind: str
    """The name of its benchmark, or `ab`, `bisect`, `tune` or `trial`."""
    status: Status
    error: str | None
    started: str
    finished: str
    command: str
    sweep: Sweep | None
    config: dict[str, Any]
    environment: dict[str, Any]
    model: dict[str, Any]
    metrics: dict[str, float]
    scopes: dict[str, str]
    tables: dict[str, list[Row]]
    warnings: list[RunWarning]
    notes: list[str]
    artifacts: list[str]
    samples: dict[str, list[Samples]]
    """The raw times under each name, with one entry for each process."""
    processes: list[Process]
    overrides: list[str] = field(default_factory=list)
    swept: dict[str, str] = field(default_factory=dict)
    """Those of the overrides that vary in its sweep, by key."""
    timing_notes: dict[str, list[str]] = field(default_factory=dict)
    """By phase: those of the notes that are about its present times."""
    replaces: list[str] = field(default_factory=list)
    """The ids of this job's earlier attempts in a resumed sweep."""
    scored: dict[str, str] = field(default_factory=dict)
    """For a phase with an accuracy: a character for each image of the set, as `accuracy.py` defines them."""
    drift_allowance: float = 0.0
    """What the intervals of its speeds allow for another process, as a half-width on the log scale."""
    caveats: list[str] = field(default_factory=list)
    """For `ab`: those of the notes that must go with its verdict wherever it is quoted."""
    standings: list[Standing] = field(default_factory=list)
    first_pass: FirstPass | None = None
    awaits_pairing: bool = False
    """Whether its sweep has yet to time it in pairs, so that its speeds are not final."""
    is_withdrawn: bool = False
    """Whether it lost its rank, because its sweep was resumed without it."""

    @property
    def is_trial(self) -> bool:
        """Whether it is part of a search by `tune`, so that it is no failure however it ended."""
        return self.kind == "trial"


def flattened(tree: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Flatten nested mappings into one, with dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in tree.items():
        flat |= flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else {f"{prefix}{key}": value}
    return flat


def layer_label(row: Row) -> str:
    return row["name"] if row.get("call", 1) == 1 else f"{row['name']} #{row['call']}"
