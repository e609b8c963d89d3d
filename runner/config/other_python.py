"""`python=`: check that another environment can run a job. Nothing is ever installed into it."""

import json
import os
import shlex
import subprocess
from importlib import metadata
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement

from runner.config.locations import PYTHON_VARIABLE, VERSION_VARIABLE
from runner.errors import InputError, shortened
from runner.spec import extras
from runner.spec.run import RunSpec
from runner.spec.script import ScriptRunSpec

FOR_SCRIPTS = {"torch": "torch>=2.11,<3"}
FOR_MODELS = FOR_SCRIPTS | {
    "cloudpickle": "cloudpickle>=3",
    "filelock": "filelock>=3.13",
    "lmdb": "lmdb>=1.5",
    "numpy": "numpy>=1.26",
    "pynvml": "nvidia-ml-py>=12.535",
    "cv2": "opencv-python-headless>=4.10",
    "PIL": "pillow>=10.3",
    "google.protobuf": "protobuf>=5",
    "psutil": "psutil>=5.9",
    "pyarrow": "pyarrow>=15",
    "pycocotools": "pycocotools>=2.0.8",
    "pydantic": "pydantic>=2.9,<3",
    "safetensors": "safetensors>=0.4",
    "scipy": "scipy>=1.11",
    "simplejpeg": "simplejpeg>=1.8",
    "timm": "timm>=1.0.15,<2",
    "torchvision": "torchvision>=0.26,<1",
    "typing_extensions": "typing-extensions>=4.6",
    "yaml": "pyyaml",
}
"""What a worker imports, by module. The parent's own dependencies, such as MLflow, are not needed."""
PROBE = """
import importlib.util, json, sys
from importlib import metadata
def has(module):
    try:
        return bool(importlib.util.find_spec(module))
    except ImportError:
        return False
names = ((each.metadata["Name"], each.version) for each in reversed(list(metadata.distributions())))
versions = {name.lower().replace("_", "-"): version for name, version in names if name}
modules = [each for each in sys.argv[1:] if has(each)]
print(json.dumps({"python": sys.version_info[:2], "versions": versions, "modules": modules}, sort_keys=True))
"""
PROBE_LIMIT_S = 60
Probes = dict[tuple[Path, tuple[str, ...]], dict[str, Any]]
"""What has been found so far, by the interpreter and the modules that were looked for."""


def variables(spec: RunSpec) -> dict[str, str]:
    """Return what has the job's fork server start in its interpreter. A script's worker stays in Runner's."""
    if not spec.python or isinstance(spec, ScriptRunSpec):
        return {}
    own = next((each.version for each in metadata.distributions(name="runner")), "")
    return {PYTHON_VARIABLE: str(spec.python), VERSION_VARIABLE: own}


def probe(python: Path, modules: tuple[str, ...] = ()) -> dict[str, Any]:
    """Return the interpreter's version, its packages' versions, and which of the modules it has."""
    try:
        done = subprocess.run(
            [python, "-c", PROBE, *modules],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=PROBE_LIMIT_S,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InputError(f"python={python} does not start: {shortened(str(error), 200)}.") from None
    try:
        return dict(json.loads(done.stdout.splitlines()[-1]))
    except (IndexError, ValueError, TypeError):
        said = shortened("".join(done.stderr.splitlines()[-1:]), 200) or "it gave no answer"
        raise InputError(f"python={python} is not a working Python 3 interpreter: {said}.") from None


def check(spec: RunSpec, probes: Probes) -> None:
    """Raise InputError, with the one command that adds whatever the environment lacks."""
    assert spec.python
    is_script = isinstance(spec, ScriptRunSpec)
    needs = FOR_SCRIPTS if is_script else FOR_MODELS | {name: name for name in _extra_modules(spec)}
    key = spec.python, (*needs, "pip")
    found = probes[key] = probes.get(key) or probe(*key)
    oldest, version = (3, 10 if is_script else 11), tuple(found["python"])
    if version < oldest:
        has, needed = (".".join(map(str, each)) for each in (version, oldest))
        raise InputError(f"python={spec.python} is Python {has}, and this needs {needed} or later.")
    if lacking := [text for module, text in needs.items() if not _is_met(module, Requirement(text), found)]:
        names = ", ".join(_described(Requirement(text), found["versions"]) for text in lacking)
        raise InputError(f"python={spec.python} lacks {names}. Run:\n{_command(spec.python, lacking, found)}")


def _extra_modules(spec: RunSpec) -> list[str]:
    modules = [module for extra in extras.needed(spec).values() for module in extras.MODULES[extra]]
    return modules + (["transformers", "accelerate"] if spec.model.kind == "transformers" else [])


def _is_met(module: str, requirement: Requirement, found: dict[str, Any]) -> bool:
    """Another package may give the module, as `opencv-python` does."""
    version = found["versions"].get(requirement.name)
    is_recent = version is None or requirement.specifier.contains(version, prereleases=True)
    return module in found["modules"] and is_recent


def _described(requirement: Requirement, versions: dict[str, str]) -> str:
    has = versions.get(requirement.name)
    return f"{requirement} (it has {has})" if has else requirement.name


def _command(python: Path, lacking: list[str], found: dict[str, Any]) -> str:
    if FOR_SCRIPTS["torch"] not in lacking and "torch" in found["versions"]:
        lacking = [*lacking, f"torch=={found['versions']['torch']}"]  # Or pip may replace what is compared.
    name = os.fspath(python)
    start = (
        [name, "-m", "pip", "install"] if "pip" in found["modules"] else ["uv", "pip", "install", "-p", name]
    )
    return shlex.join([*start, *lacking])
