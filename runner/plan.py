"""The jobs that a command line asks for, all validated before the first begins."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from runner.result import Sweep
from runner.spec.run import RunSpec


@dataclass(frozen=True)
class Job:
    name: str
    spec: RunSpec
    """Its tracking address has the password masked."""
    folder: Path
    command: str
    """Runs this job alone."""
    environ: dict[str, str] = field(repr=False)
    tracking_uri: str | None = field(repr=False)
    """The address in full; None for the local store."""
    overrides: tuple[str, ...] = ()
    files: dict[str, str] = field(default_factory=dict, repr=False)
    """Hydra's record of the config, by path within the folder. It is written when the job begins."""
    skip: str | None = None
    """Why its settings cannot run together."""
    replaces: tuple[str, ...] = ()

    @property
    def variables(self) -> dict[str, str]:
        """What `hydra.job.env_set` adds to this process's environment."""
        return {name: value for name, value in self.environ.items() if os.environ.get(name) != value}


@dataclass(frozen=True)
class Cluster:
    """What Hydra needs to make the submitit launcher that was asked for."""

    settings: dict[str, Any]
    context: Any = field(repr=False)
    config: Any = field(repr=False)

    @property
    def is_local(self) -> bool:
        return self.settings["_target_"].endswith(".LocalLauncher")


@dataclass(frozen=True)
class Plan:
    jobs: list[Job]
    sweep: Sweep | None
    earlier: str | None = None
    """Where a sweep's folder is named by the time: a glob for those of earlier sweeps."""
    cluster: Cluster | None = None
