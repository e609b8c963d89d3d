"""Quantize an ONNX file to int8, with ONNX Runtime's own quantizers."""

from pathlib import Path
from typing import Any

import onnx
import onnx.version_converter
from onnxruntime import quantization
from onnxruntime.quantization import QuantType

from runner.runtime.engines.conversion.export import ExportedFile
from runner.runtime.engines.conversion.file_engine import CalibrationSet
from runner.runtime.engines.conversion.onnx_export import ONE_FILE_MB
from runner.runtime.hardware.host import int8_sums_saturate

PER_CHANNEL_OPSET = 13
PRODUCTS = ["MatMul", "Gemm"]
STATIC_OPERATORS = [*PRODUCTS, "Conv", "Add", "Relu", "Clip", "MaxPool", "AveragePool", "GlobalAveragePool"]
"""Others stay in floating point. A detector's Concat, for one, joins outputs of very different ranges."""


def options(method: str, for_tensorrt: bool) -> dict[str, Any]:
    # A tensor's range is the mean of the batches' ranges. Their extremes would be set by outliers.
    # That would clip half of a classifier's best scores, so a Gemm gives its output in floating point.
    extra = {"CalibMovingAverage": True, "OpTypesToExcludeOutputQuantization": ["Gemm"]}
    if for_tensorrt:  # It takes only symmetric, signed activations, and biases in floating point.
        extra |= {"ActivationSymmetric": True, "QuantizeBias": False, "DedicatedQDQPair": True}
        operators = [*PRODUCTS, "Conv", "Add"]
        return {"activation_type": QuantType.QInt8, "op_types_to_quantize": operators, "extra_options": extra}
    if method == "static":
        chosen = {
            "activation_type": QuantType.QUInt8,
            "op_types_to_quantize": STATIC_OPERATORS,
            "extra_options": extra,
        }
    else:
        chosen = {"op_types_to_quantize": PRODUCTS}
    return chosen | {"reduce_range": int8_sums_saturate()}


def write(file: ExportedFile, path: Path, calibration: CalibrationSet, chosen: dict[str, Any]) -> None:
    # Given a path, the quantizers would write their temporary files beside it.
    model = onnx.load(file.path, "protobuf")
    if any(
        each.domain in ("", "ai.onnx") and each.version < PER_CHANNEL_OPSET for each in model.opset_import
    ):
        model = onnx.version_converter.convert_version(model, PER_CHANNEL_OPSET)
    del model.graph.value_info[:]  # They transpose weights, and then trip over the recorded shapes.
    chosen = chosen | {"per_channel": True, "use_external_data_format": file.megabytes > ONE_FILE_MB}
    if calibration.batches:
        quantization.quantize_static(model, path, _Reader(calibration), **chosen)
    else:
        quantization.quantize_dynamic(model, path, **chosen)


class _Reader(quantization.CalibrationDataReader):
    def __init__(self, calibration: CalibrationSet) -> None:
        self._batches = iter(calibration.arrays())

    def get_next(self) -> dict[str, Any] | None:
        return next(self._batches, None)
