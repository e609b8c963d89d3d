"""Find the highest rate with MLPerf's LoadGen, in its Server scenario, and a plain ONNX Runtime session."""

import queue
import re
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from runner.spec.extras import disable_telemetry

Inputs = dict[str, np.ndarray]


class Search:
    """Bisects the rate, one run of LoadGen at a time."""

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
        saturated = count / (time.perf_counter() - began)
        self._low, self._high = 0.4 * saturated, 1.1 * saturated

    @property
    def highest_rate(self) -> float:
        return (self._low + self._high) / 2

    def step(self, seconds: float) -> None:
        p99_ms = self._p99_ms(rate := self.highest_rate, seconds)
        print(f"  LoadGen at {rate:.1f} requests/s: p99 {p99_ms:.1f} ms", flush=True)
        self._low, self._high = (rate, self._high) if p99_ms <= self._limit_ms else (self._low, rate)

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
