"""What a user stored with a release opens, whole."""

import json
import shutil
from dataclasses import asdict, replace

import numpy as np
import pytest
from PIL import Image

from runner import cli
from runner.analysis.compare import explain
from runner.config import compose
from runner.result import SCHEMA, store
from runner.spec.run import RunSpec
from runner.spec.validation import parse
from runner.workflows.sweep import fingerprint, resume
from tests.data.support import dataset, drain, feed, plain
from tests.released import cases
from tests.servers import local_uri, runs_at


@pytest.fixture(params=cases.RELEASES, ids=lambda release: release.name)
def samples(request, tmp_path, monkeypatch):
    cases.restore(request.param, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def opens_whole(path):
    result, stored = store.load(path), json.loads(path.read_text())
    stored["warnings"] = [{"phase": ""} | warning for warning in stored["warnings"]]
    return all(asdict(result)[field] == value for field, value in stored.items())


@pytest.mark.parametrize("schema", range(1, SCHEMA + 1))
def test_the_first_result_of_every_format_opens_whole(schema):
    assert opens_whole(cases.HERE / f"result-{schema}.json")


def test_a_released_config_still_parses_and_differs_in_nothing_from_today_s():
    old = store.load(cases.HERE / "result-1.json")
    today = replace(old, config=parse(RunSpec, old.config).model_dump(mode="json"))
    assert today.config.keys() > old.config.keys() and explain.differences(old, today) == []


def test_every_kind_of_result_opens_whole(samples):
    files = store.find(samples / "outputs")
    assert {file.relative_to(samples).parts[1] for file in files} >= {"run", "sweep", "ab", "tune"}
    assert all(map(opens_whole, files))


def test_the_results_can_be_reported_and_compared(samples, capsys):
    assert cli.main(["report"]) == 0
    page = (samples / "outputs/report.html").read_text()
    assert all(store.load(file).name in page for file in store.find(samples / "outputs"))
    assert cli.main(["compare", "outputs/sweep", "outputs/sweep", "--fail-above", "5%"]) == 0
    assert cli.main(["compare", "outputs/run", "outputs/sweep/0", "--fail-above", "5%"]) == 1
    assert "the input differs" in capsys.readouterr().out
    assert cli.main(["compare", "outputs/ab", "outputs/run"]) == 2


@pytest.mark.slow
def test_a_moved_mlflow_store_gives_back_every_run_s_result(samples, capsys):
    cases.load_mlflow_store(samples)
    stored = {result.id: result for result in map(store.load, store.find(samples / "outputs"))}
    runs = [run for run in runs_at(local_uri(samples)) if run.data.tags.get("runner.id") in stored]
    assert len(runs) == len(stored)
    for run in runs:
        assert stored[run.data.tags["runner.id"]].metrics.items() <= run.data.metrics.items()
    (single,) = (run for run in runs if run.info.run_name == "mine.Net standard")
    assert cli.main(["compare", single.info.run_id, "outputs/run"]) == 0
    assert "the same measurement" in capsys.readouterr().out


def test_the_receipts_say_that_everything_is_uploaded(samples, capsys):
    assert cli.main(["sync"]) == 0 and "Nothing to upload" in capsys.readouterr().out


def test_a_sweep_s_ledger_still_knows_its_jobs(samples, monkeypatch):
    """Only newer code, or another machine, keeps a resumed sweep from taking its results."""
    monkeypatch.setattr(fingerprint, "conditions", lambda plan: {})
    shutil.copy(samples / "outputs/sweep/sweep.json", before := samples / "before.json")
    plan = compose.plan(["-m", *cases.SWEEP, "resume=true", "hydra.sweep.dir=outputs/sweep"])
    with resume.opened(plan, print, bool) as (_, finished):
        assert [result.name for result in finished.values()] == ["world_size=1", "world_size=2"]
    assert json.loads((samples / "outputs/sweep/sweep.json").read_text()) == json.loads(before.read_text())


def test_a_tuned_experiment_gives_the_run_that_won(samples):
    (job,) = compose.plan(["--config-dir", "outputs/tune", "experiment=tuned"]).jobs
    winner = store.load(samples / "outputs/tune/1/result.json")
    assert job.spec.channels_last and job.spec.model == parse(RunSpec, winner.config).model
    assert explain.differences(winner, replace(winner, config=job.spec.model_dump(mode="json"))) == []


@pytest.mark.parametrize(("name", "tolerance"), [("raw_lmdb", 0), ("lmdb", 5)])
def test_a_packed_database_gives_its_photos_and_labels(samples, name, tolerance):
    """By brightness, since the photos are noise and JPEG blurs their colours."""
    photos = sorted((samples / "photos").glob("*/*.png"))
    expected = np.stack([np.array(Image.open(photo))[2:22].transpose(2, 0, 1) for photo in photos])
    pixels, labels, _ = drain(feed(dataset("lmdb", samples / name), plain(20)))
    assert labels == [0] * 6 + [1] * 6
    assert np.abs(np.moveaxis(pixels.numpy() - expected, 1, 3) @ [0.299, 0.587, 0.114]).mean() <= tolerance
