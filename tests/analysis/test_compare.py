import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner import cli
from runner.analysis.compare import caffe_log, stored
from runner.config import compose
from runner.errors import InputError
from runner.result import Samples, store, summary
from runner.result.drift import CPU_DRIFT
from tests.support import SHARED, TINY, make_result, needs_shared

MODEL = {"name": "net", "parameters": 10, "input_size": [3, 8, 8]}
CONFIG = {
    "dataset": {"kind": "synthetic"},
    "benchmark": {"mode": "eval", "backward": True},
    "precision": "fp32",
}


def run(rate=100.0, device="cuda:0", **fields):
    metrics = {
        "train/images_per_s": rate,
        "train/images_per_s_low": rate / 1.01,
        "train/images_per_s_high": rate * 1.01,
    }
    return make_result(
        **{"metrics": metrics, "model": MODEL, "config": CONFIG, "environment": {"device": device}} | fields
    )


def layers(**times):
    rows = [{"name": name, "call": 1, "forward_ms": ms, "backward_ms": 2 * ms} for name, ms in times.items()]
    total = sum(times.values())
    metrics = {"layers/forward_ms": total, "layers/backward_ms": 2 * total, "layers/batch_size": 1}
    return run(metrics=metrics, tables={"layers": rows})


def operators(times, precision="fp32"):
    same = {
        "operator": "lrn",
        "input_shape": [1, 2, 3, 3],
        "batch_size": 1,
        "layout": "nchw",
        "settings": "",
        "status": "ok",
    }
    rows = [
        same | {"name": f"case{n}", "precision": precision, "median_ms": ms} for n, ms in enumerate(times)
    ]
    return run(metrics={}, tables={"operators": rows})


@pytest.fixture
def compare(tmp_path, capsys):
    """The command, on results saved in two folders. Gives its exit status and what it printed."""

    def call(a, b, *options):
        folders = []
        for results in (a, b):
            folders.append(folder := tmp_path / f"side {len(list(tmp_path.iterdir()))}")
            for index, result in enumerate(results if isinstance(results, list) else [results]):
                store.save(result, folder / str(index))
        status = cli.main(["compare", *map(str, folders), *(options or ["--json", "--fail-above", "5%"])])
        printed = capsys.readouterr().out
        return status, json.loads(printed) if not options or "--json" in options else printed

    return call


def verdicts(found):
    return [each["verdict"] for each in found["comparisons"]]


@pytest.mark.parametrize(
    ("rate", "device", "verdict", "status"),
    [
        (50, "cpu", "slower", 1),
        (200, "cpu", "faster", 0),
        (90, "cpu", "inconclusive", 125),
        (90, "cuda:0", "slower", 1),
    ],
)
def test_a_change_counts_only_if_drift_cannot_explain_it(compare, rate, device, verdict, status):
    found = compare(run(100, device), run(rate, device))
    first = found[1]["comparisons"][0]
    assert (found[0], first["verdict"], first["ratio"]) == (status, verdict, pytest.approx(100 / rate))
    assert first["low"] < first["ratio"] < first["high"] and any(
        "drift" in note for note in found[1]["notes"]
    )


def test_the_gate_has_its_limit_and_is_off_unless_asked(compare):
    assert (
        compare(run(100), run(80), "--fail-above", "60%")[0] == compare(run(100), run(80), "--json")[0] == 0
    )
    assert compare(run(100), run(96), "--fail-above", "3%", "--drift", "0%")[0] == 1
    with pytest.raises(SystemExit):
        compare(run(), run(), "--fail-above", "0.05")


def test_a_result_is_the_same_as_itself(compare):
    status, found = compare(result := run(), result)
    assert (status, verdicts(found)) == (0, ["same"])


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (run(model=MODEL | {"name": "other"}), "model differs"),
        (run(model=MODEL | {"input_size": [3, 9, 9]}), "input size differs"),
        (run(config=CONFIG | {"dataset": {"kind": "lmdb"}}), "input differs"),
        (run(metrics={}, status="oom"), "status oom"),
        (run(status="failed"), "status failed"),
        (layers(a=1.0), "missing from B"),
    ],
)
def test_other_work_or_a_failure_is_incomparable_and_fails_the_gate(compare, other, reason):
    status, found = compare(run(), other)
    assert status == 1 and found["comparisons"][-1]["verdict"] == "incomparable"
    assert reason in found["comparisons"][-1]["reason"]


def test_what_differs_is_listed_once_and_without_noise(compare):
    def on(version, precision, heat):
        gpu = {"ecc": version > 5, "temperature_c": heat}
        return run(
            config=CONFIG | {"precision": precision},
            environment={"cudnn": {"version": version}, "gpu": gpu, "precision": precision},
        )

    keys = [row["key"] for row in compare(on(5, "fp32", 40), on(6, "fp16", 50))[1]["differences"]]
    assert keys == ["config.precision", "environment.cudnn.version", "environment.gpu.ecc"]


def test_layers_are_ranked_by_what_they_account_for(compare):
    _, found = compare(layers(a=10.0, b=1.0, gone=0.5), layers(a=11.0, b=9.0))
    assert [(row["name"], row["change_ms"]) for row in found["contributions"]] == [
        ("b", 24),
        ("a", 3),
        ("gone", -1.5),
    ]
    assert found["comparisons"][0]["metric"] == "layers/forward_ms"


def test_sweeps_are_matched_by_job_and_a_missing_job_fails(compare):
    a = [run(100, name="x=1"), run(10, name="x=2"), run(1, name="x=3")]
    status, found = compare(a, [run(20, name="x=2"), run(100, name="x=1"), run(name="x=4")])
    by_case = {each["case"]: each["verdict"] for each in found["comparisons"]}
    assert (status, by_case) == (1, {"x=1": "inconclusive", "x=2": "faster", "x=3": "incomparable"})
    assert "x=4" in found["notes"][-1]


def test_a_suite_allows_for_its_number_of_cases(compare):
    assert verdicts(compare(operators([1.0]), operators([1.07], "fp16"))[1]) == ["slower"]
    status, found = compare(operators([1.0] * 100), operators([1.07, 1.5] + [1.0] * 98))
    assert (status, verdicts(found)[:2], found["gate"]["failures"]) == (
        1,
        ["inconclusive", "slower"],
        ["operators/case1/b1/median_ms"],
    )
    assert compare(operators([1.0] * 3), operators([1.0] * 2))[0] == 1


def test_interleaved_runs_need_no_allowance_for_drift():
    def at(second, rate):
        return replace(run(rate, "cpu"), started=f"2026-01-01T00:00:{second:02}")

    for seconds, verdict in (([0, 2, 4, 1, 3, 5], "slower"), (range(6), "inconclusive")):
        runs = [at(second, rate) for second, rate in zip(seconds, (100, 101, 99, 90, 91, 89), strict=True)]
        assert stored.compare(runs[:3], runs[3:], ("a", "b")).comparisons[0].verdict == verdict


@pytest.mark.slow
def test_intervals_cover_the_truth_when_the_machine_drifts_as_allowed():
    random = np.random.default_rng(0)

    def session():
        wander = np.cumsum(random.normal(0, 0.01, 20)) + random.normal(0, 0.03, 20)
        seconds = np.exp(random.normal(0, np.log1p(CPU_DRIFT) / 1.96 / 2**0.5) + wander - wander.mean())
        return [
            run(
                device="cpu",
                metrics=summary.rate("train/images_per_s", Samples(list(seconds), [1] * 20, [], 0)),
            )
        ]

    found = [stored.compare(session(), session(), ("a", "b")).comparisons[0] for _ in range(1000)]
    assert 930 <= sum(each.low <= 1 <= each.high for each in found) <= 980


def test_markdown_keeps_names_as_text(compare):
    _, printed = compare(layers(**{"<b>|*x*": 1.0}), layers(**{"<b>|*x*": 2.0}), "--markdown")
    assert r"| \<b\>\|\*x\* |" in printed and "| layers/forward_ms |" in printed


@needs_shared
def test_the_two_published_logs_compare(capsys):
    logs = [
        str(SHARED / "caffe/logs" / name)
        for name in ("fssd300_1080ti_cudnn5.log", "fssd300_cudnn6_summary.log")
    ]
    assert cli.main(["compare", *logs, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    first = found["comparisons"][0]
    assert (first["a"], first["b"], first["verdict"]) == (17.7639, 15.2892, "faster")
    assert all(
        part in " ".join(found["notes"]) for part in ("56.3 FPS", "65.4 FPS", "12.66 ms", "input gradients")
    )


LOG = """\
I0502 19:51:08.5  2624 caffe.cpp:360] Initial loss: 0
I0502 19:51:08.5  2624 caffe.cpp:398] Iteration: 1 forward-backward time: 5 ms.
I0502 19:51:10.8  2624 caffe.cpp:404]     {name}\tforward: 1.5e-03 ms.
I0502 19:51:10.8  2624 caffe.cpp:407]     {name}\tbackward: 2 ms.
I0502 19:51:10.8  2624 caffe.cpp:412] Average Forward pass: 3.5 ms.
I0502 19:51:10.8  2624 caffe.cpp:414] Average Backward pass: 4 ms.
"""


def test_caffes_backward_pass_is_not_ours_and_another_network_is_not_this_one():
    log = caffe_log.parse(LOG.format(name="a"), "log")
    found = stored.compare([log], [layers(a=7.0)], ("a", "b"))
    assert [(each.ratio, each.verdict) for each in found.comparisons] == [
        (pytest.approx(2), "slower"),
        (pytest.approx(3.5), "incomparable"),
    ]
    assert found.contributions[0]["b_ms"] == 7
    assert "networks differ" in stored.compare([log], [layers(z=7.0)], ("a", "b")).comparisons[0].reason


@given(st.from_regex(r"[!-~]([ -~]{0,20}[!-~])?", fullmatch=True), st.sampled_from(["\n", "\r\n", "\n\n"]))
def test_any_layer_name_is_read_whatever_the_line_ends(name, end):
    (row,) = caffe_log.parse(LOG.format(name=name).replace("\n", end), "log").tables["layers"]
    assert (row["name"], row["forward_ms"], row["backward_ms"]) == (name, 0.0015, 2)


@pytest.mark.parametrize(
    ("text", "message"), [("", "no 'Average Forward"), (LOG[:200], "whole"), (LOG * 2, "2 runs")]
)
def test_a_log_that_is_not_one_whole_run_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        caffe_log.parse(text, "log")


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ({"git": {"commit": "a1"}}, {"git": {"commit": "b2"}}, "the commit"),
        ({"gpu": {"name": "A100"}}, {"gpu": {"name": "H100"}}, "the GPU"),
        ({"device": "cpu"}, {"device": "cuda:0"}, "the device"),
        ({"model_code": {"hash": "a1"}}, {"model_code": {"hash": "b2"}}, "the model's code"),
        ({"dataset_code": "a1"}, {"dataset_code": "b2"}, "the dataset's code"),
        (
            {"engine": "openvino", "versions": {"openvino": "1"}},
            {"engine": "openvino", "versions": {"openvino": "2"}},
            "the version of a library",
        ),
    ],
)
def test_runs_of_other_code_or_devices_are_not_pooled_as_repeats(tmp_path, capsys, first, second, cause):
    for index, environment in enumerate((first, second)):
        store.save(run(environment=environment), tmp_path / str(index))
    assert cli.main(["compare", str(tmp_path), str(tmp_path / "0")]) == 2
    assert cause in " ".join(capsys.readouterr().err.split())


def test_runs_of_a_model_that_has_changed_size_are_not_pooled(compare):
    with pytest.raises(InputError, match="number of parameters"):
        stored.compare([run(), run(model=MODEL | {"parameters": 40})], [run()], ("a", "b"))


def test_the_version_of_a_library_that_did_not_run_does_not_matter(compare):
    repeats = [run(environment={"versions": {"openvino": version}}) for version in "12"]
    assert compare(repeats, run(), "--fail-above=30%")[0] == 0


def scored(top1, images=50, **fields):
    return run(metrics={"test/top1": top1, "test/scored_images": images, "test/set_images": images}, **fields)


@pytest.mark.parametrize(
    "other",
    [
        scored(0.5, images=80),
        scored(0.5, config=CONFIG | {"dataset": {"kind": "synthetic", "args": {"label": 1}}}),
        scored(0.5, model=MODEL | {"name": "another"}),
    ],
)
def test_accuracies_of_another_set_or_model_get_no_verdict(other):
    first = scored(0.9, config=CONFIG | {"dataset": {"kind": "synthetic", "args": {"label": 0}}})
    (found,) = stored.compare([first], [other], ("a", "b"), asked=["test/top1"]).comparisons
    assert found.verdict == "incomparable"


def test_an_accuracy_of_0_says_what_its_ratio_is_and_no_drift_is_claimed():
    found = stored.compare([scored(0.9)], [scored(0.0)], ("a", "b"), asked=["test/top1"])
    assert found.comparisons[0].verdict == "worse" and "0 counts as 0.0001" in found.comparisons[0].remark
    assert "drift" not in " ".join(found.notes)


def test_what_int8_lost_is_mentioned_whatever_was_timed():
    quantized = run(scopes={"engine/accuracy_drop": "top-1 1.0000 in fp32 and 0.1200 in int8"})
    quantized.metrics.update(summary.with_interval("engine/accuracy_drop", 0.88, (0.76, 0.94)))
    notes = " ".join(stored.compare([run()], [quantized], ("a", "b")).notes)
    assert "B loses 0.8800 of accuracy to int8 (95% confidence interval 0.760 to 0.940): top-1 1.0" in notes


def test_a_result_against_itself_is_called_the_same_measurement_whatever_the_metric():
    found = stored.compare([same := scored(0.9)], [same], ("a", "b"), asked=["test/top1"])
    assert "A and B are the same measurement." in found.notes


@pytest.mark.parametrize("typed", [True, False], ids=["on the command line", "in a file"])
def test_runs_of_one_name_are_matched_by_their_settings_and_not_by_their_order(tmp_path, monkeypatch, typed):
    def with_variable(value):
        (job,) = compose.plan([*TINY, "gpu=cpu", f"+hydra.job.env_set.DELAY={value}"]).jobs
        environment = {"device": "cpu", "env_set": job.env_set}
        return run(1000 / value, environment=environment, overrides=list(job.overrides) if typed else [])

    monkeypatch.chdir(tmp_path)
    a = [with_variable(2), with_variable(10)]
    found = stored.compare(a, [with_variable(10), with_variable(2)], ("A", "B"))
    assert [(each.a, each.b) for each in found.comparisons] == [(500, 500), (100, 100)]
    assert found.comparisons[0].case.endswith("+hydra.job.env_set.DELAY=2" if typed else "env_set.DELAY=2")
