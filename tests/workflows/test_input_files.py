"""`resume` notices any change in the files that a job reads, and no other."""

import os
from pathlib import Path

import pytest

from runner.config import compose
from runner.workflows.resuming import fingerprint
from tests.support import TINY

pytestmark = pytest.mark.slow
FOLDER = "dataset=folder", "dataset.path=data"
DATASETS = {
    "folder": FOLDER,
    "list": ("dataset=list", "dataset.path=data/val", "dataset.list=val.txt"),
    "voc": ("dataset=voc", "dataset.path=data"),
    "coco, in the working directory": ("dataset=coco", "dataset.path=."),
    "custom": ("dataset=custom", "dataset.target=tests.toys.tiny", "+dataset.args.root=data"),
}
IMAGE = Path("data/val/cat/more/1.jpg")
CHANGES = {
    "written over": lambda: IMAGE.write_text("b"),
    "removed": IMAGE.unlink,
    "moved to another class": lambda: IMAGE.rename("data/val/dog/1.jpg"),
    "behind a link": lambda: Path("elsewhere/2.jpg").write_text("bb"),
}


@pytest.fixture(autouse=True)
def _images(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file in (IMAGE, Path("elsewhere/2.jpg"), Path("data/train/cat/3.jpg")):
        file.parent.mkdir(parents=True)
        file.write_text("a")
        os.utime(file, (0, 0))
    Path("data/val/dog").symlink_to(tmp_path / "elsewhere")
    Path("elsewhere/loop").symlink_to(tmp_path / "data/val")
    Path("val.txt").write_text("cat/more/1.jpg 0\ndog/2.jpg 1\n")


def changed_by(change, *overrides):
    plan = compose.plan(["-m", *TINY, "benchmark=test", "seed=1,2", *overrides])
    before = fingerprint.conditions(plan)
    change()
    return fingerprint.changed(before, fingerprint.conditions(plan))


@pytest.mark.parametrize("dataset", DATASETS)
def test_a_changed_image_is_noticed_and_the_sweeps_own_files_are_not(dataset):
    assert not changed_by(Path("outputs/mlflow.db").touch, *DATASETS[dataset])
    assert changed_by(CHANGES["written over"], *DATASETS[dataset])


@pytest.mark.parametrize("change", CHANGES)
def test_each_kind_of_change(change):
    assert changed_by(CHANGES[change], *FOLDER) == [f"the test images in {Path.cwd() / 'data'} (split auto)"]


def test_a_split_counts_only_if_it_is_read_or_numbers_the_classes():
    trained_on = Path("data/train/cat/3.jpg")
    assert not changed_by(lambda: trained_on.write_text("bb"), *FOLDER)
    assert changed_by(lambda: trained_on.write_text("ccc"), *FOLDER, "benchmark=train")
    assert changed_by(Path("data/train/ant").mkdir, *FOLDER)


def test_a_split_or_a_file_that_takes_the_place_of_another_or_of_none():
    assert changed_by(lambda: Path("data/val").rename("data/test"), *FOLDER)
    assert changed_by(Path("arch.txt").touch, "+model.args.file=arch.txt")
    assert changed_by(Path("arch.txt").unlink, "+model.args.file=arch.txt")


def test_a_folder_above_the_working_directory(monkeypatch, tmp_path):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir("work")
    assert changed_by(lambda: (tmp_path / IMAGE).write_text("b"), "+model.args.root=..")
