"""One job's config as Hydra composed it, from which jobs that differ only in plain values are derived.

Hydra takes over 100 ms to compose a job, which would hold up a sweep of 1,000 jobs for minutes.
"""

import copy
import functools
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser

from runner.result import flattened


@dataclass(frozen=True)
class JobConfig:
    """The task's config and Hydra's own, as plain data with their interpolations unresolved."""

    task: dict[str, Any]
    hydra: dict[str, Any]
    folder: Path

    @property
    def overrides(self) -> list[str]:
        return self.hydra["overrides"]["task"]

    def files(self) -> dict[str, Any]:
        """Return the contents of the files that Hydra saves with a job."""
        if (subfolder := self.hydra["output_subdir"]) is None:
            return {}
        contents = {"config": self.task, "hydra": {"hydra": self.hydra}, "overrides": self.overrides}
        return {f"{subfolder}/{name}.yaml": each for name, each in contents.items()}

    @functools.cached_property
    def _plain_keys(self) -> set[str]:
        """The keys whose value can be replaced with no other effect on how the job is composed."""
        hydra, job = self.hydra, self.hydra["job"]
        paths = [hydra["sweep"]["dir"].replace("${now:", ""), hydra["output_subdir"], job["env_set"]]
        is_usual = hydra["sweep"]["subdir"] == "${hydra.job.num}" and not (hydra["callbacks"] or job["chdir"])
        task = json.dumps(self.task, default=str)
        if not is_usual or "${" in json.dumps(paths) or "${hydra" in task or "${now" in task:
            return set()
        named = [_key(item) for item in self.overrides]
        groups = {group.replace("/", ".") for group in hydra["runtime"]["choices"]}
        leaves = flattened(self.task).keys() - groups
        return {
            key
            for key in named
            if key in leaves and named.count(key) == 1 and not key.startswith("tracking.")
        }

    def derived(self, overrides: Sequence[str], number: int) -> "JobConfig | None":
        """Return the config of job `number` of the sweep, or None if Hydra has to compose it."""
        if list(map(_key, overrides)) != list(map(_key, self.overrides)):
            return None
        changed = [new for new, old in zip(overrides, self.overrides, strict=True) if new != old]
        if not self._plain_keys or any(_key(item) not in self._plain_keys or "{" in item for item in changed):
            return None
        task, hydra = copy.deepcopy((self.task, self.hydra))
        for item in changed:
            *parents, leaf = _key(item).split(".")
            functools.reduce(dict.__getitem__, parents, task)[leaf] = _value(item)
        folder = self.folder.with_name(str(number))
        hydra["overrides"]["task"], hydra["runtime"]["output_dir"] = list(overrides), str(folder)
        naming = hydra["job"]["config"]["override_dirname"]
        items = sorted(item for item in overrides if _key(item) not in naming["exclude_keys"])
        name = naming["item_sep"].join(items).replace("=", naming["kv_sep"])
        hydra["job"] |= {"id": str(number), "num": number, "override_dirname": name}
        return replace(self, task=task, hydra=hydra, folder=folder)


def _key(override: str) -> str:
    return override.partition("=")[0].lstrip("+")


@functools.lru_cache(maxsize=4096)
def _value(override: str) -> Any:
    return OverridesParser.create().parse_override(override).value()
