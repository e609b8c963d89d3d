"""The source from which Hydra reads config files.

Hydra's own does not find a `.yml` file, and misses `# @package` after a byte order mark, a comment or `---`.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hydra.core.object_type import ObjectType
from hydra.plugins.config_source import ConfigLoadError, ConfigResult, ConfigSource
from omegaconf import OmegaConf

from runner.config import files
from runner.spec import nesting

GLOBAL = "_global_"
"""The package of a file whose keys go at the top of the config."""


class ConfigFileSource(ConfigSource):
    """The config files in one folder, and the `generated` configs, which exist only in memory."""

    def __init__(self, provider: str, path: str, generated: Mapping[str, Any]) -> None:
        super().__init__(provider, path if "://" in path else f"file://{path}")
        self._folder, self._generated = Path(self.path), generated

    @staticmethod
    def scheme() -> str:
        return "file"

    def load_config(self, config_path: str) -> ConfigResult:
        package: str | None = GLOBAL
        if config_path in self._generated:
            config = OmegaConf.create(self._generated[config_path])
        elif file := files.find(self._folder, config_path):
            nesting.check_file(file)
            config = OmegaConf.load(file)
            # An experiment's keys are valid nowhere but at the top.
            default = GLOBAL if config_path.startswith("experiment/") else None
            package = files.package(file.read_text("utf-8-sig")) or default
        else:
            raise ConfigLoadError(f"There is no config {config_path} in {self.path}.")
        return ConfigResult(self.provider, self.full_path(), config, {"package": package})

    def available(self) -> bool:
        return self._folder.is_dir()

    def is_group(self, config_path: str) -> bool:
        return (self._folder / config_path).is_dir()

    def is_config(self, config_path: str) -> bool:
        return config_path in self._generated or files.find(self._folder, config_path) is not None

    def list(self, config_path: str, results_filter: ObjectType | None) -> list[str]:
        folder = self._folder / config_path
        by_type = {
            ObjectType.CONFIG: [file.stem for file in files.in_folder(folder)],
            ObjectType.GROUP: [each.name for each in folder.iterdir() if each.is_dir()],
        }
        return sorted({name for kind in by_type if results_filter in (None, kind) for name in by_type[kind]})
