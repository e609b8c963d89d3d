"""A report opens with its findings, in every form."""

from dataclasses import asdict

import pytest

from runner.reporting.html import page
from runner.reporting.mlflow import descriptions
from runner.reporting.report import Report
from runner.result import Caution, Sweep, store
from runner.result.compare.verdicts import Comparison
from tests.support import make_result


def job(sweep, name, latency_ms=None, memory=100.0, **fields):
    metrics = {"latency/median_ms": latency_ms, "latency/peak_memory_mb": memory} if latency_ms else {}
    return make_result(name=name, sweep=Sweep(sweep, f"sweep {sweep}", "", 2), metrics=metrics, **fields)


def comparison():
    row = asdict(Comparison("latency/median_ms", 2.0, 1.9, 2.1, "slower", 1.0, 2.0))
    config = {"ab": {"a": "x=1", "b": "x=2"}}
    return make_result(name="ab: x=1 | x=2", config=config, tables={"comparisons": [row]})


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
    assert first.text == "From 167 peak MB at accumulate=2, to 192 peak MB at accumulate=1."


def test_jobs_far_apart_under_contention_are_not_called_alike():
    busy = [Caution("contended", "Other work took the CPU.", "Stop it.")]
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
    assert found.text == "From 4.00 peak MB at b, to 8.00 peak MB at c."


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
