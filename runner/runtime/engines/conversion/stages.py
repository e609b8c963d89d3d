"""Run the stages that come before the clock: time each one, cache its files, and explain its failure."""

import contextlib
import hashlib
import re
import shutil
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Literal

from filelock import FileLock

from runner.errors import InputError, Unsupported, first_line, shortened
from runner.runtime import model_code
from runner.runtime.devices.out_of_memory import CERTAIN, is_certainly_out_of_memory
from runner.runtime.engines.base import InferenceRequest
from runner.runtime.engines.conversion.child_process import run_in_child
from runner.spec.run import RunSpec

Stage = Literal["export", "quantize", "setup"]
LABELS = {"export": "exporting the model", "quantize": "quantizing", "setup": "setting up the engine"}
_OPERATOR = re.compile(r"No ONNX function found for <OpOverload\(op='([\w.]+)'|[Oo]perator '(\w+::\w+)'")
_LIBRARY_FRAME = re.compile(r"-packages/(torch|onnx\w*|sympy)/|/runner/runtime/|/contextlib.py|^<")


@dataclass(frozen=True)
class Stages:
    """Times the stages of one run, and keeps what they make in `engine_cache`."""

    spec: RunSpec
    request: InferenceRequest
    can_fork: bool
    """Whether a conversion may run in a forked child, in which CUDA does not work."""

    @contextlib.contextmanager
    def timed(self, stage: Stage) -> Iterator[None]:
        self.request.progress(LABELS[stage])
        began = time.perf_counter()
        yield
        self._add(f"engine/{stage}_seconds", time.perf_counter() - began)

    def cached(self, stage: Stage, key: Sequence[object], write: Callable[[Path], object]) -> Path:
        """Return the folder for a key. `write` fills a new one, which appears whole or not at all."""
        own_code = model_code.digest(sorted(Path(__file__).parents[1].rglob("*.py")))
        digest = hashlib.sha256(repr([*key, own_code]).encode()).hexdigest()[:24]
        folder = self.spec.engine_cache.absolute() / f"{stage}-{digest}"
        is_cached = folder.is_dir()
        self._add("engine/cache_hits", is_cached)
        self._add("engine/cache_misses", not is_cached)
        if not is_cached:
            in_child = self.can_fork and stage != "setup"
            self._write(folder, (lambda draft: run_in_child(partial(write, draft))) if in_child else write)
        return folder

    def _write(self, folder: Path, write: Callable[[Path], object]) -> None:
        draft = folder.with_suffix(".draft")
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_suffix(".lock")):
                if folder.is_dir():  # Another process has just written it.
                    return
                shutil.rmtree(draft, ignore_errors=True)  # A killed run may have left one.
                draft.mkdir()
                try:
                    write(draft)
                    draft.rename(folder)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
        except OSError as error:
            cache = self.spec.engine_cache
            raise InputError(
                f"Cannot write in engine_cache={cache}: {error.strerror or error}. Choose another."
            ) from error

    def _add(self, metric: str, amount: float) -> None:
        metrics = self.request.section.metrics
        metrics[metric] = metrics.get(metric, 0) + amount


def versions(*libraries: str) -> list[str]:
    return list(map(metadata.version, libraries))


@contextlib.contextmanager
def refusing(what: str, remedy: str) -> Iterator[None]:
    """Turn a library's failure to take the model into `Unsupported`, so that a sweep skips the job."""
    try:
        yield
    except (InputError, OSError):
        raise
    except Exception as error:  # These libraries' errors share no other base class.
        if is_certainly_out_of_memory(error):
            raise
        if CERTAIN.search(str(error)):  # ONNX Runtime's errors are not RuntimeErrors.
            raise MemoryError(shortened(str(error))) from error
        traceback.print_exc()
        raise Unsupported(f"{what}: {_cause(error)}. {remedy}") from error


def _cause(error: BaseException) -> str:
    """Name the operator that failed, or else give the innermost error and the model's line that raised it."""
    while not (operator := _OPERATOR.search(str(error))) and error.__cause__:
        error = error.__cause__
    if operator:
        return f"the operator {operator[1] or operator[2]} has no ONNX form"
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.name == "forward"]
    if frames := [each for each in frames if not _LIBRARY_FRAME.search(each.filename)]:
        last = frames[-1]
        return f"{first_line(error, 200)}, at `{last.line}` ({Path(last.filename).name}, line {last.lineno})"
    # OpenVINO starts with the places in its own source, and ends with a summary.
    text = str(error).rpartition("Summary:")[2]
    return (
        shortened(re.sub(r"(Exception from|Check .* failed at) \S+:\d+:", "", text)) or type(error).__name__
    )
