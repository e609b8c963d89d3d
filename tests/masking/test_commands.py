"""No command saves, prints or uploads a secret, and what it saves still runs."""

import json
import os
import shutil
import signal
from pathlib import Path

import pytest
import yaml

from runner import cli
from runner.analysis.compare import stored
from runner.config import compose
from runner.errors import InputError
from tests.servers import wait_until
from tests.support import ROOT, command, make_result, results_in, started

pytestmark = pytest.mark.slow
URL = "+model.args.url=https://me:made-up-two@127.0.0.1/w.pt"
MODEL = (
    "model=custom",
    "model.target=tests.masking.toys.net",
    "model.input_size=[8]",
    "threads=1",
    "gpu=cpu",
)
MODEL += ("benchmark=latency", "benchmark.iterations=20", "warmup.seconds=0")
TOKENS = ("+model.args.auth_token=${oc.env:MY_TOKEN}", "+model.args.hub=${oc.env:MY_TOKEN}")
GIVEN = (*MODEL, *TOKENS, URL, "+hydra.job.env_set.PGPASSWORD=made-up-three")


@pytest.fixture(autouse=True)
def _token(tmp_path, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "made-up-one")
    monkeypatch.chdir(tmp_path)


def leaks(folder, *finished):
    files = [file for file in folder.rglob("*") if file.is_file() and b"made-up-" in file.read_bytes()]
    return files + [each.args for each in finished if "made-up-" in each.stdout + each.stderr]


@pytest.mark.parametrize("launcher", ["basic", "submitit_local"])
def test_a_sweep_with_a_job_that_fails(tmp_path, ready_store, launcher):
    sweep = "-m", *GIVEN, "+model.args.fails=false,true", f"hydra/launcher={launcher}"
    done = command(tmp_path, *sweep)
    good, bad = sorted(results_in(tmp_path), key=lambda result: result["name"])
    assert (good["status"], bad["status"]) == ("ok", "failed") and "*** was refused" in bad["error"]
    assert all("MY_TOKEN" in each["command"] and "token=***" not in each["command"] for each in (good, bad))
    logs = [file.read_text() for file in tmp_path.rglob("worker.log")]
    assert logs and all("from a library" in log and "from a child: ***" in log for log in logs)
    assert leaks(tmp_path, done) == []


def test_a_saved_config_keeps_its_reference_and_asks_for_what_was_written_out(tmp_path, ready_store):
    done = command(tmp_path, *GIVEN, "hydra.run.dir=outputs/one")
    assert done.returncode == 0 and leaks(tmp_path, done) == []
    again = ["--config-dir", "outputs/one", "--config-name", "config"]
    with pytest.raises(InputError, match=r"model.args.url has \*\*\* in place of a secret"):
        compose.plan(again)
    (job,) = compose.plan([*again, URL[1:]]).jobs
    assert job.spec.model.args["auth_token"] == job.spec.model.args["hub"] == "made-up-one"


def test_tune_and_its_experiment(tmp_path, ready_store, monkeypatch):
    monkeypatch.setenv("WEIGHTS", URL.partition("=")[2])
    given = [each.replace(URL, "+model.args.url=${oc.env:WEIGHTS}") for each in GIVEN]
    done = command(tmp_path, "tune", *given, "--budget", "1", "hydra.run.dir=outputs/one")
    assert done.returncode == 0 and leaks(tmp_path, done) == []
    monkeypatch.setenv("PGPASSWORD", "made-up-three")
    (job,) = compose.plan(["--config-dir", "outputs/one", "experiment=tuned"]).jobs
    assert "made-up-one" in job.spec.model.args["auth_token"] and "made-up-two" in job.spec.model.args["url"]


def test_ab_with_a_side_that_fails(tmp_path, ready_store):
    done = command(
        tmp_path, "ab", f"{URL} seed=1", f"{URL} +model.args.fails=true", *MODEL, *TOKENS, GIVEN[-1]
    )
    assert "*** was refused" in done.stderr and leaks(tmp_path, done) == []


@pytest.mark.parametrize(
    "more",
    [
        ["--cfg", "all"],
        ["--cfg", "job", "--resolve"],
        ["model.weights=https://me:made-up-two@127.0.0.1/w.pt"],
        ["batch_size=${oc.env:MY_TOKEN}"],
        ["model.args.password=made-up-four"],
        ["+model.args.password=made-up-four,made-up-five"],
        ["-m", "batch_size=0,1"],
        ["-m", "hydra.sweep.subdir=${hydra.job.override_dirname}"],
    ],
    ids=" ".join,
)
def test_what_is_printed_in_place_of_a_run(tmp_path, capsys, more):
    assert cli.main([*GIVEN, *more]) == (0 if "--cfg" in more else 2)
    assert "made-up-" not in "".join([*capsys.readouterr(), *map(str, tmp_path.rglob("*"))])
    assert leaks(tmp_path) == []


def test_a_saved_commands_mask_is_not_run_as_a_value():
    with pytest.raises(InputError, match=r"env_set.MY_KEY has \*\*\* in place of a secret"):
        compose.plan([*MODEL, "+hydra.job.env_set.MY_KEY=***"])


def test_compare_does_not_guess_which_jobs_of_a_sweep_over_a_secret_match():
    planned = compose.plan(["-m", *MODEL, "+model.args.password=made-up-1,made-up-2"]).jobs
    jobs = [
        make_result(name=job.name, metrics={"latency/median_ms": 1.0}, swept=job.swept) for job in planned
    ]
    with pytest.raises(InputError, match="differ in a secret"):
        stored.compare(jobs, jobs[::-1], ("a", "b"))


def test_a_kill_leaves_no_secret_in_the_log(tmp_path, ready_store):
    endless = "benchmark.iterations=1000000000", "budget_s=null", "hydra.run.dir=one"
    log = tmp_path / "one/worker.log"
    with started(tmp_path, *GIVEN, *endless) as (process, _):
        wait_until(lambda: log.exists() and "from a child" in log.read_text())
        os.kill(process.pid, signal.SIGKILL)
        wait_until(lambda: "from a child: ***" in log.read_text())
    assert leaks(tmp_path) == []


def test_jobs_that_differ_in_a_secret_alone_have_their_own_names():
    jobs = compose.plan(["-m", *MODEL, "+model.args.password=made-up-1,made-up-2"]).jobs
    assert len({job.name for job in jobs}) == 2 and "made-up" not in repr(jobs)


def test_sync_and_report_mask_what_an_earlier_release_stored(tmp_path, ready_store, monkeypatch):
    monkeypatch.delenv("MY_TOKEN")
    monkeypatch.setenv("HF_TOKEN", "made-up-five")
    result = json.loads((ROOT / "tests/released/result-1.json").read_bytes())
    args = {"hub": "made-up-one", "url": URL.partition("=")[2], "api_key": "made-up-four"}
    result["config"]["model"]["args"] = args
    result["config"]["tracking"]["uri"] = None
    result["environment"]["env_set"] = {"PGPASSWORD": "made-up-three"}
    result["command"] += (
        rf" '+model.args.hub=$\{{oc.env\:MY_TOKEN\}}' +model.args.api_key=made-up-four {GIVEN[-1]}"
    )
    result |= {
        "status": "failed",
        "error": "made-up-one and made-up-five were refused.",
        "artifacts": ["worker.log"],
    }
    (old := tmp_path / "old").mkdir()
    (old / "result.json").write_text(json.dumps(result))
    (old / "config.yaml").write_text(yaml.safe_dump(result["config"]))
    (old / "worker.log").write_text("made-up-two, made-up-three\n")
    shutil.copytree(old, tmp_path / "as it was")
    finished = [command(tmp_path, name, "old") for name in ("sync", "report")]
    assert [each.returncode for each in finished] == [0, 0] and leaks(tmp_path / "outputs", *finished) == []
    (uploaded,) = Path("outputs").rglob("config.yaml")
    assert yaml.safe_load(uploaded.read_text())["model"]["args"]["hub"] == "${oc.env:MY_TOKEN}"
    assert all(file.read_bytes() == (old / file.name).read_bytes() for file in Path("as it was").iterdir())
