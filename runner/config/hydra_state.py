"""Have Hydra compose jobs without launching them, printing errors or saving their configs.

docs/private-interfaces.md says why each replaced function has no public alternative.
"""

import contextlib
import inspect
import itertools
import math
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import hydra
from hydra._internal.core_plugins.basic_launcher import BasicLauncher
from hydra._internal.sources_registry import SourcesRegistry
from hydra.core import utils as core_utils
from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.plugins import Plugins
from hydra.plugins.sweeper import Sweeper
from hydra.types import HydraContext, TaskFunction
from omegaconf import DictConfig, OmegaConf

from runner import masking
from runner.config.file_source import ConfigFileSource
from runner.config.plan import Cluster
from runner.errors import InputError
from runner.masking.trees import with_text_changed
from runner.spec import nesting

MAX_JOBS = 20_000
FULL_ERROR = "HYDRA_FULL_ERROR"
"""When this variable is 1, Hydra raises an error instead of printing it and exiting."""


@dataclass
class Capture:
    """Records whether a sweep was asked for, and the launcher that Hydra would have used."""

    cluster: Cluster | None = None
    """Set if the command line chose a submitit launcher."""
    is_sweep: bool = False
    callers_python_path: str = field(default_factory=lambda: os.environ.get("PYTHONPATH", ""))
    """As it was before Hydra applied any job's `env_set`."""
    derive: Callable[[Sequence[str], int], bool] = lambda overrides, number: False
    """Is offered each job of a sweep, and returns whether it has made that job without Hydra."""
    _callers_full_error: str | None = field(default_factory=lambda: os.environ.get(FULL_ERROR))

    def job_environ(self) -> dict[str, str]:
        """Return the current job's environment: the caller's, with `hydra.job.env_set` applied."""
        with variable(FULL_ERROR, HydraConfig.get().job.env_set.get(FULL_ERROR, self._callers_full_error)):
            return dict(os.environ)

    def instantiate_launcher(
        self, hydra_context: HydraContext, task_function: TaskFunction, config: DictConfig
    ) -> BasicLauncher:
        """Record the launcher that was chosen, and return the one that calls the task in this process."""
        target = OmegaConf.select(config, "hydra.launcher._target_", default="")
        if ".hydra_submitit_launcher." in target:
            self.cluster = Cluster(config)
        elif not is_basic_launcher(config.hydra.launcher):
            raise InputError(
                "This launcher would time jobs side by side. Use hydra/launcher=slurm, or gpu_pool=[0,1]."
            )
        _check_job_count(config, hydra_context)
        self.is_sweep = True
        launcher = _ComposingLauncher(self.derive)
        launcher.setup(hydra_context=hydra_context, task_function=task_function, config=config)
        return launcher


def _check_job_count(config: DictConfig, context: HydraContext) -> None:
    """Hydra would list every combination before it offers the first."""
    params: Any = OmegaConf.to_container(OmegaConf.create(config.hydra.sweeper.get("params") or {}))
    given: Any = OmegaConf.to_container(config.hydra.overrides.task)
    lines = [*(f"{key}={value}" for key, value in params.items()), *given]
    for line in lines:
        nesting.check_override(line)
    values = {
        each.get_key_element(): len(list(itertools.islice(each.sweep_string_iterator(), MAX_JOBS + 1)))
        if each.is_discrete_sweep()
        else 1
        for each in OverridesParser.create(context.config_loader).parse_overrides(lines)
    }
    if math.prod(values.values()) > MAX_JOBS:
        raise InputError(f"The sweep is past the limit of {MAX_JOBS:,} jobs. Split it.")


class _ComposingLauncher(BasicLauncher):
    """Has Hydra compose only the jobs that `derive` does not take."""

    def __init__(self, derive: Callable[[Sequence[str], int], bool]) -> None:
        super().__init__()
        self._derive = derive

    def launch(self, job_overrides: Sequence[Sequence[str]], initial_job_idx: int) -> list[Any]:
        for number, overrides in enumerate(job_overrides, initial_job_idx):
            if not self._derive(overrides, number):
                super().launch([overrides], number)
        return []


def is_basic_launcher(settings: Any) -> bool:
    return not settings or settings["_target_"].endswith(".BasicLauncher")


@contextlib.contextmanager
def isolated() -> Iterator[None]:
    """Clear Hydra's global instance, and restore it afterwards for a caller that uses Hydra itself."""
    callers = GlobalHydra.instance().hydra
    GlobalHydra.instance().clear()
    try:
        yield
    finally:
        GlobalHydra.instance().clear()
        if callers is not None:
            GlobalHydra.instance().initialize(callers)


@contextlib.contextmanager
def composing_only(argv: list[str], generated: dict[str, Any]) -> Iterator[Capture]:
    """Make `hydra.main` read `argv`, and do no more than call its task with each job's config.

    `generated` has configs, by name, that Hydra finds as if they were files.
    """
    capture = Capture()

    def source_for(registry: SourcesRegistry, scheme: str) -> Any:
        return (
            partial(ConfigFileSource, generated=generated)
            if scheme == "file"
            else hydras_source(registry, scheme)
        )

    def masked_yaml(config: Any, resolve: bool = False, **options: Any) -> str:
        """Hydra writes `multirun.yaml` and prints `--cfg` through this."""
        data = OmegaConf.to_container(OmegaConf.create(config), resolve=resolve)
        secrets = masking.Secrets(dict(os.environ) if "--resolve" in argv else {})
        return to_yaml(with_text_changed(masking.masked_tree(data), secrets.removed), **options)

    with (
        isolated(),
        variable(FULL_ERROR, "1"),
        _replace_attr(sys, "argv", ["python -m runner", *argv]),
        _replace_attr(SourcesRegistry, "resolve", source_for) as hydras_source,
        _replace_attr(core_utils, "_save_config", lambda config, name, folder: None),
        _replace_attr(OmegaConf, "to_yaml", staticmethod(masked_yaml)) as to_yaml,
        _replace_attr(Plugins, "instantiate_launcher", staticmethod(capture.instantiate_launcher)),
        # Hydra would compose every job a second time, only to check it.
        _replace_attr(Sweeper, "validate_batch_is_legal", lambda sweeper, batch: None),
    ):
        yield capture


def unresolved_tracking_uri(config: DictConfig) -> str | None:
    """Return `tracking.uri` as it was written, or None if the config has no such text."""
    unresolved: Any = OmegaConf.to_container(config)
    uri = unresolved["tracking"].get("uri") if isinstance(unresolved.get("tracking"), dict) else None
    return uri if isinstance(uri, str) else None


@contextlib.contextmanager
def _replace_attr(owner: Any, name: str, replacement: object) -> Iterator[Any]:
    """Replace an attribute until the block ends, and yield the original."""
    if not hasattr(owner, name):
        raise _unsupported_hydra(f"has no {owner.__name__}.{name}")
    original = inspect.getattr_static(owner, name)  # getattr would unwrap a static method.
    setattr(owner, name, replacement)
    try:
        yield original
    finally:
        setattr(owner, name, original)


@contextlib.contextmanager
def variable(name: str, value: str | None) -> Iterator[None]:
    """Set an environment variable until the block ends. None unsets it."""
    before = os.environ.pop(name, None)
    os.environ.update({} if value is None else {name: value})
    try:
        yield
    finally:
        os.environ.pop(name, None)
        os.environ.update({} if before is None else {name: before})


def _unsupported_hydra(difference: str) -> InputError:
    return InputError(
        f"Runner cannot use Hydra {hydra.__version__}, which {difference}. Install hydra-core 1.3.8."
    )
