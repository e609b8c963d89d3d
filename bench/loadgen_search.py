"""Find the highest rate with MLPerf's LoadGen, in its Server scenario, and a plain ONNX Runtime session."""

import queue
import re
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from runner.spec.extras import disable_telemetry

START = 0.75
"""The first rate, as a share of the throughput."""
FIRST_STEPS, STEP = (1.15, 1.1), 1.07
Inputs = dict[str, np.ndarray]


class Search:
    """Raises the rate after a run of LoadGen that meets the limit, and lowers it after one that does not.

    Unlike bisection, that recovers from a run in a fast or a slow spell of the machine.
    """

    def __init__(self, file: str, samples: list[Inputs], limit_ms: float, threads: int) -> None:
        disable_telemetry()
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.force_spinning_stop", "1")
        session = onnxruntime.InferenceSession(file, options)
        self._answer: Callable[[int], object] = lambda index: session.run(None, samples[index])
        self._count, self._limit_ms = len(samples), limit_ms
        began = time.perf_counter()
        for index in range(count := 500):
            self._answer(index % len(samples))
        self._rates = [START * count / (time.perf_counter() - began)]

    @property
    def highest_rate(self) -> float:
        return statistics.geometric_mean(self._rates[len(FIRST_STEPS) :])

    def step(self, seconds: float) -> None:
        p99_ms = self._p99_ms(rate := self._rates[-1], seconds)
        print(f"  LoadGen at {rate:.1f} requests/s: p99 {p99_ms:.1f} ms", flush=True)
        factor = (*FIRST_STEPS, STEP)[min(len(self._rates) - 1, len(FIRST_STEPS))]
        self._rates.append(rate * factor if p99_ms <= self._limit_ms else rate / factor)

    def _p99_ms(self, rate: float, seconds: float) -> float:
        import mlperf_loadgen as loadgen

        waiting: queue.SimpleQueue[Any] = queue.SimpleQueue()

        def work() -> None:
            for sample in iter(waiting.get, None):
                self._answer(sample.index)
                loadgen.QuerySamplesComplete([loadgen.QuerySampleResponse(sample.id, 0, 0)])

        settings, log = loadgen.TestSettings(), loadgen.LogSettings()
        settings.scenario, settings.mode = loadgen.TestScenario.Server, loadgen.TestMode.PerformanceOnly
        settings.server_target_qps, settings.server_target_latency_ns = rate, int(1e6 * self._limit_ms)
        settings.min_duration_ms, settings.min_query_count = int(1000 * seconds), 1
        settings.schedule_rng_seed = settings.sample_index_rng_seed = time.time_ns()
        (worker := threading.Thread(target=work)).start()
        system = loadgen.ConstructSUT(lambda samples: list(map(waiting.put, samples)), lambda: None)
        library = loadgen.ConstructQSL(self._count, self._count, lambda _: None, lambda _: None)
        with tempfile.TemporaryDirectory() as folder:
            log.log_output.outdir, log.enable_trace = folder, False
            loadgen.StartTestWithLogSettings(system, library, settings, log)
            summary = Path(folder, "mlperf_log_summary.txt").read_text()
        waiting.put(None)
        worker.join()
        loadgen.DestroyQSL(library)
        loadgen.DestroySUT(system)
        return float(re.findall(r"99\.00 percentile latency \(ns\)\s*: (\d+)", summary)[0]) / 1e6
