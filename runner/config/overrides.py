"""Rewrite a command line for Hydra's grammar, and rewrite Hydra's errors for the user."""

import re
from dataclasses import dataclass
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException

from runner import masking
from runner.config import files
from runner.config.locations import CONF
from runner.errors import InputError, suggest
from runner.spec import nesting

_OVERRIDE = re.compile(r"~[\w./@]+$|[+~]*[\w./@]+=")
_GROUPS = ("model", "dataset", "benchmark", "experiment")


@dataclass(frozen=True)
class Arguments:
    """A command line that is ready for Hydra."""

    argv: list[str]
    options: list[str]
    """The options, such as --config-dir, that a command needs in order to run one of the jobs again."""
    secrets: dict[str, str]
    """Maps each masked address in `argv` to the real one. Hydra saves `argv`, so it gets no password."""


def prepare(argv: list[str]) -> Arguments:
    """Mask the tracking password, and quote the values that Hydra could not otherwise parse."""
    options = [argument for argument in argv if not _OVERRIDE.match(argument)]
    overrides, secrets = [], {}
    for argument in filter(_OVERRIDE.match, argv):
        nesting.check_override(argument)
        key, _, value = argument.partition("=")
        address = value.strip("'\"")
        if key.lstrip("+") == "tracking.uri" and (shown := masking.masked_value(address)) != address:
            secrets[shown] = address
            argument = f"{key}={quoted(shown)}"
        elif key.lstrip("+") == "ref" and not value.startswith(("'", '"', "$", "choice(")):
            argument = f"{key}={','.join(map(_as_ref, value.split(',')))}"
        elif not _parses(argument) and not value.startswith(("[", "{", "'", '"', "$", "range(", "choice(")):
            # Hydra accepts a path with accents or brackets only in quotes.
            argument = f"{key}={','.join(map(quoted, value.split(',')))}"
        elif key.lstrip("+") in _GROUPS and value.startswith("[") and _parses(argument):
            _check_list_of_choices(key.lstrip("+"), argument)
        overrides.append(argument)
    # argparse does not accept an option between two positional arguments.
    return Arguments([*overrides, *options], [o for o in options if o not in ("-m", "--multirun")], secrets)


def _as_ref(text: str) -> str:
    """Hydra would read the hash 12e4 and the tag 1.10 as numbers, and cannot read HEAD~1."""
    is_plain = re.fullmatch(r"(?!(?:true|false|inf|nan)$)[a-z][\w./-]*", text, re.ASCII | re.IGNORECASE)
    return text if is_plain else quoted(text)


def _check_list_of_choices(group: str, override: str) -> None:
    """Hydra merges a list of choices into one config, so of two models only the last would run."""
    choices: Any = OverridesParser.create().parse_overrides([override])[0].value()
    if not isinstance(choices, list):  # A sweep over lists.
        return
    if not all(isinstance(choice, str) for choice in choices):
        raise InputError(f"{override}: each choice must be a name. See `python -m runner list`.")
    if group != "experiment" and sum(bool(files.find(CONF / group, choice)) for choice in choices) > 1:
        raise InputError(f"{override} would run only the last. To run each: -m {group}={','.join(choices)}")


def quoted(text: str) -> str:
    """Quote text so that Hydra reads it as one string."""
    return QuotedString(text, Quote.single).with_quotes()


def without_interpolation(text: str) -> str:
    """Escape `${`, so that OmegaConf does not read it as an interpolation."""
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", text)


def _parses(override: str) -> bool:
    if re.fullmatch(r"[\w+~./]+=[\w.,/-]+", override, re.ASCII):
        return True
    try:
        OverridesParser.create().parse_overrides([override])
    except (HydraException, RecursionError):
        return False
    return True


def explain(error: Exception) -> str:
    """Describe an error from composing a config in one line, with its cause and its remedy."""
    text = str(error).strip()
    first = text.partition("\n")[0]
    if isinstance(error, InputError):
        return text
    if isinstance(error, RecursionError) or "RecursionError" in text:
        return "The config's interpolations or defaults refer to each other too deeply, or in a circle."
    if isinstance(error, MissingMandatoryValue):
        return f"{error.full_key} is required. Pass {error.full_key}=..."
    if isinstance(error, MissingConfigException) and "launcher/submitit" in str(error.missing_cfg_file):
        return 'This launcher needs the slurm extra. In Runner\'s folder, run: pip install ".[slurm]"'
    if isinstance(error, MissingConfigException) and error.options:
        group, _, choice = str(error.missing_cfg_file).rpartition("/")
        choices = [option for option in error.options if not option.startswith("_")]
        return (
            f"There is no {group} {choice}.{suggest(choice, choices)} The choices are {', '.join(choices)}."
        )
    if isinstance(error, OverrideParseException):
        return f"Cannot read {error.override}: {first}. Settings are KEY=VALUE, with lists as [1,2]."
    if unknown := re.match(r"Could not override '(.+)'\.\nTo append", text):
        key = unknown[1]
        if ".args." in key or key.startswith("hydra."):
            return f"{key} is a new key, so it needs a plus: +{key}=..."
        known = _keys_near(error.__cause__)
        return f"There is no key {key} in this config.{suggest(key, known)} See the keys with --cfg job."
    if ambiguous := re.match(r"Ambiguous value for argument '(.+)'", text):
        return f"{ambiguous[1]} has several values. Add -m to sweep over them, or quote it: KEY=\"'a,b'\"."
    if isinstance(error, UnicodeError):
        return f"A config file is not UTF-8 ({first}). Save it as UTF-8."
    return " ".join(text.partition("\n\nConfig search path")[0].split())


def _keys_near(error: BaseException | None) -> list[str]:
    """List the dotted keys of the config section in which OmegaConf did not find a key."""
    if not (isinstance(error, OmegaConfBaseException) and isinstance(error.parent_node, DictConfig)):
        return []
    prefix = str(error.full_key).removesuffix(str(error.key))
    return _dotted_keys(OmegaConf.to_container(error.parent_node), prefix)


def _dotted_keys(section: Any, prefix: str) -> list[str]:
    keys = []
    for name, value in section.items():
        if name != "hydra":
            key = f"{prefix}{name}"
            keys += [key, *(_dotted_keys(value, f"{key}.") if isinstance(value, dict) else [])]
    return keys
