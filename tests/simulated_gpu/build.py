"""Compile the stand-ins for CUDA and NVML, and give the environment in which programs find them."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

from tests.simulated_gpu.settings import VARIABLE

HERE = Path(__file__).resolve().parent
SITE = Path(sysconfig.get_path("purelib"))
HEADERS = (SITE / "nvidia/cu13/include", SITE / "triton/backends/nvidia/include")
"""Both come with PyTorch's CUDA 13 build."""


def missing_requirement():
    if not shutil.which("gcc"):
        return "gcc"
    return None if all(folder.is_dir() for folder in HEADERS) else "the CUDA 13 build of PyTorch"


def build(folder):
    """Compile into `folder`, which also holds the cards' state. Return the environment for a program."""
    library = folder / "libcuda.so.1"
    options = ["-std=gnu11", "-O1", "-Wall", "-shared", "-fPIC", f"-Wl,-soname,{library.name},-Bsymbolic"]
    includes = [f"-isystem{headers}" for headers in HEADERS]
    subprocess.run(["gcc", *options, *includes, *HERE.glob("*.c"), "-o", library], check=True)
    (folder / "libnvidia-ml.so.1").symlink_to(library)  # One library, so that NVML sees CUDA's state.

    def before(name, *paths):
        return {name: os.pathsep.join(filter(None, [*map(str, paths), os.environ.get(name)]))}

    return (
        os.environ
        | {VARIABLE: str(folder)}
        | before("LD_PRELOAD", library)
        | before("LD_LIBRARY_PATH", folder)
        | before("PYTHONPATH", HERE / "startup", HERE.parents[1])
    )
