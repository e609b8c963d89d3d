"""Run the stages that come before the clock: time each one, cache its files, and explain its failure."""

import contextlib
import hashlib
import math
import re
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Literal

from runner.errors import InputError, Unsupported, first_line, shortened
from runner.result.store import DISK_FULL
from runner.runtime import engine_cache, full_disk, model_code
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
    _engines_folders: list[Path] = field(default_factory=list)

    @contextlib.contextmanager
    def timed(self, stage: Stage) -> Iterator[None]:
        self.request.progress(LABELS[stage])
        began = time.perf_counter()
        yield
        self._add(f"engine/{stage}_seconds", time.perf_counter() - began)

    def cached(self, stage: Stage, key: Sequence[object], write: Callable[[Path], object]) -> Path:
        """Return the folder for a key, verified. If there is none, `write` fills one."""
        own_code = model_code.digest(sorted(Path(__file__).parents[1].rglob("*.py")))
        digest = hashlib.sha256(repr([*key, own_code]).encode()).hexdigest()[:24]
        folder = self.spec.engine_cache.absolute() / f"{stage}-{digest}"
        in_child = self.can_fork and stage != "setup"
        with self._writing():
            state = engine_cache.ensure(
                folder, (lambda draft: run_in_child(partial(write, draft))) if in_child else write
            )
        self._add("engine/cache_hits", state == "whole")
        self._add("engine/cache_misses", state != "whole")
        if state == "damaged":
            self.request.section.notes.append(
                f"{folder.name} in engine_cache was damaged, and is built anew."
            )
        self._trim()
        return folder

    def left_to_the_engine(self, key: Sequence[object]) -> Path:
        """Return a folder that the engine fills as it first runs. Call `record_engines_files` after that."""
        self._engines_folders.append(self.cached("setup", key, lambda _: None))
        return self._engines_folders[-1]

    def record_engines_files(self) -> None:
        for folder in self._engines_folders:
            with self._writing():
                full_disk.check(folder)
                engine_cache.record(folder, folder)
            self._trim()

    def _trim(self) -> None:
        engine_cache.trim(self.spec.engine_cache, 1e9 * (self.spec.engine_cache_gb or math.inf))

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except ChildProcessError:
            raise
        except OSError as error:
            place, cause = f"engine_cache={self.spec.engine_cache}", error.strerror or error
            if error.errno not in DISK_FULL:
                raise InputError(f"Cannot write in {place}: {cause}. Choose another.") from error
            raise InputError(
                f"The disk is full ({cause}), for {place} or for temporary files in {tempfile.gettempdir()}. "
                "Free some space, or choose another engine_cache or TMPDIR."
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
