"""A report opens with its findings, in every form."""

from dataclasses import asdict

import pytest

from runner.reporting.html import page
from runner.reporting.mlflow import descriptions
from runner.reporting.report import Report
from runner.result import RunWarning, Sweep, store
from runner.result.comparison import Comparison
from runner.result.metrics import MEMORY_KINDS
from tests.support import make_result


def job(sweep, name, latency_ms=None, memory=100.0, **fields):
    metrics = {"latency/median_ms": latency_ms, "latency/peak_memory_mb": memory} if latency_ms else {}
    return make_result(name=name, sweep=Sweep(sweep, f"sweep {sweep}", "", 2), metrics=metrics, **fields)


def comparison():
    row = asdict(Comparison("latency/median_ms", 2.0, 1.9, 2.1, "slower", 1.0, 2.0))
    config = {"ab": {"a": "x=1", "b": "x=2"}}
    return make_result(name="ab: x=1 | x=2", kind="ab", config=config, tables={"comparisons": [row]})


@pytest.fixture(scope="module")
def forms():
    results = [
        each
        for n in range(8)
        for each in (job(str(n), "how=old", 4.0), job(str(n), f"how=<b>{n}", 2.0, 150.0))
    ]
    results += [
        job("0", "how=none", status="skipped", error="No."),
        job("0", "how=bad", status="oom", error="Full."),
    ]
    report = Report([comparison(), *results], "A report")
    return page.render(report), report.as_markdown(), store.as_csv(report.csv_rows())


def test_every_form_has_every_finding(forms):
    for text in forms:
        assert text.count("It runs at 2.00x the speed of the first job, how=old") == 8
        assert "a peak memory of 150 MB against 100 MB" in text and "Out of memory: how=bad" in text
        assert "A is x=1, and B is x=2. B is slower on latency/median_ms" in text


def test_the_page_leads_with_them_counts_no_skip_as_failed_and_needs_no_links(forms):
    html = forms[0]
    assert html.index("Fastest in latency") < html.index("<table") and "how=<b>" not in html
    assert "1 failed</span>, 1 skipped" in html and "href=" not in html


def test_a_description_states_the_verdict_and_can_wrap():
    assert descriptions.of_result(comparison()).startswith("A is x=1, and B is x=2. B is slower")
    text = descriptions.of_result(make_result(notes=["<b>" + "x" * 300]))
    assert max(map(len, text.split())) < 70 and text.startswith(r"\<b\>")


def test_a_sweep_s_command_is_put_together_from_its_jobs():
    jobs = [make_result(command=f"python -m runner a={a} b={b} c='x y'") for a in "12" for b in "34"]
    assert descriptions.sweep_command(jobs) == "python -m runner -m a=1,2 b=3,4 'c=x y'"


def test_a_sweep_of_memory_has_a_finding_beside_other_findings():
    sweep = Sweep("m", "memory sweep", "", 3)
    peaks = {"accumulate=1": 192.0, "accumulate=2": 167.0, "accumulate=4": 180.0}
    jobs = [make_result(name=name, sweep=sweep, metrics={"memory/peak_mb": mb}) for name, mb in peaks.items()]
    first = Report([*jobs, comparison()], "A report").conclusions[0]
    assert first.text == "From 167 MB peak at accumulate=2, to 192 MB peak at accumulate=1."


def test_jobs_far_apart_under_contention_are_not_called_alike():
    busy = [RunWarning("contended", "Other work took the CPU.", "Stop it.")]
    (found,) = Report([job("0", "a", 1.0, warnings=busy), job("0", "b", 9.0)], "A report").conclusions
    assert "other work took the CPU" in found.text and "told apart" not in found.text


def test_a_latency_winner_in_int8_has_the_accuracy_that_it_lost():
    quantized = job("0", "quantize=int8", 1.0)
    quantized.metrics.update({"engine/accuracy_drop": 0.88, "engine/accuracy_samples": 50})
    report = Report([job("0", "quantize=null", 7.0), quantized], "A report")
    assert "0.880 of accuracy lost to int8 on 50 samples" in report.conclusions[0].text
    assert "| accuracy lost |" in report.as_markdown()


def test_the_memory_of_training_and_of_inference_is_not_one_range():
    def peak(name, megabytes, backward):
        fields = {"metrics": {"memory/peak_mb": megabytes}, "config": {"benchmark": {"backward": backward}}}
        return make_result(name=name, sweep=Sweep("m", "memory sweep", "", 3), **fields)

    (found,) = Report([peak("a", 1.0, False), peak("b", 4.0, True), peak("c", 8.0, True)], "").conclusions
    assert found.text == "From 4.00 MB peak at b, to 8.00 MB peak at c."


def test_a_trend_in_memory_allows_no_drift_and_is_not_slower():
    runs = [
        make_result(
            started=f"2026-01-0{day}",
            metrics={"memory/peak_mb": megabytes},
            environment={"device": "cpu", "git": {"commit": f"c{day}"}},
        )
        for day, megabytes in enumerate([100, 100, 115, 115], 1)
    ]
    assert [each.text for each in Report(runs, "").conclusions] == ["At commit c3, peak became 1.15x larger."]


def resnet(name, latency_ms, size=224, **more):
    return job("0", name, latency_ms, model={"name": "resnet50", "input_size": [3, size, size]}, **more)


def test_a_finding_names_the_model_and_what_differs_in_the_work():
    jobs = [resnet("weights=a", 9.0, 288), resnet("weights=b", 4.0)]
    (found,) = Report(jobs, "").conclusions
    assert found.text.startswith("resnet50 goes from 4.00 ms") and "Fastest" not in found.text
    assert "The input size differs: 3x224x224 in weights=b; 3x288x288 in weights=a." in found.text


def test_a_finding_gives_int8_s_output_error_and_the_winner_s_warning_whole():
    remedy = "Give a dataset with a training split. " * 8
    warnings = [RunWarning("synthetic_calibration", "It was calibrated on noise.", remedy)]
    jobs = [
        resnet(f"engine={n}", ms, config={"quantize": "int8"}, warnings=warnings)
        for n, ms in enumerate([4.0, 4.1])
    ]
    for each, error in zip(jobs, (0.19, 0.04), strict=True):
        each.metrics["engine/output_error"] = error
    (found,) = Report(jobs, "").conclusions
    assert "cannot be told apart" in found.text and "0.19 in engine=0; 0.04 in engine=1" in found.text
    assert found.text.count(remedy) == 1


def test_a_finding_names_the_most_accurate_job():
    def scored(name, rate, top1):
        metrics = {
            "test/images_per_s": rate,
            "test/top1": top1,
            "test/scored_images": 100,
            "test/set_images": 100,
        }
        return make_result(name=name, sweep=Sweep("s", "a sweep", "", 3), metrics=metrics)

    (found,) = Report([scored("a", 10.0, 0.8), scored("b", 5.0, 0.9), scored("c", 30.0, 0.7)], "").conclusions
    assert "Most accurate, with top-1 0.900 on 100 images: b." in found.text


def search(**fields):
    rows = [{"setting": "the default", "speedup": 1.0}]
    return make_result(name="tune: net", kind="tune", tables={"trials": rows}, notes=["It won."], **fields)


def test_a_trial_that_tune_ruled_out_is_no_failure_and_a_cause_is_given_whole():
    trial = make_result(name="batch_size=64", status="oom", error="Full.", kind="trial")
    error = "The model is wrong. " * 20 + "Pass model.weights."
    report = Report(
        [search(), trial, make_result(status="failed", error=error), make_result(status="interrupted")], ""
    )
    assert [each.text for each in report.conclusions if each.subject.startswith(("Failed", "Out of"))] == [
        error
    ]
    assert "1 failed</span>, 1 interrupted" in page.render(report)


def test_tune_keeps_its_section_among_many_runs_and_names_the_file_to_deploy():
    others = [make_result(tables={"mine": [{"a": n}]}) for n in range(page.MAX_DETAILED_RUNS + 1)]
    html = page.render(
        Report([search(artifacts=["experiment/tuned.yaml", "experiment/tuned.onnx"]), *others], "")
    )
    assert "<h2>1. tune: net</h2>" in html and "To deploy: experiment/tuned.onnx" in html


def test_layers_memory_and_generate_have_a_finding_in_the_report_and_the_description():
    model = {"name": "net"}
    rows = [{"name": "a", "share": 0.25}, {"name": "b", "share": 0.75}]
    layers = make_result(model=model, metrics={"layers/forward_ms": 8.0}, tables={"layers": rows})
    parts = dict.fromkeys(MEMORY_KINDS, 0.0) | {"parameters": 10.0, "activations": 30.0}
    moment = {f"{kind}_mb": mb for kind, mb in parts.items()} | {"part": "forward", "layer": "b"}
    figures = {f"memory/{kind}_mb": mb for kind, mb in parts.items()} | {
        "memory/peak_mb": 40.0,
        "memory/batch_size": 2,
    }
    memory = make_result(
        model=model,
        metrics=figures,
        tables={"memory_timeline": [moment]},
        config={"benchmark": {"backward": True}},
    )
    times = {
        "tokens_per_s": 20.0,
        "ttft_ms": 90.0,
        "tpot_ms": 45.0,
        "batch_size": 1,
        "prompt_tokens": 8,
        "new_tokens": 4,
    }
    generate = make_result(model=model, metrics={f"generate/{name}": value for name, value in times.items()})
    found = Report([comparison(), layers, memory, generate], "").conclusions[1:]
    expected = ["Slowest: b (75.0%), a (25.0%)", "the activations, at 75%", "each later one 45.0 ms"]
    for each, text in zip(found, expected, strict=True):
        assert "net" in each.text and text in each.text
        assert text in descriptions.of_result(each.result).replace("\\", "")


def test_a_cause_that_both_phases_give_is_shown_once():
    warnings = [RunWarning("contended", f"{phase}: busy.", "Wait.", phase) for phase in ("train", "test")]
    assert (
        descriptions.of_result(make_result(warnings=warnings)) == "Warning: train: busy. Also in test. Wait."
    )
