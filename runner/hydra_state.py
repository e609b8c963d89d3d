"""Hydra, bent to compose jobs without running, printing or saving anything."""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import mock

from hydra._internal import utils as hydra_utils
from hydra._internal.core_plugins.basic_launcher import BasicLauncher
from hydra.core import utils as core_utils
from hydra.core.global_hydra import GlobalHydra
from hydra.core.plugins import Plugins
from hydra.plugins.config_source import ConfigSource
from hydra.plugins.sweeper import Sweeper
from omegaconf import DictConfig, OmegaConf

from runner import credentials
from runner.errors import InputError
from runner.plan import Cluster


@dataclass
class Withheld:
    files: dict[Path, str] = field(default_factory=dict)
    """What Hydra would have saved for the present job, with passwords masked."""
    cluster: Cluster | None = None
    """The launcher that it would have used, if not its basic one."""

    def save(self, config: DictConfig, name: str, folder: Path) -> None:
        self.files[folder / name] = credentials.masked(OmegaConf.to_yaml(config))

    def launcher(self, hydra_context: Any, task_function: Any, config: DictConfig) -> BasicLauncher:
        settings: Any = OmegaConf.to_container(config.hydra.launcher)
        if ".hydra_submitit_launcher." in settings["_target_"]:
            self.cluster = Cluster(settings, hydra_context, config)
        elif not settings["_target_"].endswith(".BasicLauncher"):
            raise InputError(
                "This launcher would time jobs side by side. Use hydra/launcher=slurm, or gpu_pool=[0,1]."
            )
        launcher = BasicLauncher()
        launcher.setup(hydra_context=hydra_context, task_function=task_function, config=config)
        return launcher


@contextlib.contextmanager
def borrowed(argv: list[str]) -> Iterator[Withheld]:
    """Hydra reads sys.argv and keeps global state, which may belong to a caller that uses Hydra itself."""
    withheld, read_header = Withheld(), ConfigSource._get_header_dict
    with (
        mock.patch.object(sys, "argv", ["python -m runner", *argv]),
        mock.patch.object(GlobalHydra.instance(), "hydra", None),
        # Raise errors; do not print them and exit.
        mock.patch.object(hydra_utils, "run_and_report", lambda work: work()),
        # After a byte order mark, Hydra misses `# @package` and puts the file's keys in the wrong place.
        mock.patch.object(
            ConfigSource, "_get_header_dict", staticmethod(lambda text: read_header(text.lstrip("\ufeff")))
        ),
        mock.patch.object(core_utils, "_save_config", withheld.save),
        mock.patch.object(Plugins, "instantiate_launcher", staticmethod(withheld.launcher)),
        # It would compose every job a second time, only to check it.
        mock.patch.object(Sweeper, "validate_batch_is_legal", lambda sweeper, batch: None),
    ):
        yield withheld
