import os
import subprocess
import sys
import tomllib

import pytest
from hydra import initialize_config_dir
from hydra.core.global_hydra import GlobalHydra

from runner import cli
from runner.config import compose
from runner.config.tracking import default_experiment
from runner.spec import validation
from runner.workflows.tune import experiment
from tests.support import ROOT, child_environ


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("model=vgg16_sdd", "Did you mean vgg16_ssd"),
        ("batchsize=8", "Did you mean batch_size"),
        ("benchmark.iteration=8", "Did you mean benchmark.iterations"),
        ("cudn.enabled=false", "Did you mean cudnn.enabled"),
        ("model.protocol.batchsize=8", "Did you mean model.protocol.batch_size"),
        ("+model.typo=1", "model.typo: there is no such key"),
        ("batch_size=0", "batch_size=0: it should be greater than 0 or 'auto'"),
        ("batch_size=true", "batch_size=True"),
        ("budget_s=nan", "budget_s=nan"),
        ("precision=fp8", "'fp32', 'tf32', 'fp16' or 'bf16'"),
        ("gpu=-1", "gpu=-1"),
        ("gpu=0", "gpu=cpu"),
        ("gpu=[0,1]", "gpu=cpu"),
        ("gpu=[0,0]", "each GPU once"),
        ("gpu=[0,1] world_size=4", "Name one for each"),
        ("world_size=2 benchmark=layers", "measures one device"),
        ("world_size=4 batch_size=2", "global batch"),
        ("-m seed=1 resume=true,false", "whole sweep"),
        ("-m gpu=cpu seed=1,2 compile=reduce-overhead cuda_graphs=true", "graphs of its own"),
        ("hydra/launcher=slurm", "Add -m"),
        ("-m hydra/launcher=slurm", "cannot share a SQLite file"),
        ("-m hydra/launcher=submitit_local gpu=0", "gpus_per_node"),
        ("tune benchmark=layers", "train, test, latency, serve, generate or script"),
        ("tune -o tuned.yaml", "experiment/NAME.yaml"),
        ("model.weights=none.pt", "there is no file"),
        ("model.input_size=[3,224]", "model.input_size"),
        ("model=custom", "model.target is required"),
        ("dataset=folder dataset.path=nowhere", "does not exist"),
        ("batch_size=8,16", "Add -m"),
        ("-m batch_size=8,-1", "batch_size=-1"),
        ("compile=reduce-overhead cuda_graphs=true", "graphs of its own"),
        ("tracking.uri=./mlruns", "sqlite:///FILE"),
        ("benchmark=operators benchmark.shapes=yolov2_batchnrm", "Did you mean yolov2_batchnorm"),
        ("model=[caffenet,yolov2]", "-m model=caffenet,yolov2"),
        ("benchmark=[latency,layers]", "only the last"),
        ("experiment=[1]", "must be a name"),
        ("batch_size=[", "Cannot read"),
        ("-m seed=range(3,1)", "has no jobs"),
        ("-m model=glob(nothing*)", "has no jobs"),
        ("tracking=null", "cannot be turned off"),
        ("-m ~tracking", "tracking is missing"),
        ("hydra.launcher=null seed=-1", "seed=-1"),
        ("~cudnn ~warmup", "cudnn, warmup are missing"),
        ("seed='7'", "seed='7', which is text"),
        ("lst", "Did you mean list"),
        ("--config-dir nowhere", "not found"),
        ("-m seed=1,2 hydra.sweep.subdir=same", "share a folder"),
    ],
)
@pytest.mark.slow
def test_bad_input_is_one_message_and_status_2(arguments, message, capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(validation, "has_cuda_driver", lambda: False)
    assert cli.main(arguments.split()) == 2
    printed = capsys.readouterr()
    assert message in printed.err and printed.err.count("\n") == 1 and not printed.out
    assert not list(tmp_path.rglob("result.json")) and not list(tmp_path.rglob("*.db"))


@pytest.mark.parametrize("arguments", [["batch_size=0"], ["--help"], ["list"], ["pack", "--help"]])
@pytest.mark.slow
def test_errors_and_help_need_no_heavy_import(arguments):
    program = (
        "import atexit, sys, runner.cli\n"
        "atexit.register(lambda: print(sorted({'torch', 'mlflow', 'numpy'} & set(sys.modules))))\n"
        f"runner.cli.main({arguments})"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], env=child_environ(), capture_output=True, text=True
    )
    assert done.stdout.splitlines()[-1] == "[]"


def test_a_sweep_names_its_jobs_by_what_varies():
    plan = compose.plan(["benchmark=train", "-m", "batch_size=8,16", "channels_last=false,true"])
    assert [job.name for job in plan.jobs][1:3] == [
        "batch_size=8 channels_last=true",
        "batch_size=16 channels_last=false",
    ]
    assert plan.sweep.name == "caffenet train sweep over batch_size, channels_last"
    assert plan.jobs[0].command == "python -m runner benchmark=train batch_size=8 channels_last=false"


def test_the_caffe_reference_is_the_whole_protocol_with_cudnn_on_and_off():
    specs = [job.spec for job in compose.plan(["experiment=caffe_reference"]).jobs]
    assert [spec.cudnn.enabled for spec in specs] == [True, False]
    spec = specs[0]
    assert (spec.budget_s, spec.batch_size, spec.benchmark.iterations) == (None, "reference", 20)
    assert (spec.model.protocol.batch_size, spec.model.protocol.test_images) == (256, 50_000)


def test_ssd_carries_its_own_protocol():
    protocol = compose.plan(["model=vgg16_ssd"]).jobs[0].spec.model.protocol
    assert (protocol.batch_size, protocol.test_images) == (32, 4952)


@pytest.mark.parametrize("name", ["mes photos (été)", "2012", "a=b"])
@pytest.mark.slow
def test_paths_need_no_quoting_for_hydra(tmp_path, name):
    (tmp_path / name).mkdir()
    assert (
        compose.plan(["dataset=folder", f"dataset.path={name}"]).jobs[0].spec.dataset.path == tmp_path / name
    )


def test_a_library_model_is_one_file_even_saved_on_windows(tmp_path, capsys):
    (tmp_path / "mine/model").mkdir(parents=True)
    text = "# My network.\n\ndefaults: [torchvision, _self_]\nname: resnet18\nprotocol: {batch_size: 64}\n"
    (tmp_path / "mine/model/small.yaml").write_text(text, "utf-8-sig", newline="\r\n")
    model = compose.plan(["--config-dir", "mine", "model=small"]).jobs[0].spec.model
    assert (model.name, model.protocol.test_batch_size) == ("resnet18", 64)
    assert cli.main(["list", "model", "--config-dir", "mine"]) == 0
    assert "small                 My network." in capsys.readouterr().out


def test_an_experiment_saved_on_windows_still_applies(tmp_path):
    (tmp_path / "mine/experiment").mkdir(parents=True)
    (tmp_path / "mine/experiment/e.yaml").write_text(
        "# @package _global_\nseed: 7\n", "utf-8-sig", newline="\r\n"
    )
    assert compose.plan(["--config-dir", "mine", "experiment=e"]).jobs[0].spec.seed == 7


def test_a_file_that_hydra_would_ignore_is_refused(tmp_path, capsys):
    (tmp_path / "mine/model").mkdir(parents=True)
    (tmp_path / "mine/model/caffenet.yaml").write_text("classes: 10\n")
    assert cli.main(["--config-dir", "mine"]) == 2
    assert "Rename it" in capsys.readouterr().err


def test_a_caller_that_uses_hydra_keeps_its_own():
    with initialize_config_dir(str(ROOT / "conf"), version_base="1.3"):
        theirs = GlobalHydra.instance().hydra
        (job,) = compose.plan(["seed=3"]).jobs
        assert job.spec.seed == 3 and GlobalHydra.instance().hydra is theirs
        experiment.as_yaml(job, "")
        assert GlobalHydra.instance().hydra is theirs


@pytest.mark.parametrize(("callers", "asked"), [(None, None), ("0", None), ("1", None), (None, "1")])
def test_a_job_has_hydra_full_error_only_as_the_user_set_it(monkeypatch, callers, asked):
    name = "HYDRA_FULL_ERROR"
    monkeypatch.delenv(name, raising=False)
    if callers:
        monkeypatch.setenv(name, callers)
    (job,) = compose.plan([f"+hydra.job.env_set.{name}={asked}"] if asked else []).jobs
    assert (job.environ.get(name), os.environ.get(name)) == (asked or callers, callers)
    assert job.variables == ({name: asked} if asked else {})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variable", "given", "expected"),
    [("2026", [], "2026"), ("", [], "runner"), ("theirs", ["tracking.experiment=runner"], "runner")],
)
def test_mlflow_s_variable_names_the_experiment_unless_a_key_does(monkeypatch, variable, given, expected):
    monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", variable)
    assert compose.plan(given).jobs[0].spec.tracking.experiment == expected


def test_the_version_is_runner_s(capsys):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert cli.main(["--version"]) == 0 and capsys.readouterr().out == f"Runner {version}\n"


def test_an_empty_variable_leaves_sync_and_ui_the_default_experiment(monkeypatch):
    monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", "")
    assert default_experiment() == "runner"
