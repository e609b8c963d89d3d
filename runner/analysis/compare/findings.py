"""The output of `compare` and `ab`, before it is formatted."""

from dataclasses import dataclass, field

from runner.result import Row
from runner.result.comparison import Comparison


@dataclass
class Findings:
    """Everything that `compare` or `ab` reports about A and B. `--json` prints these fields."""

    a: str
    b: str
    comparisons: list[Comparison]
    """The first one is the headline."""
    differences: list[Row] = field(default_factory=list)
    """What differs between the sides, such as config and environment, as rows of `key`, `a` and `b`."""
    contributions: list[Row] = field(default_factory=list)
    """Layers or operators, sorted by how much time they gained or lost."""
    notes: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    """Those of the notes that must go with the verdict wherever it is quoted."""
