"""Record a release by running it: python -m tests.released.make_samples COMMIT"""

import contextlib
import json
import os
import platform
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.data.support import tree, voc_tree
from tests.released import cases
from tests.support import ROOT

BY_PRODUCTS = ("*.lock", "__pycache__", "mlflow.db", "lock.mdb", "worker.log", "report.html", ".hydra")
REMADE = ("memory.png", "trade-off.png", "engines")


def python(folder, checkout, *arguments):
    environ = {"PATH": os.environ["PATH"], "PYTHONPATH": f"{checkout}:{ROOT}", "HOME": str(folder.parent)}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, env=environ, check=True, stdout=subprocess.PIPE).stdout


def make_inputs(folder, checkout):
    (folder / "mine.py").write_text(cases.MODEL_FILE)
    tree(folder / "photos", each=6)
    voc_tree(folder / "voc", images=3)
    python(folder, checkout, "-m", "runner", "pack", "photos", "lmdb")
    python(folder, checkout, "-m", "runner", "pack", "photos", "raw_lmdb", "--raw")


def read_names(folder):
    return cases.names_in(json.loads((folder / "result.json").read_text()))


def run_cases(folder, checkout):
    """Return the names in each case's result."""
    names = {}
    for name, arguments in cases.STORED.items():
        place = f"hydra.{'sweep' if '-m' in arguments else 'run'}.dir=outputs/{name}"
        python(folder, checkout, "-m", "runner", *arguments, place)
        names[name] = read_names(folder / "outputs" / name / ("1" if "-m" in arguments else ""))
    aside = folder.with_name("aside")
    for name, arguments in cases.NAMED.items():
        simulator = ["-m", "tests.simulated_gpu"] if "gpu=0" in arguments else []
        places = f"hydra.run.dir={aside}", f"tracking.uri=sqlite:///{aside}.db", f"roofline.cache={aside}"
        python(folder, checkout, *simulator, "-m", "runner", *arguments, *places)
        names[name] = read_names(aside)
    return names


def keep(folder, checkout, destination):
    """Copy the samples, with MLflow's database as SQL, and with no trace of this machine."""
    with contextlib.closing(sqlite3.connect(folder / "outputs/mlflow.db")) as database:
        (folder / "outputs/mlflow.sql").write_text("\n".join(database.iterdump()) + "\n")
    shutil.copytree(folder, destination, ignore=shutil.ignore_patterns(*BY_PRODUCTS, *REMADE))
    host, system = platform.node(), platform.platform()
    changes = {str(folder): cases.PLACE, f'"{host}"': '"example"', f"'{host}'": "'example'"}
    changes |= {f",{host},": ",example,", system: "Linux", str(checkout): f"{cases.PLACE}/checkout"}
    for file in destination.rglob("*"):
        if file.suffix in (".json", ".yaml", ".sql", ".csv"):
            data = file.read_bytes()
            for old, new in changes.items():
                data = data.replace(old.encode(), new.encode())
            file.write_bytes(data)


def main(commit):
    release = cases.HERE / commit
    with tempfile.TemporaryDirectory() as scratch:
        checkout, folder = Path(scratch, "checkout"), Path(scratch, "samples")
        folder.mkdir()
        archive = Path(scratch, "release.tar")
        subprocess.run(["git", "archive", "-o", archive, commit, "runner", "conf"], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, checkout)
        make_inputs(folder, checkout)
        found = {"names": run_cases(folder, checkout)}
        found["interface"] = json.loads(python(folder, checkout, "-m", "tests.released.interface"))
        keep(folder, checkout, release / "samples")
    for name, content in found.items():
        (release / f"{name}.json").write_text(json.dumps(content, indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
