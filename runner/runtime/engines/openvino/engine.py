"""Convert a model to OpenVINO's format, with NNCF for int8, and compile it for the CPU."""

from functools import partial
from pathlib import Path
from typing import Any

import openvino
import torch

from runner.config.conflicts import OPENVINO_ON_A_GPU
from runner.errors import Unsupported
from runner.models.network import Network
from runner.runtime.engines.base import InferenceRequest
from runner.runtime.engines.conversion.export import ExportedFile
from runner.runtime.engines.conversion.file_engine import (
    CalibrationSet,
    FileEngine,
    FileFunction,
    LoadedModel,
    NamedTensors,
)
from runner.runtime.engines.conversion.stages import Stage, Stages, versions
from runner.runtime.engines.generation import Generation
from runner.runtime.engines.openvino import product_types, settings
from runner.runtime.engines.openvino.binding import RequestBinding
from runner.runtime.hardware import host
from runner.runtime.product_types import MacsByType

FILE = "model.xml"


class OpenVinoEngine(FileEngine):
    """`engine=openvino`."""

    title = "OpenVINO"
    method_for_products = "weight-only"

    def check(self) -> None:
        if self.device.is_gpu:
            raise Unsupported(OPENVINO_ON_A_GPU)

    def generation(self, network: Network, request: InferenceRequest) -> Generation:
        self.check()
        from runner.runtime.engines.openvino.genai.generation import OpenVinoGeneration  # An optional extra.

        return OpenVinoGeneration(network, request, self.spec)

    def convert(
        self, file: ExportedFile, stages: Stages, method: str | None, calibration: CalibrationSet
    ) -> ExportedFile:
        key = [file.key, versions("openvino", "nncf"), method, calibration.digest]
        stage: Stage = "quantize" if method else "export"
        stages = settings.forking_if_safe(stages)
        with stages.timed(stage):
            return file.replaced_by(
                stages.cached(stage, key, partial(_write, file, method, calibration)) / FILE
            )

    def load(self, file: ExportedFile, stages: Stages, profiled: bool) -> LoadedModel:
        return partial(self._compile, file, stages, profiled)

    def load_plainly(self, file: ExportedFile) -> FileFunction:
        config = {"INFERENCE_PRECISION_HINT": "f32", "ENABLE_CPU_PINNING": False}
        compiled = settings.core().compile_model(file.path, "CPU", config)
        names = {name for each in compiled.inputs for name in each.names}
        return lambda inputs: [
            torch.from_numpy(each)
            for each in compiled({name: inputs[name].numpy() for name in names & inputs.keys()}).to_tuple()
        ]

    def _compile(
        self, file: ExportedFile, stages: Stages, profiled: bool, inputs: NamedTensors, any_shape: bool
    ) -> RequestBinding:
        config = settings.properties(self.spec) | {"PERF_COUNT": profiled}
        model = settings.core().read_model(file.path)
        names = [next(name for name in inputs if name in each.names) for each in model.inputs]
        shapes = {index: list(inputs[name].shape) for index, name in enumerate(names)}
        of_any_shape = model.clone() if any_shape else None
        model.reshape(shapes)
        compile_model = partial(self._cached, file, stages, config, profiled)
        compiled = compile_model(of_any_shape or model)
        settings.read_back(compiled, self.spec, stages.request.section)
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
        compile_model = partial(settings.core().compile_model, model, "CPU")
        key = [file.key, shapes, config, sorted(host.cpu_flags())]
        folder = stages.cached("setup", key, lambda draft: compile_model(config | {"CACHE_DIR": str(draft)}))
        # A cached model has lost its nodes' origins.
        return compile_model(config if profiled else config | {"CACHE_DIR": str(folder)})


def _write(file: ExportedFile, method: str | None, calibration: CalibrationSet, folder: Path) -> None:
    model = settings.core().read_model(file.path)
    if method:
        import nncf

        if method == "static":
            used = {name for each in model.inputs for name in each.names}
            batches = [{name: batch[name] for name in used & batch.keys()} for batch in calibration.arrays()]
            model = nncf.quantize(model, nncf.Dataset(batches), subset_size=len(batches))
        else:
            model = nncf.compress_weights(model)
    openvino.save_model(model, folder / FILE, compress_to_fp16=False)
