"""List the interface of whichever Runner is imported, as flat names. As a program, print it as JSON."""

import argparse
import contextlib
import dataclasses
import importlib
import inspect
import io
import json
import re
from pathlib import Path
from unittest import mock

from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

import runner
from runner.result import flattened

PACKAGE = Path(runner.__file__).parent
CONF = PACKAGE.parent / "conf"
GROUPS = ("model", "dataset", "benchmark", "shapes", "experiment", "hydra/launcher")
PROMISED_NAMES = (
    *(f"runner.{name}" for name in ("run", "sweep", "ab", "load", "frame", "InputError")),
    *(f"runner.inputs.{name}" for name in ("Preprocess", "Task", "Truth", "Detections")),
    "runner.models.caffe.load",
    "runner.models.network.Network",
)


def choices(group):
    return sorted(file.stem for file in (CONF / group).glob("[!_]*.yaml"))


def config_keys():
    """By choice: the keys that it has, with their defaults."""
    found = {f"{group}={choice}": {} for group in GROUPS for choice in choices(group)}
    with initialize_config_dir(str(CONF), version_base="1.3"):
        top = OmegaConf.to_container(config := compose("config"))
        top["tracking"] = OmegaConf.to_container(config.tracking, resolve=True)
        found["config"] = flattened({key: value for key, value in top.items() if key not in GROUPS})
        for group in GROUPS[:3]:
            for choice in choices(group):
                composed = OmegaConf.to_container(compose("config", [f"{group}={choice}"]))
                found[f"{group}={choice}"] = flattened(composed[group])
    return found


def _ask_for_help(*arguments):
    main = importlib.import_module("runner.cli").main
    with contextlib.redirect_stdout(printed := io.StringIO()), contextlib.suppress(SystemExit):
        main([*arguments, "--help"])
    return printed.getvalue()


def subcommands():
    listed = _ask_for_help().partition("Commands:")[2].partition("\n\n")[0]
    return re.findall(r"^  (\w+) ", listed, re.MULTILINE)


def flags():
    """By subcommand, from the parser that would print its help."""
    found = {}
    for name in subcommands():
        with mock.patch.object(argparse.ArgumentParser, "print_help", autospec=True) as print_help:
            _ask_for_help(name)
        found[name] = sorted(print_help.call_args.args[0]._option_string_actions)
    return found


def _arguments(value):
    """In order. One that has a default ends in `=`."""
    if inspect.isclass(value) and issubclass(value, Exception):
        return []
    if not (inspect.isfunction(value) or (inspect.isclass(value) and value.__module__.startswith("runner"))):
        return []
    parameters = inspect.signature(value).parameters.values()
    return [each.name + "=" * (each.default is not each.empty) for each in parameters]


def resolve(name):
    module, _, attribute = name.rpartition(".")
    return getattr(importlib.import_module(module), attribute)


def python_name(name):
    """A promised object's arguments, and for a class its own methods and properties."""
    value = resolve(name)
    members = vars(value) if inspect.isclass(value) and value.__module__.startswith("runner") else {}
    fields = {each.name for each in dataclasses.fields(value)} if dataclasses.is_dataclass(value) else set()
    methods = {
        member: _arguments(function)
        for member, function in members.items()
        if (inspect.isfunction(function) or isinstance(function, property))
        and member not in fields
        and not member.startswith("_")
    }
    return {"arguments": _arguments(value), "members": methods}


def python_names():
    return {name: python_name(name) for name in PROMISED_NAMES}


def warning_codes():
    """The codes that the source gives: the first argument wherever it makes a warning."""
    source = "".join(file.read_text("utf-8") for file in PACKAGE.rglob("*.py"))
    return sorted(set(re.findall(r'(?:Caution|RunWarning|\bwarn)\(\s*"(\w+)"', source)))


if __name__ == "__main__":
    parts = config_keys, flags, python_names, warning_codes
    print(json.dumps({part.__name__: part() for part in parts}))
