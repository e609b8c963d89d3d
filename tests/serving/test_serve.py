"""`benchmark=serve` on planted service times, against queueing theory."""

import json
import math
import os
from unittest import mock

import numpy as np
import pytest

from bench.planted_service import highest_rate
from runner.analysis import price
from runner.analysis.aggregate import merge
from runner.config import compose
from runner.errors import InputError, Unsupported
from runner.reporting import sweep_table
from runner.runtime.hardware import pinning
from tests.serving import planted
from tests.support import TINY, codes, command, make_result, measured, results_in

MODEL = (
    "model=custom",
    "model.target=tests.serving.planted.Planted",
    "model.input_size=[2]",
    "warmup.seconds=0",
)
SERVE = *MODEL, "benchmark=serve", "gpu=cpu"


@pytest.fixture
def serve(tmp_path):
    seeded = mock.Mock(entropy=0)
    with planted.clock(), mock.patch("runner.benchmarks.serve.server.np.random.SeedSequence", lambda: seeded):
        yield lambda *overrides: measured(tmp_path, *SERVE, *overrides)


def test_the_highest_rate_is_that_of_an_m_d_1_queue(serve):
    found = serve("benchmark.limit_ms=55", "budget_s=60").metrics

    def truth(service):
        return highest_rate(service, False, 1, 0.055)

    assert found["serve/max_requests_per_s"] == pytest.approx(truth(0.01), rel=0.03)
    assert found["serve/max_requests_per_s_low"] == pytest.approx(truth(0.012), rel=0.06), "20% slower"
    assert found["serve/p99_ms_low"] < 55 < found["serve/p99_ms_high"]


def test_at_a_given_rate_the_wait_is_pollaczek_and_khinchine_s(serve):
    found = serve("benchmark.rate=50", "budget_s=300").metrics
    assert found["serve/queue_ms"] == pytest.approx(5, rel=0.1) and found[
        "serve/service_ms"
    ] == pytest.approx(10)
    assert found["serve/requests_per_s"] == 50 and found["serve/busy_share"] == pytest.approx(0.5)
    assert "serve/max_requests_per_s" not in found


def test_a_few_long_samples_count_even_in_a_run_that_draws_none(serve):
    data = "dataset=custom", "dataset.target=tests.benchmarks.sequence_toys.few_long", "budget_s=2"
    found = serve("model.target=tests.serving.planted.ByTokens", *data, "benchmark.limit_ms=100").metrics
    generator, wait, late = np.random.default_rng(0), 0.0, 0
    gaps = generator.exponential(1 / found["serve/max_requests_per_s"], 300_000)
    for gap, service in zip(gaps, generator.choice([0.02, 0.25], len(gaps), p=[0.995, 0.005]), strict=True):
        late, wait = late + (wait + service > 0.1), max(wait + service - gap, 0)
    assert late / len(gaps) == pytest.approx(0.01, rel=0.15)
    saturated = serve("model.target=tests.serving.planted.ByTokens", *data).metrics
    assert saturated["serve/max_requests_per_s"] == pytest.approx(1 / (0.995 * 0.02 + 0.005 * 0.25), rel=0.01)


def test_repeats_have_no_figure_if_one_of_them_has_none(serve):
    coping, overloaded = (
        serve("benchmark.rate=60", f"+model.args.fixed={each}", "budget_s=3") for each in (0.01, 0.02)
    )
    merged = merge([coping, overloaded, coping])
    assert "serve/p99_ms" in coping.metrics and not any("p99" in name for name in merged.metrics)
    job = make_result(kind="serve", metrics=merged.metrics, warnings=merged.warnings)
    assert sweep_table.text_table([job]).rows == [["a run", "its backlog grows"]]


def test_a_growing_backlog_has_a_throughput_and_no_latency(serve):
    found = serve("benchmark.rate=103", "budget_s=10")
    assert codes(found) == ["backlog_grows"] and found.metrics["serve/requests_per_s"] == pytest.approx(
        100, rel=0.04
    )
    assert not {"serve/median_ms", "serve/p99_ms", "serve/queue_ms"} & found.metrics.keys()


def test_a_model_that_is_slower_after_a_pause_is_not_taken_at_its_warm_speed(serve):
    warm, cold = (
        serve("benchmark.limit_ms=30", f"+model.args.cold={each}", "budget_s=20") for each in (0, 0.025)
    )
    assert warm.metrics["serve/max_requests_per_s"] > 20
    assert "limit_not_met" in codes(cold) and "serve/max_requests_per_s" not in cold.metrics


def test_a_late_generator_is_named_and_counted(serve, monkeypatch):
    monkeypatch.setattr(planted.Planted, "lag_s", 0.005)
    found = serve("benchmark.rate=5", "budget_s=60")
    assert codes(found) == ["generator_late"] and found.metrics["serve/median_ms"] == pytest.approx(15)


def test_batching_and_the_saturated_rate(serve):
    batches = "+model.args.each=0.001", "benchmark.max_batch=10"
    found = serve(*batches, "budget_s=2").metrics
    assert found["serve/max_requests_per_s"] == pytest.approx(10 / 0.02) and "serve/p99_ms" not in found
    waiting = serve(*batches, "benchmark.rate=20", "benchmark.max_wait_ms=100", "budget_s=100").metrics
    assert waiting["serve/mean_batch"] == pytest.approx(1 + 20 * 0.1, rel=0.06)


def test_too_few_requests_give_no_tail_and_no_highest_rate(serve):
    assert "serve/p99_ms" not in serve("benchmark.rate=5", "budget_s=10").metrics
    found = serve("benchmark.limit_ms=5000", "+model.args.fixed=1", "budget_s=10")
    assert "not_confirmed" in codes(found) and "serve/max_requests_per_s" not in found.metrics


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("batch_size=4", "benchmark.max_batch"),
        ("world_size=2", "benchmark.instances=2"),
        ("benchmark.rate=0", "greater than 0"),
    ],
)
def test_settings_that_cannot_apply_are_refused(override, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        compose.plan([*SERVE, override])


def test_instances_get_whole_cores_of_their_own(tmp_path, monkeypatch):
    for cpu in range(8):  # Hyperthreads are numbered after all the cores.
        (folder := tmp_path / f"cpu{cpu}/topology").mkdir(parents=True)
        (folder / "physical_package_id").write_text(str(cpu % 2))
        (folder / "core_id").write_text(str(cpu % 4 // 2))
    monkeypatch.setattr(pinning, "CPUS", tmp_path)
    monkeypatch.setattr(pinning.cgroups, "cpu_quota", lambda: math.inf)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)))
    monkeypatch.setattr(os, "sched_setaffinity", mock.Mock())
    assert [pinning.pin(at, 2, 2) for at in (0, 1)] == [[0, 4, 2, 6], [1, 5, 3, 7]]
    with pytest.raises(Unsupported, match="need 6 cores of their own, and there are 4"):
        pinning.pin(0, 2, 3)


def test_the_price_applies_to_each_phase_s_rate_in_its_own_unit():
    rates = {"train/tokens_per_s": 1000.0, "train/samples_per_s": 10.0, "test/samples_per_s": 50.0}
    found = price.costs(
        "standard", rates | {"test/samples_per_s_low": 25.0, "test/samples_per_s_high": 100.0}, 3.6
    )
    expected = {"train/cost_per_million": 1} | {
        f"test/cost_per_million{end}": cost for end, cost in {"": 20, "_low": 10, "_high": 40}.items()
    }
    assert (
        found.metrics == pytest.approx(expected)
        and "million tokens" in found.scopes["train/cost_per_million"]
    )


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
@pytest.mark.skipif(len(pinning.cores()) < 2, reason="this machine has one core")
def test_two_instances_share_the_requests_and_a_test(tmp_path):
    diary = f"+model.args.diary={tmp_path}/diary"
    sleepy = (
        *TINY,
        "model.target=tests.toys.Sleepy",
        "+model.args.seconds=0.01",
        diary,
        "gpu=cpu",
        "benchmark.instances=2",
    )
    done = command(tmp_path, *sleepy, "benchmark=serve", "benchmark.rate=40", "budget_s=1")
    assert done.returncode == 0 and "2 instances like this" in done.stdout, done.stderr
    calls = np.loadtxt(tmp_path / "diary")
    assert len(set(calls[calls[:, 1].argsort()][-36:, 0])) == 2
    done = command(
        tmp_path, "-m", *sleepy, "benchmark=test", "benchmark.images=64", "price_per_hour=3.6", "budget_s=0.2"
    )
    served, tested = results_in(tmp_path)
    assert served["metrics"]["serve/requests"] == 35 and not set.intersection(
        *map(set, served["environment"]["instance_cpus"])
    )
    assert tested["metrics"]["test/samples_per_s"] == pytest.approx(1600, rel=0.01), done.stderr
    assert tested["metrics"]["test/cost_per_million"] == pytest.approx(1 / 1.6, rel=0.01)


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_tune_finds_that_batching_pays_and_ab_confirms_it(tmp_path):
    fixed = "benchmark.instances=1", "threads=1", "engine=torch", "compile=false", "precision=fp32"
    fixed += ("channels_last=false", "fold_batch_norm=false", "benchmark.max_wait_ms=0")
    done = command(tmp_path, "tune", *SERVE, *fixed, "benchmark.limit_ms=100", "--budget=120", "--json")
    found = json.loads(done.stdout)
    assert found["overrides"] == ["benchmark.max_batch=16"], done.stderr
    assert (
        found["comparisons"][0]["metric"] == "serve/max_requests_per_s"
        and found["comparisons"][0]["high"] < 0.1
    )


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_a_sweep_ranks_only_rates_within_the_same_limit_and_the_report_plots_them(tmp_path):
    swept = "benchmark.limit_ms=50,100", "+model.args.fixed=0.004,0.008", "hydra.sweep.dir=outputs/sweep"
    done = command(tmp_path, "-m", *SERVE, *swept, "budget_s=3")
    rankings = json.loads((tmp_path / "outputs/sweep/summary.json").read_text())["rankings"]
    assert [(each["metric"], len(each["jobs"])) for each in rankings] == [
        ("serve/max_requests_per_s", 2)
    ] * 2, done.stderr
    assert "median" not in done.stdout, "it is of the rate that was offered"
    assert (tmp_path / "outputs/sweep/0/latency-by-rate.png").is_file()


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_ab_says_which_side_has_no_figure(tmp_path):
    sides = "+model.args.fixed=0.01", "+model.args.fixed=0.06"
    done = command(tmp_path, "ab", *sides, *SERVE, "benchmark.limit_ms=50", "--budget=30", "--fail-above=5%")
    assert done.returncode == 1 and "for B, no rate meets the limit" in " ".join(done.stdout.split())
