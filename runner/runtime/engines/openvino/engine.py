"""Convert a model to OpenVINO's format, with NNCF for int8, and compile it for the CPU."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import openvino
import torch

from runner.config.conflicts import OPENVINO_ON_A_GPU
from runner.errors import Unsupported
from runner.result import RunWarning, Section
from runner.runtime.engines.conversion.export import ExportedFile
from runner.runtime.engines.conversion.file_engine import (
    CalibrationSet,
    FileEngine,
    FileFunction,
    LoadedModel,
    NamedTensors,
)
from runner.runtime.engines.conversion.stages import Stage, Stages, versions
from runner.runtime.engines.openvino import product_types
from runner.runtime.engines.openvino.binding import RequestBinding
from runner.runtime.hardware import host
from runner.runtime.product_types import MacsByType

FILE = "model.xml"
TYPES = {"fp32": "f32", "tf32": "f32", "fp16": "f16", "bf16": "bf16"}


class OpenVinoEngine(FileEngine):
    """`engine=openvino`."""

    title = "OpenVINO"
    method_for_products = "weight-only"
    _has_started_threads = False
    """Once it has in this process, a forked child would wait for them for ever."""

    def check(self) -> None:
        if self.device.is_gpu:
            raise Unsupported(OPENVINO_ON_A_GPU)

    def convert(
        self, file: ExportedFile, stages: Stages, method: str | None, calibration: CalibrationSet
    ) -> ExportedFile:
        key = [file.key, versions("openvino", "nncf"), method, calibration.digest]
        stage: Stage = "quantize" if method else "export"
        stages = replace(stages, can_fork=not OpenVinoEngine._has_started_threads)
        with stages.timed(stage):
            return file.replaced_by(
                stages.cached(stage, key, partial(_write, file, method, calibration)) / FILE
            )

    def load(self, file: ExportedFile, stages: Stages, profiled: bool) -> LoadedModel:
        return partial(self._compile, file, stages, profiled)

    def load_plainly(self, file: ExportedFile) -> FileFunction:
        config = {"INFERENCE_PRECISION_HINT": "f32", "ENABLE_CPU_PINNING": False}
        compiled = _core().compile_model(file.path, "CPU", config)
        names = {name for each in compiled.inputs for name in each.names}
        return lambda inputs: [
            torch.from_numpy(each)
            for each in compiled({name: inputs[name].numpy() for name in names & inputs.keys()}).to_tuple()
        ]

    def _compile(
        self, file: ExportedFile, stages: Stages, profiled: bool, inputs: NamedTensors, any_shape: bool
    ) -> RequestBinding:
        OpenVinoEngine._has_started_threads = True
        core, threads = _core(), torch.get_num_threads()
        model = core.read_model(file.path)
        names = [next(name for name in inputs if name in each.names) for each in model.inputs]
        shapes = {index: list(inputs[name].shape) for index, name in enumerate(names)}
        of_any_shape = model.clone() if any_shape else None
        model.reshape(shapes)
        config: dict[str, Any] = {
            "PERFORMANCE_HINT": "LATENCY",
            "NUM_STREAMS": 1,
            "INFERENCE_PRECISION_HINT": TYPES[self.spec.precision],  # Left alone, it picks bf16 if it can.
            "INFERENCE_NUM_THREADS": threads,
            "ENABLE_HYPER_THREADING": threads > host.usable_cores(),
            "ENABLE_CPU_PINNING": False,  # The other engines do not pin, and ranks would share cores.
            "CPU_DENORMALS_OPTIMIZATION": self.spec.flush_denormals,
            "PERF_COUNT": profiled,
        }
        compile_model = partial(self._cached, file, stages, config, profiled)
        compiled = compile_model(of_any_shape or model)
        self._read_back(compiled, stages, threads)
        products = product_types.source_products(model)

        def observe() -> MacsByType | None:
            """The graph for any shape does not show its sizes, so the one for this shape gives the types."""
            return product_types.macs_by_type(compile_model(model) if any_shape else compiled, products)

        return RequestBinding(compiled, names, profiled, observe)

    def _cached(
        self, file: ExportedFile, stages: Stages, config: dict[str, Any], profiled: bool, model: Any
    ) -> Any:
        """Compile the model. OpenVINO keeps it in the cache's folder itself, from its first use."""
        shapes = [str(each.partial_shape) for each in model.inputs]
        compile_model = partial(_core().compile_model, model, "CPU")
        key = [file.key, shapes, config, sorted(host.cpu_flags())]
        folder = stages.cached("setup", key, lambda draft: compile_model(config | {"CACHE_DIR": str(draft)}))
        # A cached model has lost its nodes' origins.
        return compile_model(config if profiled else config | {"CACHE_DIR": str(folder)})

    def _read_back(self, compiled: Any, stages: Stages, asked_threads: int) -> None:
        precision, section = self.spec.precision, stages.request.section
        if (found := compiled.get_property("INFERENCE_PRECISION_HINT").to_string()) != TYPES[precision]:
            raise Unsupported(
                f"OpenVINO has no {precision} on this CPU, and would compute in {found}. Pass precision=fp32."
            )
        threads = section.environment["threads"] = compiled.get_property("INFERENCE_NUM_THREADS")
        if threads != asked_threads:
            message = f"No effect: threads={asked_threads}. OpenVINO uses {threads} on this CPU."
            section.add(Section(warnings=[RunWarning("no_effect", message, "Pass threads=auto.")]))


@cache
def _core() -> Any:
    """Return the process's one Core.

    Each Core installs a stack for signal handlers, and puts back the previous one when it is destroyed. If
    two end in the order in which they began, that stack is freed memory, and the next signal crashes.
    """
    return openvino.Core()


def _write(file: ExportedFile, method: str | None, calibration: CalibrationSet, folder: Path) -> None:
    model = _core().read_model(file.path)
    if method:
        import nncf

        if method == "static":
            used = {name for each in model.inputs for name in each.names}
            batches = [{name: batch[name] for name in used & batch.keys()} for batch in calibration.arrays()]
            model = nncf.quantize(model, nncf.Dataset(batches), subset_size=len(batches))
        else:
            model = nncf.compress_weights(model)
    openvino.save_model(model, folder / FILE, compress_to_fp16=False)
