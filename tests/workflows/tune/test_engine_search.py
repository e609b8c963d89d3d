"""`tune` over engines and int8."""

import json

import pytest

from runner import cli
from runner.config.conflicts import conflict
from runner.reporting import charts
from runner.result import RunWarning, Section
from runner.spec import extras
from runner.workflows.tune import checks, engines, start
from runner.workflows.tune.search import Search
from runner.workflows.tune.space import space
from runner.workflows.tune.trial import Limits, Trial, as_overrides
from tests.engines.toys import PATCHES, QUICK, SMALL
from tests.support import command, make_result, measured, results_in, run_spec


def searched(speed, *overrides, on_gpu=False, int8=True):
    """Search on a machine where `speed` gives each setting's speed. Every trial must be a valid run."""
    overrides, tried = ("benchmark=latency", *overrides), []
    moves = space(run_spec(*overrides), on_gpu, [item.partition("=")[0] for item in overrides], int8)
    base = run_spec(*overrides)

    def evaluate(changes, batch_size):
        keys = {key: value for key, value in changes.items() if "." not in key}
        assert not conflict(base.model_copy(update=keys)), as_overrides(changes)
        tried.append(trial := Trial(changes, batch_size, speedup=speed(moves.start | changes)))
        return trial, search.best is None or trial.speedup > 1.02 * search.best.speedup

    search = Search(moves, Limits(0.02), evaluate)
    search.run()
    return search.best.changes, tried, moves.notes


def on_a_cpu(setting):
    speed = {"torch": 1.3 if setting["channels_last"] else 1, "onnxruntime": 3, "openvino": 2.8}
    return speed[setting["engine"]] * (
        1 + bool(setting["quantize"]) * (2 + (setting["engine"] == "openvino"))
    )


def test_int8_is_tried_in_every_engine_and_only_when_allowed():
    assert searched(on_a_cpu)[0] == {"engine": "openvino", "quantize": "int8"}
    best, tried, notes = searched(on_a_cpu, int8=False)
    assert best == {"engine": "onnxruntime"} and not any("quantize" in each.changes for each in tried)
    assert notes == [engines.INT8_NOT_ALLOWED]


def test_pytorch_goes_on_while_it_is_behind_and_can_win_with_several_settings():
    def speed(setting):
        if setting["engine"] != "torch" or setting["quantize"]:
            return 3
        return (
            (1 + setting["cuda_graphs"])
            * (1 + 0.4 * (setting["precision"] == "bf16"))
            * (1 + bool(setting["compile"]))
        )

    best, tried, _ = searched(speed, on_gpu=True)
    assert best == {"cuda_graphs": True, "precision": "bf16", "compile": True, "freeze": True}
    assert {"engine": "onnxruntime", "provider": "tensorrt", "precision": "fp16"} in [
        each.changes for each in tried
    ]
    assert not any(each.changes.get("engine") == "openvino" for each in tried)


@pytest.mark.parametrize(
    ("given", "never"),
    [("engine=openvino", "engine"), ("quantize=null", "quantize"), ("compile=true", "engine")],
)
def test_what_the_user_gave_keeps_engines_and_int8_out(given, never):
    assert not any(never in each.changes for each in searched(on_a_cpu, given)[1])


def test_an_engine_that_is_not_installed_is_named(monkeypatch):
    monkeypatch.setitem(extras.MODULES, "openvino", ("no_such_module",))
    best, _, notes = searched(on_a_cpu)
    assert best == {"engine": "onnxruntime", "quantize": "int8"}
    assert notes == ["engine=openvino was not tried, because it is not installed: pip install '.[openvino]'."]


@pytest.mark.parametrize(
    ("arguments", "reason"), [([], "synthetic data has none"), (["benchmark=train"], "needs benchmark=test")]
)
def test_an_accuracy_limit_needs_inference_on_labelled_data(tmp_path, monkeypatch, capsys, arguments, reason):
    monkeypatch.chdir(tmp_path)
    assert cli.main(["tune", *arguments, "--max-accuracy-drop=1%"]) == 2
    assert reason in capsys.readouterr().err


@pytest.mark.parametrize("setting", ["engine=openvino", "quantize=int8"])
def test_the_benchmark_is_test_by_default_for_what_cannot_train(tmp_path, monkeypatch, setting):
    monkeypatch.chdir(tmp_path)
    assert start.of([setting], Limits(0.02), print).job.spec.benchmark.kind == "test"


@pytest.mark.parametrize(
    ("overrides", "model", "codes", "rejected"),
    [
        (["model=onnx", f"model.path='{__file__}'"], {"weight_type": "int8"}, [], False),
        ([], {"weight_type": "int8"}, [], True),
        ([], {}, [], True),
        (["quantize=int8"], {}, ["output_mismatch"], True),
    ],
)
def test_without_an_accuracy_limit_only_a_gross_error_rules_int8_out(overrides, model, codes, rejected):
    metrics = {"test/batch_size": 1, "test/peak_memory_mb": 1, "engine/output_error": 0.12}
    section = Section(metrics, model=model, warnings=[RunWarning(code, "", "") for code in codes])
    spec = run_spec("benchmark=test", "engine=onnxruntime", *overrides)
    checks.record(trial := Trial({}, 1), spec, section)
    assert bool(checks.why_rejected(trial, spec, section, Limits(0.02), set())) == rejected


def test_the_chart_has_each_timed_trial_with_its_accuracy_and_memory():
    rows = [
        {"setting": "the default", "speedup": 1.0, "peak_memory_mb": 500.0, "accuracy_drop": None},
        {"setting": "rejected", "speedup": None, "peak_memory_mb": 1.0, "accuracy_drop": 0.5},
        {"setting": "quantize=int8", "speedup": 3.0, "peak_memory_mb": 400.0, "accuracy_drop": 0.01},
    ]
    assert charts.names({"trials": rows}) == ["trade-off.png"] and charts.names({"trials": rows[:2]}) == []
    panels = charts.trade_off.draw(make_result(tables={"trials": rows})).axes
    assert [[bar.get_width() for bar in axes.patches] for axes in panels] == [[3, 1], [0.01, 0], [400, 500]]


def test_the_chart_marks_the_winner_even_if_a_limit_made_it_one_of_the_slowest():
    rows = [{"setting": f"threads={n}", "speedup": float(n), "winner": n == 2} for n in range(1, 30)]
    labels = charts.trade_off.draw(make_result(tables={"trials": rows})).axes[0].get_yticklabels()
    assert (labels[0].get_text(), labels[-1].get_text()) == ("threads=29", "winner: threads=2")


def test_a_model_file_beside_the_output_is_not_overwritten(tmp_path, capsys):
    (tmp_path / "experiment").mkdir()
    (tmp_path / "experiment/fast.onnx").touch()
    assert cli.main(["tune", "-o", str(tmp_path / "experiment/fast.yaml")]) == 2
    assert "fast.onnx exists" in capsys.readouterr().err


@pytest.mark.slow
def test_int8_past_the_limit_is_rejected_and_the_winners_file_is_left_to_deploy(tmp_path, ready_store):
    fixed = "engine=onnxruntime", "threads=1", "precision=fp32", "benchmark=latency", "gpu=cpu"
    data = *PATCHES, "+dataset.args.train_scale=0.1"
    options = "--max-accuracy-drop=0.02", "--json", "-o", "mine/experiment/fast.yaml"
    done = command(tmp_path, "tune", *SMALL, *QUICK, *data, *fixed, *options)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    plain, int8 = found["trials"]
    assert int8["accuracy_drop"] > 0.02 and int8["verdict"].endswith("past --max-accuracy-drop")
    assert found["model_files"] == ["mine/experiment/fast.onnx"] and plain["model_mb"] > 0
    search = results_in(tmp_path)[0]
    assert "experiment/tuned.onnx" in search["artifacts"]
    assert list((tmp_path / "outputs/mlflow-artifacts").rglob("tuned.onnx"))
    file = "model=onnx", f"model.path={tmp_path}/mine/experiment/fast.onnx", f"engine_cache={tmp_path}/cache"
    assert measured(tmp_path, *file, *PATCHES, *QUICK, "benchmark=test").metrics["test/top1"] == 1
