import signal
from multiprocessing import Pipe

from runner.workers import handle
from runner.workers.messages import ListGpus
from runner.workers.output_mask import OutputMask


def test_a_signal_that_reaches_the_worker_a_moment_before_us_is_an_interruption(monkeypatch):
    pauses = []
    monkeypatch.setattr(handle.time, "sleep", pauses.append)
    monkeypatch.setattr(handle, "kill_group", lambda pid: None)
    (events, worker), (control, server) = Pipe(), Pipe()
    worker.close()
    server.send(-signal.SIGTERM)
    running = handle.WorkerHandle(0, events, control, lambda: bool(pauses), print, OutputMask(ListGpus(), {}))
    assert running.wait_for_reply(None) is None and running.report.ending.status == "interrupted"
