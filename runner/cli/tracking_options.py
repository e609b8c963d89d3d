"""The `tracking.KEY=VALUE` arguments that subcommands share with runs."""

import os
from dataclasses import dataclass

from runner.errors import InputError


@dataclass(frozen=True)
class TrackingArguments:
    """A subcommand's positional arguments, split into the MLflow settings and the rest."""

    uri: str | None
    experiment: str | None
    rest: list[str]
    """The arguments that were not about tracking."""


def parse(arguments: list[str]) -> TrackingArguments:
    settings = dict(
        argument.partition("=")[::2] for argument in arguments if argument.startswith("tracking.")
    )
    uri = settings.pop("tracking.uri", "").strip("'\"") or os.environ.get("MLFLOW_TRACKING_URI") or None
    experiment = settings.pop("tracking.experiment", None)
    if settings:
        raise InputError(f"There is no key {next(iter(settings))}. Pass tracking.uri or tracking.experiment.")
    return TrackingArguments(
        uri, experiment, [argument for argument in arguments if not argument.startswith("tracking.")]
    )
