"""What Caffe and OpenCV computed for our cases. After changing a case, compute them again:

python -m tests.models.oracle_store PREFIX

PREFIX is a conda environment with Caffe 1.0, pycaffe and OpenCV 4.
"""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.models.builders import inputs, write
from tests.models.oracle_cases import CAFFE, OPENCV

STORE = Path(__file__).with_name("oracle_outputs.npz")
WEIGHTS = "net.caffemodel"


def prototxt(case):
    shapes = {blob: value.shape for blob, value in case.given.items()}
    return "force_backward: true\n" * case.backward + inputs(**shapes) + case.layers


def key(case):
    """From all that the oracle is given, so that a changed case finds no stale outputs."""
    given = b"".join(value.tobytes() for value in case.given.values())
    return hashlib.sha256((case.engine + prototxt(case)).encode() + given).hexdigest()[:16]


def stored(case, arrays):
    """The case's entries of the opened store. Its weights, if it has any, are a file's bytes."""
    prefix = f"{key(case)}/"
    return {name.removeprefix(prefix): arrays[name] for name in arrays.files if name.startswith(prefix)}


def compute(prefix):
    with tempfile.TemporaryDirectory() as root:
        for case in CAFFE + OPENCV:
            (folder := Path(root, key(case))).mkdir(exist_ok=True)
            write(folder, prototxt(case))
            (folder / "engine").write_text(case.engine)
            np.savez(folder / "given.npz", **case.given)
        script = Path(__file__).with_name("oracle_script.py")
        subprocess.run([Path(prefix, "bin/python"), script, root], env={"GLOG_minloglevel": "2"}, check=True)
        arrays = {}
        for folder in sorted(Path(root).iterdir()):
            found = dict(np.load(folder / "expected.npz"))
            if (folder / WEIGHTS).exists():
                found[WEIGHTS] = np.fromfile(folder / WEIGHTS, np.uint8)
            arrays |= {f"{folder.name}/{name}": value for name, value in found.items()}
    np.savez_compressed(STORE, **arrays)


if __name__ == "__main__":
    compute(*sys.argv[1:])
