import os
import re
import resource

import numpy as np
import pytest
import torch
from PIL import Image

from runner import models
from runner.benchmarks import loader
from runner.benchmarks.harness.context import Context
from runner.config.parsing import parse_run
from runner.data.sources import page_cache
from runner.data.sources.datum import raw_datum
from runner.models.network import Network
from runner.runtime.devices import CpuDevice, CudaDevice
from tests.data.support import CLASSIFIER, database, encoded, noise, plain, tree, write
from tests.support import config


@pytest.fixture
def run(tmp_path, monkeypatch):
    preprocess = plain(14, 16, bgr=True, mean=(1.0, 50.0, 99.0), std=(2.0, 3.0, 4.0))
    network = Network("tiny", torch.nn.Identity(), preprocess, CLASSIFIER, None, "none", False)
    monkeypatch.setattr(models, "build", lambda spec, options: network)

    def run(*overrides, device="cpu"):
        usual = ["benchmark=loader", "batch_size=2", "benchmark.items=9", "benchmark.workers=[1,2]"]
        spec = parse_run(config(*usual, *overrides))
        (section,) = loader.run(
            Context(spec, {"cpu": CpuDevice, "cuda:0": CudaDevice}[device](torch.device(device)), tmp_path)
        )
        return section

    return run


def evictable(path):
    """The path, if its filesystem has a page cache apart from its storage."""
    with write(path / "probe", b"x" * 100_000).open("rb") as probe:
        os.fsync(probe)
        os.posix_fadvise(probe.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        blocks = resource.getrusage(resource.RUSAGE_THREAD).ru_inblock
        probe.read()
    if resource.getrusage(resource.RUSAGE_THREAD).ru_inblock == blocks:
        pytest.skip("this filesystem cannot evict pages")
    return path


@pytest.mark.parametrize("kind", ["fast", "torch"])
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda:0", marks=pytest.mark.gpu)])
@pytest.mark.slow
def test_every_table_covers_both_splits(run, tmp_path, kind, device):
    tree(tmp_path / "in/train", each=4)
    tree(tmp_path / "in/val", each=2)
    keys = "dataset=folder", f"dataset.path={tmp_path}/in", f"dataset.loader={kind}", "dataset.workers=1"
    section = run(*keys, device=device)
    metrics, tables = section.metrics, section.tables
    assert (metrics["loader/records"], metrics["loader/val/records"], metrics["loader/images"]) == (8, 4, 10)
    assert metrics["loader/images_per_s"] == section.samples["loader"].rate
    assert "3x224x224" in section.scopes["loader"] and "split train" in section.scopes["loader"]
    assert all(re.fullmatch(r"[a-z0-9_/.]+", name) for name in metrics)
    assert list(tables) == ["loader_splits", "loader_stages", "loader_workers", "loader_access"]
    for rows in tables.values():
        assert {row["split"] for row in rows} == {"train", "val"} and max(map(len, rows)) <= 8
    stages = {row["stage"]: row["share"] for row in tables["loader_stages"] if row["split"] == "val"}
    assert {"read", "decode", "augment", "collate", "copy"} <= set(stages)
    assert (stages["copy"] is None) == (device == "cpu")
    assert sum(filter(None, stages.values())) == pytest.approx(1)
    size = (tmp_path / "in/val/a/0.png").stat().st_size
    assert len({row["access"] for row in tables["loader_access"]}) == 4
    for row in tables["loader_access"]:
        assert 1e6 * row["mb_per_s"] / row["images_per_s"] == pytest.approx(size, rel=0.01)
        if "async" in row["access"]:
            assert 0 < row["submit_ms"] < row["complete_ms"] == pytest.approx(9 * row["sample_ms"])


def test_synthetic_data_is_said_to_read_nothing(run):
    section = run("benchmark.input_size=[1,8,8]", "benchmark.visualize=true")
    assert section.metrics["loader/records"] == 0 and list(section.tables) == ["loader_splits"]
    assert [warning.code for warning in section.warnings] == ["synthetic"]
    assert "1x8x8" in section.scopes["loader"] and len(section.artifacts) == 2


def test_the_budget_cuts_passes_short_and_says_so(run, tmp_path):
    keys = "budget_s=1e-9", "benchmark.items=1000000000", "benchmark.input_size=model"
    section = run("dataset=folder", f"dataset.path={tree(tmp_path / 'in')}", *keys)
    assert section.metrics["loader/images"] == 2 and "3x14x14" in section.scopes["loader"]
    assert any("budget_s ended some passes" in note for note in section.notes)


def test_the_contact_sheet_shows_true_colours(run, tmp_path):
    write(tmp_path / "in/x.png", encoded(Image.new("RGB", (30, 30), (200, 100, 50))))
    section = run("dataset=folder", f"dataset.path={tmp_path}/in", "benchmark.visualize=true")
    assert section.artifacts == ["batch_train.png", "batch_val.png"]
    shown = np.asarray(Image.open(tmp_path / "batch_val.png"))
    assert (shown == (200, 100, 50)).all(axis=2).sum() == 2 * 224 * 224


def test_a_cold_read_evicts_that_database_alone(run, tmp_path):
    path = database(evictable(tmp_path) / "db", [raw_datum(noise(0, 99, 99).transpose(2, 0, 1), 0)] * 20)
    bystander = write(tmp_path / "db/other", b"x" * 100_000)
    page_cache.evict([path / "data.mdb"])
    section = run("dataset=lmdb", f"dataset.path={path}", "benchmark.cold=true")
    assert [row["cache_at_start"] for row in section.tables["loader_splits"]] == ["cold", "cold"]
    assert [row["cache"] for row in section.tables["loader_access"]] == ["warm", "cold"] * 8
    assert section.metrics["loader/cold_images_per_s"] > 0 and page_cache.cached_share([bystander]) == 1


def test_a_failed_eviction_gives_no_cold_figure(run, tmp_path, monkeypatch):
    monkeypatch.setattr(page_cache, "evict", lambda files: None)
    section = run("dataset=folder", f"dataset.path={tree(tmp_path / 'in')}", "benchmark.cold=true")
    assert "not_cold" in [warning.code for warning in section.warnings]
    assert not [name for name in section.metrics if "cold" in name]


def test_another_user_s_file_is_probed_since_mincore_would_lie(tmp_path, monkeypatch):
    file = write(evictable(tmp_path) / "data", b"x" * 2**22)
    monkeypatch.setattr(os, "geteuid", lambda: file.stat().st_uid + 1)
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    with file.open("rb") as probe:
        try:
            os.preadv(probe.fileno(), [bytearray(1)], 0, os.RWF_NOWAIT)
        except OSError:
            pytest.skip("this filesystem has no reads that decline to wait")
    warm = page_cache.cached_share([file])
    page_cache.evict([file])
    assert (warm, page_cache.cached_share([file])) == (1, 0)
