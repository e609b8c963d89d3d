"""Run Runner in this process, as its worker would."""

import copy
import functools
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

from runner.benchmarks.harness.context import Context
from runner.config.locations import CONF
from runner.config.parsing import parse_run
from runner.result import Section
from runner.runtime import devices
from runner.spec.dataset import ListSpec
from runner.spec.run import RunSpec
from runner.workers.child import main
from runner.workers.messages import Measure

QUICK = (
    "gpu=cpu",
    "threads=1",
    "batch_size=2",
    "warmup.seconds=0",
    "warmup.iterations=1",
)
BENCHMARKS = {
    "test": ("benchmark.images=2",),
    "train": ("benchmark.iterations=1", "model.optimizer.lr=1e-12"),
    "latency": ("benchmark.iterations=1",),
    "generate": ("benchmark.iterations=1", "benchmark.prompt_tokens=8", "benchmark.new_tokens=3"),
    "memory": (),
}


@functools.cache
def defaults(group: str, benchmark: str) -> dict[str, Any]:
    with initialize_config_dir(str(CONF), version_base="1.3"):
        config = compose(
            "config", [f"model={group}", f"benchmark={benchmark}", *QUICK, *BENCHMARKS[benchmark]]
        )
    found: Any = OmegaConf.to_container(config, resolve=True)
    return found


def spec(folder: Path, group: str, model: dict[str, Any], kind: str, **others: Any) -> RunSpec:
    """`model` has keys under `model`. Each of the `others` that is a dict has keys under its name."""
    config: dict[str, Any] = copy.deepcopy(defaults(group, kind)) | {"engine_cache": str(folder / "engines")}
    for key, value in ({"model": model} | others).items():
        config[key] = config[key] | value if isinstance(value, dict) else value
    return parse_run(config)


def measured(run: RunSpec, folder: Path) -> Section:
    found = Section()
    main.measure(Measure(run, folder), lambda event: found.add(event) if isinstance(event, Section) else None)
    return found


def context(run: RunSpec, folder: Path) -> Context:
    return Context(run, devices.select(run), folder)


def listed(folder: Path) -> ListSpec:
    """Return the dataset of the images that the folder's `list.txt` names."""
    given = {"path": str(folder), "list": str(folder / "list.txt"), "workers": 0}
    with initialize_config_dir(str(CONF), version_base="1.3"):
        keys: Any = OmegaConf.to_container(compose("config", ["dataset=list"]).dataset)
    return ListSpec(**keys | given)
