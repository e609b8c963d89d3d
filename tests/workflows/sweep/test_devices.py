"""Taking turns on a device, and spreading jobs over several."""

import itertools
import subprocess
import sys
import threading
import time

import pytest

from runner import cli
from runner.reporting.progress import ProgressLine
from runner.result import Section
from runner.spec import validation
from runner.workers.device_lock import CPU, DeviceLock
from runner.workers.handle import WorkerReport
from runner.workers.launcher import Launcher
from runner.workers.messages import Ending, Measure
from runner.workflows import executor
from tests.servers import wait_until
from tests.support import HANG_S, TINY, child_environ, results_in, started


def test_a_waiting_run_goes_before_a_sweep_s_next_job():
    said, order = [], []

    def other():
        with DeviceLock(lambda: False, said.append) as turn:
            turn.acquire([CPU], "other")
            order.append("other")

    with DeviceLock(lambda: False, print) as sweep:
        sweep.acquire([CPU], "job 1")
        (thread := threading.Thread(target=other)).start()
        wait_until(lambda: said)
        sweep.acquire([CPU], "job 2")
        order.append("job 2")
    thread.join()
    assert order == ["other", "job 2"] and "job 1; process" in said[0]


def test_another_device_is_free_and_a_wait_can_be_interrupted():
    said = []
    with DeviceLock(lambda: False, print) as first, DeviceLock(lambda: bool(said), said.append) as second:
        first.acquire(["GPU-a"], "first")
        second.acquire(["GPU-b"], "second")
        assert not said
        second.acquire(["GPU-b", "GPU-a"], "second")
    assert "Waiting for GPU-a" in said[0]


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_a_second_command_waits_says_so_and_goes_on_when_the_holder_is_killed(tmp_path):
    hold = (
        "from runner.workers.device_lock import *\n"
        "lock = DeviceLock(bool, print); lock.acquire([CPU], 'x'); print(); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", hold], env=child_environ(), **pipes) as holder:
        holder.stdout.readline()
        with started(tmp_path, *TINY, "gpu=cpu", "benchmark=train") as (run, printed):
            wait_until(lambda: "\n" in printed()[1])
            assert f"another run is timing (x; process {holder.pid}" in printed()[1].splitlines()[0]
            assert not list(tmp_path.rglob("worker.log"))
            holder.kill()
            run.wait(HANG_S)
    assert [result["status"] for result in results_in(tmp_path)] == ["ok"]


@pytest.fixture
def cards(monkeypatch, tmp_path):
    """Three pretend GPUs, the last of another kind. Each job's card, start and end are noted."""
    spans = []

    def run(self, order, *rest):
        if isinstance(order, Measure):
            began = time.monotonic()
            time.sleep(0.4)
            spans.append((order.spec.gpu, began, time.monotonic()))
        gpus = [{"uuid": str(index), "name": name} for index, name in enumerate(["H100", "H100", "K40"])]
        return WorkerReport(
            1, Section(tables={} if isinstance(order, Measure) else {"gpus": gpus}), Ending("ok")
        )

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(validation, "has_cuda_driver", lambda: True)
    monkeypatch.setattr(executor, "preload", lambda specs: [])
    for name, stand_in in {"run": run, "start": lambda *_: None, "wait_until_ready": lambda _: True}.items():
        monkeypatch.setattr(Launcher, name, stand_in)
    return spans


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_a_pool_runs_jobs_at_once_but_one_to_a_card(cards, tmp_path, monkeypatch):
    first_two, run = threading.Barrier(2, timeout=HANG_S), Launcher.run

    def meet_then_run(self, order, *rest):
        if isinstance(order, Measure) and order.spec.seed <= 2:
            first_two.wait()
        return run(self, order, *rest)

    monkeypatch.setattr(Launcher, "run", meet_then_run)
    assert cli.main(["-m", "seed=1,2,3,4,5", "gpu_pool=[0,1]"]) == 0
    overlapping = [a[0] == b[0] for a, b in itertools.combinations(cards, 2) if a[1] < b[2] and b[1] < a[2]]
    assert len(cards) == 5 and not first_two.broken and not any(overlapping)
    results = results_in(tmp_path)
    assert sorted(result["config"]["seed"] for result in results) == [1, 2, 3, 4, 5]
    assert all(f"gpu={result['config']['gpu']}" in result["command"].split() for result in results)


@pytest.mark.parametrize(("pool", "message"), [("[1,2]", "mixes H100 and K40"), ("[0,3]", "3 are visible")])
@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_a_pool_of_unlike_or_absent_cards_is_refused(cards, capsys, pool, message):
    assert cli.main(["-m", "seed=1,2", f"gpu_pool={pool}"]) == 2
    assert message in capsys.readouterr().err and not cards


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_a_run_on_two_cards_waits_for_either(cards, monkeypatch):
    said = []
    monkeypatch.setattr(ProgressLine, "say", lambda self, text: said.append(text))
    with DeviceLock(lambda: False, print) as holder:
        holder.acquire(["GPU-1"], "another")
        assert cli.main(["gpu=0"]) == 0 and "Waiting" not in str(said)
        (thread := threading.Thread(target=cli.main, args=[["gpu=[0,1]"]])).start()
        wait_until(lambda: "Waiting for GPU-1" in str(said))
        assert len(cards) == 1
    thread.join()
    assert cards[1][0] == (0, 1)
