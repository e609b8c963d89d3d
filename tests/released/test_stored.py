"""What a user stored with a release opens, whole."""

import json
import shlex
from dataclasses import asdict, replace

import numpy as np
import pytest
from PIL import Image

from runner import cli
from runner.analysis import ranking
from runner.analysis.compare import explain
from runner.config import compose
from runner.config.parsing import parse_run
from runner.reporting import sweep_table
from runner.result import SCHEMA, accuracy, store
from runner.workflows.sweep import resume
from tests.data.support import dataset, drain, feed, plain
from tests.released import cases
from tests.servers import local_uri, runs_at

KINDS = {
    "run": "standard",
    "sweep/1": "standard",
    "ab": "ab",
    "tune": "tune",
    "tune/1": "trial",
    "tune/ab": "ab",
}


@pytest.fixture(params=cases.RELEASES, ids=lambda release: release.name)
def samples(request, tmp_path, monkeypatch):
    cases.restore(request.param, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def holds(loaded, stored):
    """Whether nothing that was stored is changed or lost."""
    if isinstance(stored, dict):
        return all(key in loaded and holds(loaded[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(loaded) == len(stored) and all(map(holds, loaded, stored))
    return loaded == stored


def opens_whole(path):
    return holds(asdict(store.load(path)), json.loads(path.read_text()))


@pytest.mark.parametrize("schema", range(1, SCHEMA + 1))
def test_the_first_result_of_every_format_opens_whole(schema):
    assert opens_whole(cases.HERE / f"result-{schema}.json")


def test_a_released_config_still_parses_and_differs_in_nothing_from_today_s():
    old = store.load(cases.HERE / "result-1.json")
    today = replace(old, config=parse_run(old.config).model_dump(mode="json"))
    assert today.config.keys() == old.config.keys() and explain.differences(old, today) == []
    assert old.config.keys() > json.loads((cases.HERE / "result-1.json").read_text())["config"].keys()


def test_a_result_gets_its_kind_and_its_overrides(samples):
    loaded = {name: store.load(samples / "outputs" / name / store.RESULT) for name in KINDS}
    assert {name: result.kind for name, result in loaded.items()} == KINDS
    assert loaded["run"].overrides == list(cases.STORED["run"]) and loaded["run"].swept == {}
    assert loaded["sweep/1"].swept == {"world_size": "2"} and loaded["tune/1"].swept == {}
    sides = loaded["ab"].config["ab"]
    assert (sides["a"], sides["b"]) == ("channels_last=false", "channels_last=true")


def test_an_odd_command_gives_its_overrides_or_none_and_never_fails_the_load(samples):
    def changed(**fields):
        file = samples / "outputs/sweep/1" / store.RESULT
        file.write_text(json.dumps(json.loads(file.read_text()) | fields))
        return store.load(file)

    words = ["+dataset.path='my data'", "threads=1", "+hydra.job.env_set.A=1"]
    command = shlex.join(["python", "-m", "runner", "--config-dir", "lr=1", *words, "hydra.run.dir=here"])
    spaced = changed(command=command, name="dataset.path='my data'")
    assert spaced.overrides == words and spaced.swept == {"dataset.path": "'my data'"}
    assert changed(command="python -m runner tune 'A=***").overrides == []


def test_a_warning_gets_its_phase_and_ab_its_caveats(samples):
    def changed(name, **fields):
        file = samples / "outputs" / name / store.RESULT
        file.write_text(json.dumps(json.loads(file.read_text()) | fields))
        return store.load(file)

    messages = ("test: it stopped early.", "No effect here: freeze=true.")
    warned = changed("run", warnings=[{"code": "budget", "message": text, "remedy": ""} for text in messages])
    assert [(each.code, each.phase) for each in warned.warnings] == [("budget", "test"), ("budget", "")]
    assert changed("ab", notes=["Stopped.", "B is also worse."]).caveats == ["B is also worse."]


def test_an_accuracy_gets_the_counts_that_say_how_much_of_the_set_it_covers(tmp_path):
    stored = json.loads((cases.HERE / "result-1.json").read_text())
    stored["metrics"] = {"test/top1": 0.5, "test/images": 2, "test/projected_images": 4}
    (file := tmp_path / store.RESULT).write_text(json.dumps(stored))
    assert str(accuracy.of(store.load(file), "test/top1")) == "0.5000 (only 2 images)"


def test_a_summary_gets_its_ranks_and_says_whether_it_was_contended(tmp_path):
    file = cases.HERE / "ce51dcd/samples/outputs/ranked" / ranking.FILE
    stored, loaded = json.loads(file.read_text())["rankings"], ranking.load(file)
    assert holds(list(map(asdict, loaded)), stored)
    assert [([job.rank for job in each.jobs], each.is_contended) for each in loaded] == [([2, 1], False)] * 2
    note = "Other work took the CPU from some jobs, which that does not cover, so none is named the fastest."
    (file := tmp_path / ranking.FILE).write_text(json.dumps({"rankings": [stored[0] | {"notes": [note]}]}))
    assert ranking.load(file)[0].is_contended


def test_a_ranked_sweep_s_table_has_every_column_that_it_had():
    folder = cases.HERE / "ce51dcd/samples/outputs/ranked"
    rows = sweep_table.rows(list(map(store.load, store.find(folder))), ranking.load(folder / ranking.FILE))
    then = (folder / sweep_table.FILE).read_text().splitlines()[0].split(",")
    assert "train/speed_low" in then and set(then) <= rows[0].keys()


def test_a_stored_config_file_runs_again(samples):
    text = (samples / "outputs/run/config.yaml").read_text().replace(cases.PLACE, str(samples))
    (samples / "again.yaml").write_text(text)
    (job,) = compose.plan(["--config-dir", ".", "--config-name", "again"]).jobs
    assert (job.spec.model.target, job.spec.batch_size, job.spec.engine) == ("mine.Net", 2, "torch")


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
    stored = [json.loads(file.read_text()) for file in store.find(samples / "outputs")]
    as_stored = {each["id"]: each["metrics"] for each in stored}
    runs = [run for run in runs_at(local_uri(samples)) if run.data.tags.get("runner.id") in as_stored]
    assert len(runs) == len(stored)
    for run in runs:
        assert as_stored[run.data.tags["runner.id"]].items() <= run.data.metrics.items()
    (single,) = (run for run in runs if run.info.run_name == "mine.Net standard")
    assert cli.main(["compare", single.info.run_id, "outputs/run"]) == 0
    assert "the same measurement" in capsys.readouterr().out


def test_the_receipts_say_that_everything_is_uploaded(samples, capsys):
    assert cli.main(["sync"]) == 0 and "Nothing to upload" in capsys.readouterr().out


def test_resuming_an_earlier_release_s_sweep_says_why_it_runs_anew_and_keeps_it_whole(samples):
    def files():
        return {file: file.read_bytes() for file in (samples / "outputs/sweep").rglob("*.json")}

    before, said = files(), []
    plan = compose.plan(["-m", *cases.SWEEP, "resume=true", "hydra.sweep.dir=outputs/sweep"])
    with resume.opened(plan, said.append, bool) as (opened, finished):
        assert not finished and opened.sweep.folder == str(samples / "outputs/sweep-2")
    assert said[0].startswith("Since outputs/sweep, ") and files() == before


def test_a_tuned_experiment_gives_the_run_that_won(samples):
    (job,) = compose.plan(["--config-dir", "outputs/tune", "experiment=tuned"]).jobs
    winner = store.load(samples / "outputs/tune/1/result.json")
    assert job.spec.channels_last or job.spec.engine == "onnxruntime"
    assert job.spec.model == parse_run(winner.config).model
    assert explain.differences(winner, replace(winner, config=job.spec.model_dump(mode="json"))) == []


@pytest.mark.parametrize(("name", "tolerance"), [("raw_lmdb", 0), ("lmdb", 5)])
def test_a_packed_database_gives_its_photos_and_labels(samples, name, tolerance):
    """By brightness, since the photos are noise and JPEG blurs their colours."""
    photos = sorted((samples / "photos").glob("*/*.png"))
    expected = np.stack([np.array(Image.open(photo))[2:22].transpose(2, 0, 1) for photo in photos])
    pixels, labels, _ = drain(feed(dataset("lmdb", samples / name), plain(20)))
    assert labels == [0] * 6 + [1] * 6
    assert np.abs(np.moveaxis(pixels.numpy() - expected, 1, 3) @ [0.299, 0.587, 0.114]).mean() <= tolerance
