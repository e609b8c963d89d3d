"""Wheels for a GPU host without network: `gather` them here, then `run` the steps of `make gpu` there.

It uses only the standard library, since the host has nothing else until the kit is installed.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KIT = ROOT / ".gpu-kit"

ON_THE_HOST = {
    "accelerate",
    "jinja2",
    "matplotlib",
    "numpy",
    "nvidia-ml-py",
    "opencv-python-headless",
    "pandas",
    "pillow",
    "protobuf",
    "pyarrow",
    "rich",
    "scipy",
    "timm",
    "torch",
    "torchvision",
    "transformers",
}
"""What the host must have already. These are large, or tied to its driver."""
FOR_TESTS = {"pytest", "hypothesis"}
SOURCE_ONLY = "antlr4-python3-runtime==4.9.*"
"""Hydra and OmegaConf need this package, which has no wheel on PyPI."""
GLIBC_MINORS = range(17, 29)


def name_of(text: str) -> str:
    """Return the name of the package in a requirement."""
    return re.split(r"[^\w.-]", text)[0].lower().replace("_", "-")


def requirements() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = [each for each in project["dependencies"] if name_of(each) not in ON_THE_HOST]
    wanted += [each for each in project["optional-dependencies"]["dev"] if name_of(each) in FOR_TESTS]
    # mlflow-skinny lacks only the server, and the two libraries that the SQLite store needs.
    skinny = [each.replace("mlflow", "mlflow-skinny") for each in wanted]
    return [*skinny, "sqlalchemy", "alembic"]


def tested_versions() -> str:
    """Return pip constraints that pin the kit to the installed versions, which the tests have run with."""
    installed = {name_of(each.name): each.version for each in metadata.distributions()}
    return "".join(f"{name}=={version}\n" for name, version in installed.items() if name not in ON_THE_HOST)


def pip(*arguments: str | Path) -> None:
    command = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", *map(str, arguments)]
    if subprocess.run(command).returncode:
        sys.exit(f"error: pip {arguments[0]} failed, as it says above.")


def gather(python: str, machine: str) -> int:
    tags = [*(f"manylinux_2_{minor}" for minor in GLIBC_MINORS), "manylinux2014"]
    target = ["--only-binary=:all:", f"--python-version={python}"]
    target += [f"--platform={tag}_{machine}" for tag in tags]
    with tempfile.TemporaryDirectory() as folder:
        pip("wheel", "--no-deps", "--wheel-dir", folder, SOURCE_ONLY)
        (constraints := Path(folder, "constraints.txt")).write_text(tested_versions(), "utf-8")
        pip("download", *target, "-c", constraints, "--find-links", folder, "--dest", folder, *requirements())
        wheels = [w for w in Path(folder).glob("*.whl") if name_of(w.name.split("-")[0]) not in ON_THE_HOST]
        shutil.rmtree(KIT, ignore_errors=True)
        KIT.mkdir()
        for wheel in wheels:
            shutil.copy(wheel, KIT)
    megabytes = sum(wheel.stat().st_size for wheel in KIT.iterdir()) / 1e6
    print(f"{len(wheels)} wheels for Python {python} on {machine}, {megabytes:.0f} MB, are in {KIT.name}/.")
    print("Copy this checkout with that folder to the host, and there run: python3 -m bench.gpu_kit run")
    return 0


def run(arguments: list[str]) -> int:
    """Install into a temporary folder, which leaves the host's Python as it was."""
    if not (wheels := sorted(KIT.glob("*.whl"))):
        sys.exit(f"error: {KIT} has no wheels. Run `make gpu-kit` where there is network, and copy it here.")
    with tempfile.TemporaryDirectory(prefix="runner-kit-") as site:
        pip("install", "--no-index", "--no-deps", "--no-cache-dir", "--target", site, *wheels)
        search_path = os.pathsep.join(filter(None, [site, str(ROOT), os.environ.get("PYTHONPATH")]))
        programs = os.pathsep.join([str(Path(site, "bin")), *os.get_exec_path()])  # py-spy is one.
        command = [sys.executable, "-m", "bench.gpu", *arguments]
        environ = os.environ | {"PYTHONPATH": search_path, "PATH": programs}
        return subprocess.run(command, env=environ).returncode


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.gpu_kit", description=__doc__)
    actions = parser.add_subparsers(dest="action", required=True)
    gathering = actions.add_parser("gather", help=f"download and build the wheels into {KIT.name}/")
    gathering.add_argument("--python", default="3.12", help="the host's version (default: 3.12)")
    gathering.add_argument("--machine", default="x86_64", help="the host's processor (default: x86_64)")
    actions.add_parser("run", add_help=False, help="install them, and run bench.gpu with any arguments")
    options, rest = parser.parse_known_args()
    if options.action == "run":
        return run(rest)
    parser.parse_args()  # Rejects unknown arguments.
    return gather(options.python, options.machine)


if __name__ == "__main__":
    sys.exit(main())
