"""The jobs that a command line asks for, all validated before the first begins."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf

from runner import kinds, masking
from runner.masking.trees import Place, leaves, value_at, with_values
from runner.result import RunWarning, Sweep
from runner.spec.run import RunSpec


@dataclass(frozen=True)
class Job:
    """One run to measure: its validated settings, its output folder and its environment."""

    name: str
    spec: RunSpec = field(repr=False)
    """The settings, with their secrets. Only the password in the tracking address is masked."""
    folder: Path
    command: str
    """The command line that runs this job alone."""
    environ: dict[str, str] = field(repr=False)
    tracking_uri: str | None = field(repr=False)
    """The tracking address with its password, or None for the local store."""
    overrides: tuple[str, ...] = ()
    swept: dict[str, str] = field(default_factory=dict)
    """Those of the overrides that vary in its sweep, by key. Both have any secret masked."""
    files: dict[str, Any] = field(default_factory=dict, repr=False)
    """The data of Hydra's config files, by path within the folder. See `saved_files`."""
    skip: str | None = None
    """The reason to skip the job, if its settings cannot run together."""
    replaces: tuple[str, ...] = ()
    """The ids of the results of earlier attempts, which this job's result replaces."""
    env_set: dict[str, str] = field(default_factory=dict, repr=False)
    """All of `hydra.job.env_set`, for a job that runs on another host."""
    warnings: tuple[RunWarning, ...] = ()
    """Warnings about how the job was configured, for its result."""
    given_keys: frozenset[str] = frozenset()
    """The keys that the user has set: on the command line, in an experiment or in their primary config."""
    references: dict[Place, str] = field(default_factory=dict)
    """The interpolations that gave a secret, such as `${oc.env:HF_TOKEN}`, in the config or in `env_set`."""

    @property
    def saved_config(self) -> dict[str, Any]:
        """The settings, with a reference or a mask in place of each secret."""
        return masking.masked_tree(with_values(self._config, self.references))

    @property
    def _config(self) -> dict[str, Any]:
        return self.spec.model_dump(mode="json", include=set(kinds.of(self.spec).only_keys) or None)

    @property
    def secret_values(self) -> list[Any]:
        """The values in the settings that `saved_config` leaves out."""
        saved = self.saved_config
        return [value for place, value, _ in leaves(self._config) if value_at(saved, place) != value]

    @property
    def saved_files(self) -> dict[str, Any]:
        """Hydra's config files as they are written when the job begins, with their secrets masked."""
        return {
            name: list(map(masking.masked_override, each))
            if isinstance(each, list)
            else masking.masked_tree(each)
            for name, each in self.files.items()
        }

    def saved_variables(self, variables: dict[str, str]) -> dict[str, str]:
        return masking.masked_tree(with_values({"env_set": variables}, self.references))["env_set"]

    @property
    def variables(self) -> dict[str, str]:
        """The variables in which the job's environment differs from this process's."""
        return {name: value for name, value in self.environ.items() if os.environ.get(name) != value}


@dataclass(frozen=True)
class Cluster:
    """Where a sweep is submitted, as `hydra/launcher=slurm` or `submitit_local` describes it."""

    config: DictConfig = field(repr=False)
    """The sweep's whole config, to which interpolations in the launcher's keys may refer."""

    @property
    def settings(self) -> Any:
        """The keys under `hydra.launcher`, with interpolations left unresolved."""
        return OmegaConf.to_container(self.config.hydra.launcher)

    @property
    def is_local(self) -> bool:
        return self.settings["_target_"].endswith(".LocalLauncher")


@dataclass(frozen=True)
class Plan:
    """Everything that one command line will run: a single job, or a sweep's jobs."""

    jobs: list[Job]
    sweep: Sweep | None
    earlier: str | None = None
    """A glob that matches earlier commands' folders, if the folder's name contains the time."""
    cluster: Cluster | None = None
    command: str = ""
    """For a sweep: its command line, with secrets masked."""
