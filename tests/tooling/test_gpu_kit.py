"""The kit for a GPU host without network, and what the project's own wheel holds."""

import ast
import os
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata

import pytest

from bench import gpu_kit
from tests.support import ROOT, child_environ

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def wheel(folder, name, source=""):
    with zipfile.ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as archive:
        archive.writestr(f"{name}.py", source)
        archive.writestr(f"{name}-1.dist-info/entry_points.txt", f"[console_scripts]\n{name} = {name}:main\n")
        archive.writestr(f"{name}-1.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
        archive.writestr(f"{name}-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{name}-1.dist-info/RECORD", "")


@pytest.fixture
def kit(tmp_path, monkeypatch):
    monkeypatch.setattr(gpu_kit, "KIT", tmp_path / "kit")
    gpu_kit.KIT.mkdir()
    return gpu_kit.KIT


def test_every_dependency_is_in_the_kit_or_on_the_host():
    asked = {gpu_kit.name_of(each).removesuffix("-skinny") for each in gpu_kit.requirements()}
    needed = set(map(gpu_kit.name_of, PROJECT["project"]["dependencies"])) | {"pytest", "hypothesis"}
    assert needed - asked <= gpu_kit.ON_THE_HOST and not asked & gpu_kit.ON_THE_HOST
    pinned = gpu_kit.tested_versions().split()
    assert f"pytest=={pytest.__version__}" in pinned and not any(pin.startswith("torch==") for pin in pinned)


@pytest.mark.slow
def test_a_gpu_host_can_import_every_test_file():
    """pytest runs nothing once it has failed to collect a file."""
    there = gpu_kit.ON_THE_HOST | set(map(gpu_kit.name_of, gpu_kit.requirements()))
    there |= {"pyyaml", "huggingface-hub"}  # These come with Hydra and timm.
    imported = set()
    for file in (ROOT / "tests").rglob("test_*.py"):
        for node in ast.parse(file.read_text()).body:
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.split(".")[0])
    packages = metadata.packages_distributions()
    libraries = imported & packages.keys() - {"runner", "tests", "bench"}
    assert "torch" in libraries
    assert [name for name in libraries if there.isdisjoint(map(gpu_kit.name_of, packages[name]))] == []


def test_gathering_replaces_the_kit_and_leaves_out_what_the_host_has(kit, monkeypatch):
    def pip(action, *arguments):
        place = arguments[arguments.index("--wheel-dir" if action == "wheel" else "--dest") + 1]
        for name in ["antlr4_python3_runtime"] if action == "wheel" else ["lmdb", "numpy", "nvidia_ml_py"]:
            wheel(kit.parent / place, name)

    wheel(kit, "stale")
    monkeypatch.setattr(gpu_kit, "pip", pip)
    gpu_kit.gather("3.12", "x86_64")
    assert sorted(file.name.split("-")[0] for file in kit.iterdir()) == ["antlr4_python3_runtime", "lmdb"]


@pytest.mark.slow
def test_the_steps_run_with_the_kit_before_what_was_on_the_path(kit, tmp_path, monkeypatch, capfd):
    wheel(kit, "carried", "WHERE = 'kit'")
    (tmp_path / "bench").mkdir()
    (tmp_path / "bench/gpu.py").write_text("import sys, carried, own; print(carried.WHERE, sys.argv[1:])")
    (tmp_path / "bench/__init__.py").touch()
    (mine := tmp_path / "mine").mkdir()
    for name in ("own.py", "carried.py"):
        (mine / name).write_text("WHERE = 'host'")
    monkeypatch.setenv("PYTHONPATH", str(mine))
    monkeypatch.chdir(tmp_path)
    assert gpu_kit.run(["--only=main"]) == 0
    assert "kit ['--only=main']" in capfd.readouterr().out


def test_the_steps_find_the_kit_s_programs(kit, tmp_path, monkeypatch, capfd):
    wheel(kit, "profiler", "def main(): print('the profiler ran')")
    (tmp_path / "bench").mkdir()
    (tmp_path / "bench/gpu.py").write_text("import subprocess; subprocess.run(['profiler'])")
    (tmp_path / "bench/__init__.py").touch()
    monkeypatch.chdir(tmp_path)
    assert gpu_kit.run([]) == 0 and "the profiler ran" in capfd.readouterr().out


def test_an_empty_kit_is_refused(kit):
    with pytest.raises(SystemExit, match="make gpu-kit"):
        gpu_kit.run([])


def test_the_kit_s_command_needs_only_the_standard_library():
    bare = [sys.executable, "-S", "-m", "bench.gpu_kit", "--help"]
    assert subprocess.run(bare, cwd=ROOT, env={}, capture_output=True).returncode == 0


def test_a_test_s_child_keeps_the_kit_on_its_path(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", "/kit")
    assert child_environ()["PYTHONPATH"].split(os.pathsep) == [str(ROOT), "/kit"]


def test_the_simulated_card_is_not_in_the_wheel():
    from hatchling.builders.wheel import WheelBuilder  # A GPU host collects this file without having it.

    shipped = [file.distribution_path for file in WheelBuilder(str(ROOT)).recurse_included_files()]
    assert {path.split("/")[0] for path in shipped} == {"runner"}
    assert [path for path in shipped if "simulated" in path or path.endswith((".c", ".h"))] == []
