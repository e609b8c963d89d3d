"""Convert a model for ONNX Runtime, and load it into a session."""

import functools
from functools import partial
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
import torch

from runner import scratch
from runner.errors import Unsupported
from runner.inputs.trees import tensors
from runner.models.network import Network
from runner.models.onnx import graph
from runner.runtime.engines.base import InferenceRequest
from runner.runtime.engines.conversion.export import ExportedFile
from runner.runtime.engines.conversion.file_engine import (
    CalibrationSet,
    FileEngine,
    FileFunction,
    LoadedModel,
    NamedTensors,
)
from runner.runtime.engines.conversion.onnx_export import FILE, ONE_FILE_MB
from runner.runtime.engines.conversion.stages import Stages
from runner.runtime.engines.generation import Generation
from runner.runtime.engines.onnxruntime import product_types, providers
from runner.runtime.engines.onnxruntime.binding import SessionBinding
from runner.runtime.hardware import host
from runner.runtime.product_types import MacsByType
from runner.spec import onnx_file


class OnnxRuntimeEngine(FileEngine):
    """`engine=onnxruntime`."""

    title = "ONNX Runtime"
    method_for_products = "dynamic"

    def check(self) -> None:
        providers.choose(self.spec, self.device)

    def generation(self, network: Network, request: InferenceRequest) -> Generation:
        # An optional extra.
        from runner.runtime.engines.onnxruntime.genai.generation import OnnxRuntimeGeneration

        return OnnxRuntimeGeneration(network, request, self.spec, self.device)

    @property
    def _provider(self) -> str:
        return providers.choose(self.spec, self.device)

    def convert(
        self, file: ExportedFile, stages: Stages, method: str | None, calibration: CalibrationSet
    ) -> ExportedFile:
        if method:
            return self._quantized(file, stages, method, calibration)
        if self._provider == providers.CUDA and self.spec.precision == "fp16":
            with stages.timed("export"):
                key = [file.key, "fp16", onnxruntime.__version__]
                return file.replaced_by(stages.cached("export", key, partial(_write_fp16, file)) / FILE)
        return file

    def _quantized(
        self, file: ExportedFile, stages: Stages, method: str, calibration: CalibrationSet
    ) -> ExportedFile:
        if self.device.is_gpu and method != "static":
            raise Unsupported(
                "ONNX Runtime quantizes a transformer dynamically, which runs only on a CPU. "
                "Pass precision=fp16 in place of quantize=int8, or engine=torch."
            )
        with stages.timed("quantize"):
            from runner.runtime.engines.onnxruntime import quantization

            chosen = quantization.options(method, for_tensorrt=self.device.is_gpu)
            stages.request.section.environment["reduce_range"] = chosen.get("reduce_range", False)
            key = [file.key, onnxruntime.__version__, chosen, calibration.digest]
            folder = stages.cached(
                "quantize", key, lambda draft: quantization.write(file, draft / FILE, calibration, chosen)
            )
        return file.replaced_by(folder / FILE)

    def load(self, file: ExportedFile, stages: Stages, profiled: bool) -> LoadedModel:
        provider, options, path, cache = self._provider, self._options(), file.path, None
        key = [file.key, onnxruntime.__version__, provider]
        if provider == providers.CPU:
            key.append(str(sorted(host.cpu_flags())))
            path = stages.cached("setup", key, partial(self._write_optimized, file)) / FILE
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        elif provider == providers.TENSORRT:  # It fills the folder itself, and does not look at the weights.
            providers.load_tensorrt()
            sizes = [batch.size for batch in stages.request.batches]
            shapes = [list(each.shape) for each in tensors(stages.request.batches[0].inputs)]
            key.append(str([self.spec.precision, self.device.identity(), sizes, shapes]))
            cache = stages.left_to_the_engine(key)
        if profiled:
            options.enable_profiling = True
            options.profile_file_prefix = str(scratch.folder_until_exit() / "profile")
        tensor_cores = self.device.is_gpu and (self.spec.precision != "fp32" or _is_half(file))

        def new_session() -> Any:
            chosen = providers.with_options(provider, self.spec, self.device, cache, tensor_cores)
            # By default a session whose provider fails starts again on the CPU.
            session = onnxruntime.InferenceSession(path, options, chosen, enable_fallback=0)
            stages.request.section.add(providers.read_back(session, provider))
            return session

        # On a GPU, a session plans every convolution again whenever the shape changes, so each shape has one.
        session = new_session if self.device.is_gpu else functools.cache(new_session)
        observe = partial(self._macs_by_type, path, provider, tensor_cores)
        return lambda inputs, any_shape: SessionBinding(
            session(), self.device, observe, None if any_shape else inputs
        )

    def load_plainly(self, file: ExportedFile) -> FileFunction:
        session = onnxruntime.InferenceSession(file.path, self._options(), [providers.CPU])
        names = [each.name for each in session.get_inputs()]
        return lambda inputs: [
            torch.from_numpy(each)
            for each in session.run(None, {name: inputs[name].numpy() for name in names})
        ]

    def _macs_by_type(
        self, path: Path, provider: str, tensor_cores: bool, inputs: NamedTensors
    ) -> MacsByType | None:
        if provider == providers.CPU:
            return product_types.on_cpu(path, inputs)
        if provider == providers.TENSORRT:  # It chooses a type for each layer, and does not say which.
            return None
        return product_types.with_cuda(path, tensor_cores and self.device.has_tf32, inputs)

    def _options(self) -> Any:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        options.use_deterministic_compute = self.spec.cudnn.deterministic and self.device.is_gpu
        entries = {
            "session.force_spinning_stop": True,  # Or its idle threads take cores from whatever runs next.
            "session.set_denormal_as_zero": self.spec.flush_denormals and not self.device.is_gpu,
            "session.record_ep_graph_assignment_info": self.device.is_gpu,
        }
        for name, value in entries.items():
            options.add_session_config_entry(name, str(int(value)))
        return options

    def _write_optimized(self, file: ExportedFile, folder: Path) -> None:
        """Write the graph as ONNX Runtime fuses it and lays it out for this CPU."""
        options = self._options()
        options.optimized_model_filepath, options.log_severity_level = str(folder / FILE), 3
        entry = "session.optimized_model_external_initializers_file_name"
        options.add_session_config_entry(entry, f"{FILE}.data")
        onnxruntime.InferenceSession(file.path, options, [providers.CPU])


def _is_half(file: ExportedFile) -> bool:
    types = graph.weights_by_type(onnx_file.read(file.path)).most_common(1)
    return bool(types) and types[0][0] in ("fp16", "bf16")


def _write_fp16(file: ExportedFile, folder: Path) -> None:
    from onnxruntime.transformers.float16 import convert_float_to_float16
    from onnxruntime.transformers.onnx_model import OnnxModel

    model = OnnxModel(convert_float_to_float16(onnx.load(file.path, "protobuf"), keep_io_types=True))
    model.save_model_to_file(str(folder / FILE), use_external_data_format=file.megabytes > ONE_FILE_MB)
