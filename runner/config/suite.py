"""`suite`: the cases in an experiment file, which `ab` compares one by one under a single gate."""

import shlex
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from runner.config import script_command
from runner.errors import InputError
from runner.spec.base import Spec
from runner.spec.validation import parse

MOST_CASES = 200
WITHOUT_SUITE = "~suite"
"""The override that makes one case's config that of a single run."""
Tier = Literal["precommit", "nightly"]


class SuiteCase(Spec):
    """One comparison of a suite."""

    overrides: tuple[str, ...]
    tier: Tier = "precommit"

    @field_validator("overrides", mode="before")
    @classmethod
    def _text_is_a_command_line(cls, value: Any) -> Any:
        return shlex.split(value) if isinstance(value, str) else value


class Suite(Spec):
    """The tier `nightly` has every case, and `precommit` only its own."""

    tier: Tier
    cases: Annotated[dict[str, SuiteCase], Field(max_length=MOST_CASES)]

    def chosen(self) -> dict[str, list[str]]:
        """Return the overrides of each case in the tier."""
        cases = {name: case for name, case in self.cases.items() if self.tier in ("nightly", case.tier)}
        if not cases:
            raise InputError("Every case of the suite is nightly. Pass suite.tier=nightly.")
        return {name: script_command.expanded(case.overrides) for name, case in cases.items()}


class IsSuite(InputError):
    """The config describes several comparisons, and no single run."""

    def __init__(self, suite: Suite) -> None:
        super().__init__(
            "This experiment is a suite, which only `python -m runner ab` runs. "
            "For anything else, pass the overrides of one case in its place."
        )
        self.suite = suite


def require_none(settings: Any) -> None:
    """Raise IsSuite if the config's key `suite` has cases."""
    suite = parse(Suite, {"tier": "precommit", "cases": {}} | settings, group="suite")
    if suite.cases:
        raise IsSuite(suite)
    if suite.tier != "precommit":
        raise InputError("suite.tier has no cases to choose from. Pass an experiment that has suite.cases.")
