"""The commands whose results are kept from each release, and the names that a result holds."""

import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

from runner.result import flattened

HERE = Path(__file__).parent
RELEASES = sorted(file.parent for file in HERE.glob("*/interface.json"))
PLACE = "/samples"
"""Stands for the folder in which the samples were made."""

MODEL_FILE = '''\
"""A user's model, which is faster in channels_last."""

import time

from torch import nn


class Net(nn.Sequential):
    def __init__(self):
        layers = nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(4, 2)
        super().__init__(*layers)

    def forward(self, x):
        time.sleep(0.03 if x.is_contiguous() else 0.005)
        return super().forward(x)
'''
MINE = (
    "model=custom",
    "model.target=mine.Net",
    "model.input_size=[3,16,16]",
    "threads=1",
    "warmup.seconds=0",
)
SHORT = ("batch_size=2", "benchmark.iterations=6", "benchmark.images=12")
LMDB = ("dataset=lmdb", "dataset.path=lmdb")
FIXED = ("batch_size=2", "compile=false", "precision=fp32", "fold_batch_norm=false")

SWEEP = ("gpu=cpu", *MINE, *SHORT, "world_size=1,2", "budget_s=2")
STORED = {
    "run": ("gpu=cpu", *MINE, *LMDB, *SHORT),
    "sweep": ("-m", *SWEEP),
    "ab": (
        "ab",
        "channels_last=false",
        "channels_last=true",
        "gpu=cpu",
        *MINE,
        "benchmark=train",
        "--budget=1",
    ),
    "tune": ("tune", "gpu=cpu", *MINE, *FIXED, "--budget=60"),
    "ranked": ("-m", "gpu=cpu", *MINE, *SHORT, "channels_last=false,true"),
    "memory": ("gpu=cpu", *MINE, "benchmark=memory"),
}
"""Kept whole, with their MLflow store."""

DETECTOR = ("model=vgg16_refinedet", "model.input_size=[3,64,64]", "dataset=voc", "dataset.path=voc")
NAMED = {
    "run": STORED["run"],
    "cut short": ("gpu=cpu", *MINE, "benchmark=test", "budget_s=0.01"),
    "fp16": ("gpu=cpu", *MINE, "benchmark=train", "benchmark.iterations=2", "precision=fp16"),
    "latency": ("gpu=cpu", *MINE, "benchmark=latency", "benchmark.iterations=12", "fold_batch_norm=true"),
    "detector test": ("gpu=cpu", *DETECTOR, "benchmark=test", "batch_size=3", "warmup.iterations=1"),
    "detector latency": ("gpu=cpu", *DETECTOR, "benchmark=latency", "benchmark.iterations=2"),
    "layers": ("gpu=cpu", *MINE, "benchmark=layers", "benchmark.iterations=6"),
    "operators": (
        "gpu=cpu",
        *MINE,
        "benchmark=operators",
        "benchmark.shapes=model",
        "benchmark.iterations=6",
    ),
    "loader": ("gpu=cpu", *MINE, *LMDB, "benchmark=loader", "benchmark.items=8", "benchmark.workers=[1]"),
    "gpu": ("gpu=0", *MINE, "benchmark=test", "budget_s=1.2"),
}
"""Only the names in their results are kept."""

DEPEND_ON_THE_MACHINE = ("environment.variables.", "environment.git", "mlflow.source.git", "runner.warnings")
DEPEND_ON_THE_MACHINE += ("environment.python_path_used",)
NEED_MORE_REQUESTS = tuple(f"metrics.latency/p{rank}_ms_" for rank in (90, 95, 99))
"""The bounds of percentiles. CHANGELOG.md has the upgrade step."""


def lasting(names):
    return sorted(name for name in names if not name.startswith(DEPEND_ON_THE_MACHINE))


def names_in(result):
    """Those of its metrics, table columns, scopes and records. `result` is as in result.json."""
    columns = {f"{table}.{key}" for table, rows in result["tables"].items() for row in rows for key in row}
    parts = {part: result[part] for part in ("metrics", "scopes", "environment", "model")}
    return lasting({*flattened(parts), *(f"tables.{column}" for column in columns)})


def missing_from(result, case):
    """The names that some release gave for this case, and `result` lacks."""
    released = (json.loads((release / "names.json").read_text())[case] for release in RELEASES)
    promised = {name for names in released for name in names if not name.startswith(NEED_MORE_REQUESTS)}
    return lasting(promised - set(names_in(result)))


def restore(release, folder):
    """Put a release's samples in `folder`, as if its user had moved them there."""
    shutil.copytree(release / "samples", folder, dirs_exist_ok=True)


def load_mlflow_store(folder):
    """The samples hold its database as SQL."""
    with contextlib.closing(sqlite3.connect(folder / "outputs/mlflow.db")) as database:
        database.executescript((folder / "outputs/mlflow.sql").read_text())
