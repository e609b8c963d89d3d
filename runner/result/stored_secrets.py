"""Mask the secrets that an earlier release stored, as a result is loaded or uploaded. Its files stay."""

import contextlib
import itertools
import json
import re
import shlex
from typing import Any

import yaml

from runner.masking import Secrets, masked_override, masked_tree, trees
from runner.masking.names import secret_variables

Data = dict[str, Any]
_PROSE = ("error", "notes", "caveats", "warnings", "scopes", "timing_notes", "standings", "first_pass")


class StoredSecrets:
    """The secrets in the contents of one `result.json`. A damaged one may raise any error of a wrong type."""

    def __init__(self, data: Data) -> None:
        self._references = trees.references(data["config"], _written(data))
        referred = {"password": [trees.value_at(data["config"], place) for place in self._references]}
        self.known = Secrets(data["config"], data.get("environment"), referred, secret_variables())

    def masked_result(self, data: Data) -> Data:
        found = {key: trees.with_text_changed(data[key], self.known.masked) for key in _PROSE if key in data}
        found |= {
            key: masked_tree(data[key])
            for key in ("environment", "model", "overrides", "swept")
            if key in data
        }
        found |= {"config": self._masked_config(data["config"]), "name": masked_override(data["name"])}
        found["command"] = _masked_command(data["command"])
        if "differences" in data["tables"]:
            differences = trees.with_text_changed(data["tables"]["differences"], self.known.masked)
            found["tables"] = data["tables"] | {"differences": differences}
        return data | found

    def masked_file(self, name: str, content: bytes) -> bytes:
        """Mask one of the result's text files. One with no secret comes back byte for byte."""
        with contextlib.suppress(ValueError, TypeError, KeyError, yaml.YAMLError):
            if name == "result.json":
                masked = self.masked_result(data := json.loads(content))
                return content if masked == data else f"{json.dumps(masked, indent=1)}\n".encode()
            if name.endswith(".yaml"):
                masked = self._masked_config(data := yaml.safe_load(content))
                comments = itertools.takewhile(lambda line: line.startswith(b"#"), content.splitlines(True))
                text = yaml.safe_dump(masked, sort_keys=False, allow_unicode=True)
                return content if masked == data else b"".join(comments) + text.encode()
        return b"".join(map(self.known.masked_bytes, content.splitlines(True)))

    def _masked_config(self, config: Data) -> Data:
        masked = masked_tree(trees.with_values(config, self._references))
        if "ab" in masked:  # It has each side's overrides.
            masked["ab"] = trees.with_text_changed(masked["ab"], masked_override)
        return masked


def _written(data: Data) -> Data:
    """Return the interpolations that the command gave, each at its place in the config."""
    written: Data = {}
    command = data["command"].replace("\\", "")  # A sweep escapes its jobs' overrides.
    for key, text in re.findall(r"((?:model|dataset)\.[\w.]+)=([^\s'\"]*\$\{[^\s'\"]*)", command):
        *parents, leaf = key.split(".")
        node = written
        for parent in parents:
            node = node.setdefault(parent, {})
        node[leaf] = text
    return {"a": written, "b": written} if "ab" in data["config"] else written


def _masked_command(command: str) -> str:
    try:
        words = shlex.split(command)
    except ValueError:  # An earlier release's masking could leave a quote open.
        return masked_override(command)
    masked = list(map(masked_override, words))
    return command if masked == words else shlex.join(masked)
