"""Apply the user's own primary config: `config.yaml` under `--config-dir`, or the one `--config-name` names.

Hydra would ignore the first, because Runner's own has the same name, and would take the second for the whole
config. Such a file is applied over the defaults instead, and under an experiment and the command line.
"""

import argparse
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf

from runner.config import files
from runner.config.locations import CONF
from runner.errors import InputError
from runner.result import RunWarning, store, upgrade
from runner.spec import nesting
from runner.spec.run import RunSpec

BUILT_IN = "config"
COMBINED, OWN_SETTINGS = "_combined_config", "_own_settings"
GROUPS = ("model", "dataset", "benchmark")
KEYS = {*RunSpec.model_fields, "experiment", "suite", "hydra"}


@dataclass(frozen=True)
class Primary:
    """What to add to Hydra's arguments and configs so that it applies `file`. By default, nothing."""

    file: Path | None = None
    generated: dict[str, Any] = field(default_factory=dict)
    """Configs by name."""
    warnings: tuple[RunWarning, ...] = ()

    @property
    def options(self) -> list[str]:
        return [f"--config-name={COMBINED}"] if self.file else []


def choose(options: list[str]) -> Primary:
    """Decide what to do with the user's file, given the options on the command line."""
    folder, name = _folder_and_name(options)
    file = folder and files.find(folder, name or BUILT_IN)
    if not file or file.parent.resolve() == CONF.resolve():
        return Primary()
    if not name and file.with_name(store.RESULT).exists():  # A result's record of its config, as in `tune`'s.
        return Primary()
    nesting.check_file(file)
    own: Any = OmegaConf.to_container(OmegaConf.load(file))
    if not isinstance(own, dict) or not isinstance(own.get("defaults") or [], list):
        raise InputError(f"{file} must be a mapping of keys to values, and its `defaults` a list.")
    has_every_key = RunSpec.model_fields.keys() <= upgrade.config(own).keys()
    if file.stem != BUILT_IN and ("defaults" in own or has_every_key):
        return Primary()  # It is a whole primary config, which Hydra finds.
    choices = _take_group_choices(own)
    foreign = sorted({str(key).partition("/")[0] for key in [*own, *choices]} - KEYS)
    if foreign and not name:  # The folder may also serve another program that uses Hydra.
        message = f"{file} was not applied, because Runner has no key {', '.join(foreign[:5])}."
        remedy = "If the file is meant for Runner, correct or remove that key."
        return Primary(warnings=(RunWarning("no_effect", message, remedy),))
    return Primary(file, {COMBINED: _combined(choices), OWN_SETTINGS: own})


def _folder_and_name(options: list[str]) -> tuple[Path | None, str | None]:
    parser = argparse.ArgumentParser(prog="python -m runner", add_help=False)
    parser.add_argument("--config-dir", "-cd", type=Path)
    parser.add_argument("--config-name", "-cn")
    parser.add_argument("--config-path", "-cp")
    parser.add_argument("--cfg", "-c")  # Otherwise `-c` would be read as short for one of the others.
    known, _ = parser.parse_known_args(options)
    return None if known.config_path else known.config_dir, known.config_name


def _take_group_choices(own: dict[str, Any]) -> dict[str, Any]:
    """Remove from the file's keys what chooses a group's file, as `model: timm` does, and return that."""
    choices: dict[str, Any] = {}
    for entry in own.pop("defaults", None) or []:
        if isinstance(entry, dict):
            choices |= {str(group).split()[-1].lstrip("/"): choice for group, choice in entry.items()}
        elif entry not in ("_self_", BUILT_IN):
            own.setdefault("defaults", []).append(entry)
    for group in (*GROUPS, "experiment"):
        if isinstance(own.get(group), str):
            choices[group] = own.pop(group)
        elif isinstance(own.get(group), dict) and "kind" in own[group]:
            choices[group] = None  # The file has all of the group's keys, as a result's `config.yaml` does.
    return choices


def _combined(choices: dict[str, Any]) -> Any:
    """Return Runner's primary config, with these choices, and the user's settings before the experiment."""
    config: Any = OmegaConf.to_container(OmegaConf.load(CONF / f"{BUILT_IN}.yaml"))
    entries = {
        key: value for entry in config["defaults"] if entry != "_self_" for key, value in entry.items()
    }
    entries |= {group if group in entries else f"override {group}": name for group, name in choices.items()}
    defaults: list[Any] = [{key: value} for key, value in entries.items()]
    defaults.insert(list(entries).index("experiment"), OWN_SETTINGS)
    return config | {"defaults": ["_self_", *defaults]}
