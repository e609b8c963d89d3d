"""Contention, from made-up scheduler statistics and from real ones."""

import os
import subprocess
import sys
import time

import pytest

from runner.analysis import aggregate
from runner.result import RunWarning, Section
from runner.runtime import roofline
from runner.runtime.cost import Cost
from runner.runtime.devices import CpuDevice
from runner.runtime.hardware import contention
from runner.runtime.hardware.contention import Contention, ContentionMeter
from runner.spec.run import Roofline
from tests.support import TINY, codes, measured

BUSY = Contention(wanted_s=1.0, waited_s=0.5, stolen_s=0.1)


@pytest.mark.parametrize(
    ("waited", "busy", "stolen", "other_ranks", "share"),
    [(0, 2, 0, 0, 0), (1, 2, 0, 0, 0.5), (1, 1, 0, 0, 0), (0, 1, 1, 0, 0.5), (1, 2, 0, 1, 0)],
    ids=["others on another core", "others on this core", "its own threads", "steal time", "another rank"],
)
def test_only_time_lost_to_other_work_counts(monkeypatch, waited, busy, stolen, other_ranks, share):
    readings = {
        "_thread_waits": [{"1": 5.0}, {"1": 5.0 + waited}],
        "_busy_and_stolen": [(0, 0), (busy, stolen)],
        "_children_seconds": [0, 0],
    }
    for name, values in readings.items():
        monkeypatch.setattr(contention, name, lambda *_, values=values: values.pop(0))
    monkeypatch.setattr(time, "process_time", [1.0, 0.0].pop)
    assert ContentionMeter().read(other_ranks).share == share


@pytest.mark.slow
def test_a_busy_process_on_the_same_core_is_seen():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
        try:
            meter, until = ContentionMeter(), time.process_time() + 0.3
            while time.process_time() < until:
                pass
            found = meter.read()
        finally:
            other.kill()
            os.sched_setaffinity(0, allowed)
    assert found.is_notable


@pytest.mark.slow
def test_a_run_warns_with_the_share(tmp_path, monkeypatch):
    monkeypatch.setattr(ContentionMeter, "read", lambda *_: BUSY)
    found = measured(tmp_path, *TINY, "benchmark=latency", "benchmark.iterations=3")
    assert "60% of the CPU time" in found.warnings[codes(found).index("contended")].message
    assert (found.metrics["latency/cpu_wait_share"], found.metrics["latency/cpu_steal_share"]) == (0.5, 0.1)


def test_noise_is_put_down_to_other_work_only_if_there_was_some():
    def codes(*others):
        warnings = [RunWarning("noisy", "test: uneven.", "", "test"), *others]
        return [each.code for each in aggregate.merge([Section(warnings=warnings)]).warnings]

    assert codes() == ["noisy"] and codes(BUSY.warning("test")) == ["contended"]


def test_ceilings_taken_under_contention_are_not_cached_and_judge_no_row(tmp_path, monkeypatch):
    monkeypatch.setattr(ContentionMeter, "read", lambda *_: BUSY)
    monkeypatch.setattr(roofline, "_compute_trials", lambda *_: [(1e9, "a trial")])
    monkeypatch.setattr(roofline, "_bandwidth", lambda device: 9e9)
    said = []
    found = roofline.ceilings(CpuDevice(), "fp32", Roofline(cache=tmp_path, refresh=False), said.append)
    assert not list(tmp_path.iterdir()) and "not cached" in said[0]
    assert found.columns("forward", Cost(1, 1, 1), 1.0)["forward_roof_share"] is None
