"""Whatever follows `--` becomes the script's command, word for word."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from runner import cli
from runner.analysis import aggregate
from runner.config import compose
from runner.config.script_command import expanded
from runner.errors import InputError
from runner.masking import masked_override
from runner.result import Section
from runner.workflows.resuming import fingerprint
from tests.scripts.support import write
from tests.support import run_spec


def jobs(*arguments):
    return compose.plan(expanded(arguments)).jobs


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@settings(max_examples=40)
@given(st.lists(st.text("ab -=,:'\"\\${}[]*#é?\n1"), max_size=4))
def test_any_words_reach_the_script_as_they_are(words):
    assert run_spec(*expanded(["--", "python", *words])).benchmark.words == ["python", *words]


def test_a_sweep_fills_in_its_arguments_and_applies_only_the_settings_that_are_given():
    words = ["python", "train.py", "-m", "--help", "--w={workers}", "{amp}", "{epoch}", "it's ${x},\\"]
    found = jobs(
        "-m", "+benchmark.args.workers=0,4", "+benchmark.args.amp=''", "precision=fp32", "--", *words
    )
    assert [job.spec.benchmark.words[2:] for job in found] == [
        ["-m", "--help", f"--w={workers}", "{epoch}", "it's ${x},\\"] for workers in (0, 4)
    ]
    assert found[0].spec.settings == {"precision": "fp32"}
    assert found[0].saved_config["threads"] is None and "model" not in found[0].saved_config


def test_a_script_can_be_an_experiment_and_a_saved_config_runs_again(tmp_path):
    (folder := tmp_path / "conf/experiment").mkdir(parents=True)
    text = "# @package _global_\ndefaults: [override /benchmark: script]\nthreads: 1\n"
    (folder / "mine.yaml").write_text(text + "benchmark: {command: [python, train.py, --epochs, 90]}")
    (job,) = jobs("--config-dir", "conf", "experiment=mine")
    assert job.spec.benchmark.words == ["python", "train.py", "--epochs", "90"]
    (tmp_path / "conf/again.yaml").write_text(yaml.safe_dump(job.saved_config))
    (again,) = jobs("--config-dir", "conf", "--config-name", "again")
    assert again.spec == job.spec and again.spec.settings == {"threads": 1}


@pytest.mark.parametrize("words", [["--hf-token", "s3cr3t-v4lue"], ["--api-key=s3cr3t-v4lue"]])
def test_a_secret_in_the_command_is_not_saved(words):
    (job,) = jobs("--", "python", "train.py", *words)
    assert "s3cr3t" in "".join(job.spec.benchmark.words)
    assert "s3cr3t" not in repr([job.saved_config, job.command, job.overrides, job.saved_files])


def test_a_secret_is_masked_in_a_list_of_quoted_words():
    assert (
        masked_override("benchmark.command=['--token', 's3cr3t-v4lue','x']")
        == "benchmark.command=['--token', ***,'x']"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--"], "Nothing follows"),
        (["benchmark=train", "--", "python"], "Remove one of the two"),
        (["+benchmark.args.worker=2", "--", "python", "{workers}"], r"has no \{worker\}"),
        (["batch_size=64", "--", "python"], "batch_size cannot be applied to a script"),
        (["model=timm", "model.name=resnet18", "--", "python"], "model cannot be applied"),
        (["engine=onnxruntime", "--", "python"], "engine cannot be applied"),
        (["benchmark=script"], r"benchmark\.command is required"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        jobs(*arguments)


def test_tune_refuses_a_limit_that_it_cannot_measure_for_a_script(capsys):
    assert cli.main(["tune", "--max-memory-mb", "100", "--", "python", "train.py"]) == 2
    assert "--max-memory-mb cannot be applied" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["train.py", "src/pack/model.py", "settings.json"])
def test_a_change_in_a_scripts_code_starts_its_sweep_anew(tmp_path, name):
    for each in ("train.py", "src/pack/model.py", "settings.json"):
        write(tmp_path, "", name=each)
    plan = compose.plan(expanded(["-m", "threads=1,2", "--", "python", "train.py", "--config=settings.json"]))
    before = fingerprint.conditions(plan)
    write(tmp_path, "", name="outputs/run/config.yaml")
    assert fingerprint.changed(before, fingerprint.conditions(plan)) == []
    write(tmp_path, "changed", name=name)
    assert fingerprint.changed(before, fingerprint.conditions(plan))


def test_repeats_do_not_mix_the_shares_of_different_lines():
    rows = [{"line": 1, "share": 0.6}, {"line": 2, "share": 0.4}]
    processes = [Section(tables={"hotspots": each}) for each in (rows, [rows[1] | {"share": 0.9}, rows[0]])]
    assert aggregate.merge(processes).tables["hotspots"] == rows
