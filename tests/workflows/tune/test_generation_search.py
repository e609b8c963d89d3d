"""`tune --max-kl`, and a language model's quality beside its speed in sweeps, `ab` and the report."""

import base64
import csv
import json
import re

import numpy as np
import pytest
import torch

from runner import cli
from runner.analysis.compare.watched import quality_notes
from runner.config.conflicts import conflict
from runner.reporting import charts, sweep_table
from runner.workflows.tune import engines
from runner.workflows.tune.search import Search
from runner.workflows.tune.space import space
from runner.workflows.tune.trial import Limits, Trial
from tests.engines.language_models import ids_of
from tests.support import command, make_result, results_in, run_spec

MODEL = "model=transformers", "model.name=any", "benchmark=generate"
KL = "generate/kl_divergence"


def searched(on_gpu, may_quantize=True):
    """int4 is the fastest and too far from fp32, and ONNX Runtime is the fastest engine."""
    base, tried, limits = run_spec(*MODEL), [], Limits(0.02, kl_divergence=0.02)
    moves = space(base, on_gpu, [], may_quantize)

    def evaluate(changes, batch_size):
        setting = moves.start | changes
        speed = {"torch": 1, "onnxruntime": 3, "openvino": 2}[setting["engine"]]
        speed *= {None: 1, "int8": 2, "int4": 3}[setting["quantize"]]
        tried.append(trial := Trial(changes, batch_size, speedup=speed))
        trial.kl_divergence = {None: 0, "int8": 0.004, "int4": 0.3}[setting["quantize"]]
        is_faster = search.best is None or speed > search.best.speedup
        return trial, is_faster and trial.limit_ratio(limits) == 1

    (search := Search(moves, limits, evaluate)).run()
    assert not any(
        conflict(base.model_copy(update=each.changes)) for each in tried if "engine" in each.changes
    )
    return search.best.changes, [each.changes for each in tried], moves.notes


def test_quantized_engines_and_the_winners_threads_come_first(monkeypatch):
    monkeypatch.setattr("runner.workflows.tune.space.usable_cores", lambda: 2)
    best, tried, _ = searched(on_gpu=False)
    assert best == {"engine": "onnxruntime", "quantize": "int8"}
    assert {(each["engine"], each["quantize"]) for each in tried[1:5]} == {
        (engine, kind) for engine in ("onnxruntime", "openvino") for kind in ("int8", "int4")
    }
    assert tried[5] == best | {"threads": 1} and {"engine": "openvino"} in tried


def test_on_a_gpu_pytorch_is_tried_however_far_behind_it_starts():
    best, tried, _ = searched(on_gpu=True)
    assert best == {"engine": "onnxruntime", "quantize": "int8", "precision": "fp16"}
    assert {"weights_dtype": "bf16", "quantize": "int4"} in tried
    assert any(each.get("compile") == "reduce-overhead" for each in tried)
    assert not any(each.get("engine") == "openvino" or "provider" in each for each in tried)


def test_nothing_is_quantized_or_rounded_without_a_limit():
    _, tried, notes = searched(on_gpu=False, may_quantize=False)
    assert not any(each.keys() & {"quantize", "weights_dtype"} for each in tried)
    assert notes == [engines.NO_KL_LIMIT]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--max-kl=0.02", *MODEL], "these are random"),
        (["--max-kl=0.02", "benchmark=latency"], "needs benchmark=generate"),
        (["--max-kl=0.02", *MODEL, "model.pretrained=true", "benchmark.quality_tokens=0"], "needs tokens"),
        (["--max-output-error=0.1", *MODEL], "with --max-kl"),
    ],
)
def test_a_limit_that_cannot_be_measured_is_refused(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert cli.main(["tune", *arguments]) == 2 and message in " ".join(capsys.readouterr().err.split())


def test_the_plot_has_each_timed_trial_at_its_divergence_and_speed():
    rows = [
        {"setting": "the default", "speedup": 1.0, "kl_divergence": 0.0, "winner": False},
        {"setting": "skipped", "speedup": None, "kl_divergence": None, "winner": False},
        {"setting": "int8", "speedup": 5.0, "kl_divergence": 0.004, "winner": True},
    ]
    assert charts.DIVERGENCE in charts.names({"trials": rows})
    assert charts.DIVERGENCE not in charts.names({"trials": rows[:2]})
    result = make_result(tables={"trials": rows}, config={"tune": {"kl_divergence": 0.02}})
    (axes,) = charts.divergence.draw(result).axes
    assert [each[0].get_xydata().tolist() for each in axes.containers] == [[[0.004, 5]], [[0, 1]]]


@pytest.mark.slow
def test_the_winner_is_within_the_limit_and_its_folder_loads_in_the_library(
    tmp_path, ready_store, language_model
):
    import onnxruntime_genai as genai

    own = [
        each for each in language_model.overrides if each != "benchmark=generate" and "iterations" not in each
    ]
    fixed = "benchmark=generate", "engine=onnxruntime", "threads=1", "gpu=cpu", "benchmark.quality_tokens=64"
    options = "--max-kl=0.00005", "--budget=60", "--json", "-o", "mine/experiment/fast.yaml"
    done = command(tmp_path, "tune", *own, *fixed, *options, module="tests.short_confirmation")
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    plain, int8, int4 = found["trials"]
    assert plain["kl_divergence"] < 1e-9 < int8["kl_divergence"] < 0.00005 < int4["kl_divergence"]
    assert int4["speedup"] and int4["verdict"] == "over a limit" and not int4["winner"]
    assert found["model_files"] == ["mine/experiment/fast"]
    assert list((tmp_path / "outputs/mlflow-artifacts").rglob("tuned/genai_config.json"))
    assert list((tmp_path / "outputs").rglob(charts.DIVERGENCE))
    notes = next(each["notes"] for each in results_in(tmp_path) if each["kind"] == "tune")
    names = {"onnxruntime_genai": genai, "FOLDER": str(tmp_path / "mine/experiment/fast")}
    exec(re.search(r"Load the folder with (.*?\))\. ", " ".join(notes))[1], names)
    generator = genai.Generator(names["model"], genai.GeneratorParams(names["model"]))
    generator.append_tokens(np.array(ids := ids_of("in the "), np.int32))  # It ends in the padding token.
    expected = language_model.model(torch.tensor([ids])).logits[0, -1].detach().numpy()
    assert generator.get_logits().flatten() == pytest.approx(expected, abs=0.1)


@pytest.mark.slow
def test_a_sweep_its_report_and_ab_show_the_divergence(tmp_path, ready_store, language_model):
    own = *language_model.overrides, "threads=1", "gpu=cpu"
    done = command(tmp_path, "-m", *own, "weights_dtype=fp32,bf16", "hydra.sweep.dir=outputs/sweep")
    assert done.returncode == 0, done.stderr
    divergence = next(each["metrics"][KL] for each in results_in(tmp_path) if KL in each["metrics"])
    shown = f"{divergence:.1e}"
    assert "KL divergence" in done.stdout and shown in done.stdout
    with (tmp_path / "outputs/sweep/comparison.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert rows[0][KL] == "" and float(rows[1][f"{KL}_low"]) < float(rows[1][KL]) == pytest.approx(divergence)
    assert command(tmp_path, "report", "outputs/sweep", "-o", "report.html").returncode == 0
    page = (tmp_path / "report.html").read_text()
    pictures = map(base64.b64decode, re.findall(r"svg\+xml;base64,([^\"]+)", page))
    assert shown in page and any(b"speed against divergence" in each for each in pictures)
    sides = "weights_dtype=fp32", "weights_dtype=bf16"
    for done in (
        command(tmp_path, "compare", "outputs/sweep/0", "outputs/sweep/1"),
        command(tmp_path, "ab", *sides, *own, "--budget=1"),
    ):
        assert f"B has a KL divergence of {shown}" in " ".join(done.stdout.split()), done.stderr


def scored_on(path, name):
    figures = dict.fromkeys([KL, "generate/top_token_agreement", "generate/perplexity"], 0.5)
    return make_result(
        name=name,
        config={"dataset": {"kind": "text", "path": path}, "seed": 0},
        metrics=figures | {"generate/fp32_perplexity": 1, "generate/quality_tokens": 64},
        scopes={KL: "on 64 tokens of t.txt"},
    )


def test_divergences_on_different_texts_are_told_apart():
    first, same, other = (
        scored_on("x/t.txt", "one"),
        scored_on("x/t.txt", "two"),
        scored_on("y/t.txt", "three"),
    )
    assert sweep_table.quality_note([first, same]) == "KL divergence is on 64 tokens of t.txt."
    note = sweep_table.quality_note([first, same, other])
    assert (
        "different texts" in note and "For one, two it is on 64" in note and "For three it is on 64" in note
    )
    assert "different texts" not in " ".join(quality_notes(first, same))
    assert "different texts" in " ".join(quality_notes(first, other))
