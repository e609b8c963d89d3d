"""Between what users type and Hydra's grammar, in both directions."""

import re
from dataclasses import dataclass

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from omegaconf import DictConfig
from omegaconf.errors import MissingMandatoryValue

from runner import credentials
from runner.errors import InputError, suggest

_OVERRIDE = re.compile(r"~[\w./@]+$|[+~]*[\w./@]+=")


@dataclass(frozen=True)
class Arguments:
    argv: list[str]
    options: list[str]
    """Those that a command needs to reproduce one job."""
    secrets: dict[str, str]
    """From a masked address to the real one. Hydra saves its arguments, so it sees only the mask."""


def prepare(argv: list[str]) -> Arguments:
    options = [argument for argument in argv if not _OVERRIDE.match(argument)]
    overrides, secrets = [], {}
    for argument in filter(_OVERRIDE.match, argv):
        key, _, value = argument.partition("=")
        if key.lstrip("+") == "tracking.uri" and credentials.masked(value) != value:
            address = value.strip("'\"")
            secrets[credentials.masked(address)] = address
            argument = f"{key}={quoted(credentials.masked(address))}"
        elif not _parses(argument) and not value.startswith(("[", "{", "'", '"', "$", "range(", "choice(")):
            # A path with accents or brackets, which Hydra takes only in quotes.
            argument = f"{key}={','.join(map(quoted, value.split(',')))}"
        overrides.append(argument)
    # argparse wants positional arguments in one stretch.
    return Arguments([*overrides, *options], [o for o in options if o not in ("-m", "--multirun")], secrets)


def quoted(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


def _parses(override: str) -> bool:
    if re.fullmatch(r"[\w+~./]+=[\w.,/-]+", override, re.ASCII):
        return True
    try:
        OverridesParser.create().parse_overrides([override])
    except HydraException:
        return False
    return True


def explain(error: Exception) -> str:
    """One message with the cause and the remedy."""
    text = str(error).strip()
    first = text.partition("\n")[0]
    if isinstance(error, InputError):
        return text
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
        key, parent = unknown[1], getattr(error.__cause__, "parent_node", None)
        if ".args." in key or key.startswith("hydra."):
            return f"{key} is a new key, so it needs a plus: +{key}=..."
        known = _keys(parent) if isinstance(parent, DictConfig) else []
        return f"There is no key {key} in this config.{suggest(key, known)} See the keys with --cfg job."
    if ambiguous := re.match(r"Ambiguous value for argument '(.+)'", text):
        return f"{ambiguous[1]} has several values. Add -m to sweep over them, or quote it: KEY=\"'a,b'\"."
    if isinstance(error, UnicodeError):
        return f"A config file is not UTF-8 ({first}). Save it as UTF-8."
    return " ".join(text.partition("\n\nConfig search path")[0].split())


def _keys(node: DictConfig) -> list[str]:
    keys = []
    for name in node:
        if name != "hydra":
            child = node._get_node(name)
            keys += [node._get_full_key(name), *(_keys(child) if isinstance(child, DictConfig) else [])]
    return keys
