"""`model=onnx`: the user's own ONNX file."""

from dataclasses import replace
from typing import Any

from runner.models import own_module
from runner.models.batch_axis import TimeFirst
from runner.models.network import BuildOptions, Network
from runner.models.onnx import inputs
from runner.spec import onnx_file
from runner.spec.model import OnnxSpec

NOTABLE_TYPE_SHARE = 0.05


def build(spec: OnnxSpec, options: BuildOptions) -> Network:
    from runner.models.onnx.module import OnnxModule  # Only a worker, never the fork server, loads an engine.

    module = OnnxModule(spec.path, onnx_file.read(spec.path))
    try:
        network = _network(module, spec, options)
    except TimeFirst:
        module.inputs = [each.with_batch_second() for each in module.inputs]
        network = _network(module, spec, options)
    counts = module.weights.most_common()
    types = "+".join(name for name, count in counts if count > NOTABLE_TYPE_SHARE * module.weight_count)
    details = {} if types in ("", "fp32") else {"weight_type": types}
    return replace(network, file=module, notes=(), details=details)  # Its notes are about training.


def _network(module: Any, spec: OnnxSpec, options: BuildOptions) -> Network:
    own = inputs.signature(module.inputs, spec, bool(spec.input_size or spec.inputs or options.example))
    return own_module.network(module, spec.name or spec.path.stem, spec, options, own)


def check(spec: OnnxSpec) -> None:
    onnx_file.files(spec.path, model := onnx_file.read(spec.path))
    inputs.declared(model)
