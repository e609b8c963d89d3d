"""Passwords and tokens reach the server, and no file."""

import shlex
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner import cli, masking
from runner.config import compose
from runner.errors import InputError
from runner.result import Section
from runner.workers.handle import WorkerReport
from runner.workers.messages import Ending
from runner.workflows.assemble import assemble, now

LONG = "hunter2 " * 12 + "end"
"""YAML would fold it over two lines."""


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_experiment(text):
    Path("mine/experiment").mkdir(parents=True)
    Path("mine/experiment/e.yaml").write_text(text)


def saved(plan=None):
    written = [path.read_text() for path in Path("outputs").rglob("*.yaml")]
    return written + [str(data) for job in (plan.jobs if plan else []) for data in job.saved_files.values()]


@pytest.mark.slow
@pytest.mark.parametrize("source", ["argument", "variable", "file"])
@pytest.mark.parametrize("user", ["me:hunter2,x=%21", f"me:1 {LONG}", "hunter2"], ids=range(3))
def test_a_password_reaches_no_file(monkeypatch, source, user):
    uri = f"https://{user}@127.0.0.1:1/path"
    write_experiment(f"tracking:\n  uri: {uri}\n")
    if source == "variable":
        monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    given = {"argument": [f"tracking.uri={uri}"], "variable": [], "file": ["experiment=e"]}[source]
    plan = compose.plan(["-m", "-cd", "mine", "seed=1,2", *given])
    assert plan.jobs[0].tracking_uri == uri and "hunter2" not in repr(plan)
    assert len(saved(plan)) == 7 and "hunter2" not in "".join(saved(plan))


@pytest.mark.slow
@pytest.mark.parametrize("typo", ["model=typo,caffenet", "batch_size=0,1"])
def test_a_sweep_whose_first_job_is_wrong_leaves_no_password(typo):
    variables = "hydra: {job: {env_set: {HF_TOKEN: hunter2, PROXY: 'http://me:hunter2@127.0.0.1:1'}}}"
    write_experiment(f"tracking:\n  uri: https://me:{LONG}@127.0.0.1:1\n{variables}\n")
    with pytest.raises(InputError):
        compose.plan(["-m", "-cd", "mine", "experiment=e", typo])
    (text,) = saved()
    assert "hunter2" not in text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("me:${oc.env:PW}@127.0.0.1", "me:hunter2@127.0.0.1"),
        ("${oc.env:ME}:${oc.env:PW}@127.0.0.1", "me:hunter2@127.0.0.1"),
        ("me:hunter2@${oc.env:HOST}", "me:hunter2@127.0.0.1"),
        ("${oc.env:PW}@127.0.0.1", "hunter2@127.0.0.1"),
    ],
)
def test_a_variable_in_the_address_is_resolved(monkeypatch, written, sent):
    for name, value in {"ME": "me", "PW": "hunter2", "HOST": "127.0.0.1"}.items():
        monkeypatch.setenv(name, value)
    plan = compose.plan(["-m", f"tracking.uri=http://{written}:1"])
    assert plan.jobs[0].tracking_uri == f"http://{sent}:1"
    assert "hunter2" not in repr(plan) + "".join(saved(plan))


@pytest.mark.slow
def test_env_set_is_in_the_command_and_the_result_without_its_secrets():
    given = {"ATEN_CPU_CAPABILITY": "avx2", "TOKENIZERS_PARALLELISM": "no", "HF_TOKEN": "'a hunter2'"}
    plan = compose.plan(["-m", *(f"+hydra.job.env_set.{name}={value}" for name, value in given.items())])
    (job,) = plan.jobs
    result = assemble(job, None, now(), [WorkerReport(0, Section(), Ending("ok"))])
    shown = given | {"HF_TOKEN": "***"}
    assert result.environment["env_set"] == shown and job.environ["HF_TOKEN"] == "a hunter2"
    assert shlex.split(result.command)[3:] == [f"+hydra.job.env_set.{k}={v}" for k, v in shown.items()]
    assert "hunter2" not in "".join(saved(plan))


USERS = st.sampled_from(["me", "", "a@b.c"])


@given(st.text(st.characters(min_codepoint=33, max_codepoint=126), min_size=1), USERS)
def test_any_password_without_a_space_is_masked_in_running_text(password, user):
    text = masking.masked(f"see postgresql://{user}:{password}@host:80/x now")
    assert text == f"see postgresql://{user}:***@host:80/x now"


@given(st.text(min_size=1), USERS)
def test_any_password_at_all_is_masked_in_an_address(password, user):
    shown = masking.masked_value(f"mysql://{user}:{password}@host:80/x")
    assert shown == f"mysql://{user}:***@host:80/x" == masking.masked(shown)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("at http://me:my pass@host/x, or", "at http://me:***@host/x, or"),
        ("at HTTPS://ghp_123@host:1", "at HTTPS://***@host:1"),
        ("http://ghp_123:@host", "http://***:@host"),
        ("http://host/?access_token=a&b=c", "http://host/?access_token=***&b=c"),
        ("ab '+hydra.job.env_set.MY_KEY=a' b", "ab '+hydra.job.env_set.MY_KEY=***' b"),
    ],
)
def test_other_secrets_are_masked(text, shown):
    assert masking.masked(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "http://host:5000/#/a",
        "sqlite:////a:b@c/x.db",
        "http://host:1 by me@example.com",
        "http://host/@me",
        "postgresql://me@host/db",
        "http://${oc.env:HOST}:5000",
    ],
)
def test_an_address_without_a_password_is_left_alone(text):
    assert masking.masked(text) == text


@pytest.mark.parametrize("name", ["ab", "tune"])
def test_a_quoted_secret_is_masked_in_the_command_that_ab_and_tune_save(monkeypatch, name):
    def execute(*arguments, **_):
        raise SystemExit(arguments[4])

    monkeypatch.setattr(f"runner.workflows.{name}.run.execute", execute)
    with pytest.raises(SystemExit) as stopped:
        cli.main([name, "+hydra.job.env_set.HF_TOKEN='hunter2'", "gpu=cpu"])
    assert shlex.split(stopped.value.code)[3:] == [name, "+hydra.job.env_set.HF_TOKEN=***", "gpu=cpu"]
