"""Find the config keys that the user has set, even to their default values."""

from pathlib import Path
from typing import Any

from omegaconf import OmegaConf

from runner.config import files
from runner.result import flattened


def given_keys(
    overrides: list[str], primary: Path | None, experiment: str | None, sources: list[Path]
) -> frozenset[str]:
    """Return the dotted keys in the overrides, the user's primary config and the chosen experiment."""
    keys = {item.partition("=")[0].lstrip("+") for item in overrides}
    keys |= set(flattened(_load(primary))) if primary else set()
    names = [experiment] if experiment else []
    for name in names:  # The list grows by the experiments that each one includes.
        if file := next(filter(None, (files.find(source / "experiment", name) for source in sources)), None):
            content = _load(file)
            included = [each for each in content.pop("defaults", None) or [] if isinstance(each, str)]
            names += {each.removeprefix("/experiment/").partition("@")[0] for each in included} - set(names)
            keys |= set(flattened(content))
    return frozenset(keys)


def _load(file: Path) -> dict[str, Any]:
    content: Any = OmegaConf.to_container(OmegaConf.load(file))
    return content
