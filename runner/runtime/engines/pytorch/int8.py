"""`quantize=int8` in PyTorch, through torchao."""

import platform
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torchao.quantization import Int8WeightOnlyConfig, quantize_
from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e
from torchao.quantization.pt2e.quantizer import x86_inductor_quantizer as x86

from runner.errors import Unsupported
from runner.inputs.batches import Batch
from runner.inputs.sequences import Axes
from runner.inputs.trees import call, filled, tensors
from runner.models.network import Network
from runner.runtime.devices import Device
from runner.runtime.engines.base import Inference, InferenceRequest
from runner.runtime.engines.conversion import trace
from runner.runtime.engines.conversion.export import (
    ExportedFile,
    export,
    has_varying_lengths,
    record_file,
    require_open,
)
from runner.runtime.engines.conversion.flat_module import FlatModule, output_form
from runner.runtime.engines.conversion.stages import Stages, refusing, versions
from runner.runtime.engines.pytorch import steps
from runner.runtime.engines.pytorch.int8_lowering import lowered
from runner.runtime.engines.pytorch.weight_only import WEIGHTS_FILE
from runner.runtime.hardware.host import int8_sums_saturate
from runner.runtime.product_types import MacsByType, ProductCounter
from runner.runtime.settings import autocast
from runner.spec.run import RunSpec

FILE = "model.pt2"
REMEDY = "Try engine=onnxruntime."


def inference(network: Network, request: InferenceRequest, spec: RunSpec, device: Device) -> Inference:
    stages = Stages(spec, request, can_fork=not device.is_gpu)
    if device.is_gpu:
        if spec.freeze_applies:
            raise Unsupported(
                "freeze=true would turn the int8 weights back into constants in fp32. Pass freeze=false."
            )
        observe = partial(_eager_macs, _with_int8_weights(network, stages), request.batches[0], spec, device)
        return Inference(steps.inference(network, spec, device, request.many_shapes), observe)
    if platform.machine() != "x86_64":
        raise Unsupported(f"Runner uses torchao's int8 kernels for x86, and this is another CPU. {REMEDY}")
    if spec.precision not in ("fp32", "tf32"):
        raise Unsupported("quantize=int8 in PyTorch needs precision=fp32 on a CPU.")
    if spec.compile and not spec.freeze:
        raise Unsupported("torch.compile uses int8 kernels only with frozen weights. Pass freeze=true.")
    if has_varying_lengths(request):
        raise Unsupported(f"PyTorch's int8 kernels are made for one length, and the dataset's vary. {REMEDY}")
    step = _Int8Step(network, stages, spec)
    return Inference(
        step,
        partial(step.macs_by_type, request.batches[0]),
        step.file.batch_size is not None,
        open_axes=step.file.open_axes,
        load_file=partial(_as_function, step.file.path),
    )


def _as_function(path: Path) -> Callable[[Any], Any]:
    program = torch.export.load(path).module()
    return lambda inputs: program(*tensors(inputs))


def _eager_macs(network: Network, batch: Batch, spec: RunSpec, device: Device) -> MacsByType | None:
    with torch.no_grad(), autocast(spec, device)(), ProductCounter(device.has_tf32) as counter:
        call(network.module.eval(), batch.inputs)
    return counter.macs_by_type


def _with_int8_weights(network: Network, stages: Stages) -> Network:
    """Quantize the weights of the linear layers, in place. That takes no longer than loading them would."""
    with stages.timed("quantize"):
        traced = trace.trace(network, stages.request.batches[0].inputs)
        has_linear = any(isinstance(each, nn.Linear) for each in network.module.modules())
        if traced.arithmetic.convolutions >= traced.arithmetic.products or not has_linear:
            raise Unsupported(
                f"On a GPU torchao quantizes only nn.Linear layers, and {network.name} does most of its "
                f"arithmetic elsewhere. {REMEDY}"
            )
        before = sum(each.nbytes for each in network.module.parameters()) / 1e6
        with refusing(f"torchao cannot quantize {network.name}", REMEDY):
            quantize_(network.module, Int8WeightOnlyConfig(set_inductor_config=False))
        weights = network.module.state_dict()
        key = [traced.digest, versions("torch", "torchao")]
        path = stages.cached("quantize", key, lambda d: torch.save(weights, d / WEIGHTS_FILE)) / WEIGHTS_FILE
    file = ExportedFile((path,), path.parent.name, None, lambda: traced.arithmetic)
    record_file(stages, before, file, "weight-only")
    return network


class _Int8Step:
    """Runs the quantized program in oneDNN's int8 kernels, for which each batch size is lowered apart."""

    def __init__(self, network: Network, stages: Stages, spec: RunSpec) -> None:
        self._network, self._stages, self._spec = network, stages, spec
        self._by_size: dict[int, tuple[Any, Any]] = {}
        self._eager: dict[int, nn.Module] = {}
        for batch in stages.request.batches:
            self._prepare(batch)

    def __call__(self, batch: Batch) -> Any:
        forward, form = self._by_size.get(batch.size) or self._prepare(batch)
        with torch.no_grad():
            return filled(form, forward(*tensors(batch.inputs)))

    @torch.no_grad()
    def macs_by_type(self, batch: Batch) -> MacsByType | None:
        with ProductCounter() as counter:
            self._eager[batch.size](*tensors(batch.inputs))
        return counter.macs_by_type

    @torch.no_grad()
    def _prepare(self, batch: Batch) -> tuple[Any, Any]:
        network, stages = self._network, self._stages
        file = self.file if self._by_size else None
        if not file or file.batch_size:
            file = self._quantized(batch)
            self._form = output_form(network, batch, file.batch_size)
        if not self._by_size:
            self.file: ExportedFile = file
        with stages.timed("setup"), refusing(f"torchao cannot run {network.name} in int8", REMEDY):
            program = torch.export.load(file.path).module(check_guards=False)
            forward: Any = lowered(program, tuple(tensors(batch.inputs)))
            self._eager[batch.size] = forward
            if self._spec.compile:
                mode = "default" if self._spec.compile is True else self._spec.compile
                forward = torch.compile(forward, mode=mode, dynamic=False)
        self._by_size[batch.size] = forward, self._form
        return forward, self._form

    def _quantized(self, batch: Batch) -> ExportedFile:
        network, stages = self._network, self._stages
        source = export(network, batch, stages, FILE, _write_program, versions("torch"))
        with stages.timed("quantize"):
            method, reduce_range = source.quantization_method(network.name, "dynamic"), int8_sums_saturate()
            size = source.batch_size or network.signature.smallest_batch()
            calibration = stages.request.calibration(size) if method == "static" else []
            key = [source.key, versions("torchao"), reduce_range, trace.values_digest(calibration)]
            with refusing(f"torchao cannot quantize {network.name}", REMEDY):
                folder = stages.cached(
                    "quantize", key, partial(_write_int8, source, calibration, reduce_range)
                )
        stages.request.section.environment["reduce_range"] = reduce_range
        record_file(stages, source.megabytes, final := source.replaced_by(folder / FILE), method)
        return final


def _write_program(network: Network, inputs: Any, axes: Axes, path: Path) -> None:
    with refusing(f"torch.export cannot export {network.name}", "Remove quantize=int8."):
        _save(FlatModule(network.module, inputs), tuple(tensors(inputs)), axes, path)


def _save(module: nn.Module, example: tuple[Any, ...], axes: Axes, path: Path) -> None:
    shapes = torch.export.ShapesCollection()
    for tensor, opened in zip(example, axes.values(), strict=False):
        shapes[tensor] = dict.fromkeys(opened, torch.export.Dim.DYNAMIC)
    program = torch.export.export(module, example, dynamic_shapes=shapes if axes else None)
    require_open(program, axes)
    torch.export.save(program, path)


def _write_int8(source: ExportedFile, calibration: list[Any], reduce_range: bool, folder: Path) -> None:
    """Without calibration batches, activations are quantized dynamically."""
    program = torch.export.load(source.path)
    example = tuple(tensors(program.example_inputs))
    config = x86.get_default_x86_inductor_quantization_config(
        is_dynamic=not calibration, reduce_range=reduce_range
    )
    _name_each_call_apart(module := program.module(check_guards=False))
    observed = prepare_pt2e(module, x86.X86InductorQuantizer().set_global(config))
    for inputs in calibration or [example]:  # The weights' observers, too, need one pass.
        observed(*tensors(inputs))
    quantized = convert_pt2e(observed)
    read = {node.target for node in quantized.graph.find_nodes(op="get_attr")}
    for name in [name for name, _ in quantized.named_parameters() if name not in read]:  # The fp32 weights.
        owner, _, attribute = name.rpartition(".")
        delattr(quantized.get_submodule(owner), attribute)
    any_batch = {} if source.batch_size else {str(at): {0: "batch"} for at in range(len(example))}
    _save(quantized, example, source.axes or any_batch, folder / FILE)


def _name_each_call_apart(module: Any) -> None:
    """torchao groups nodes by their layer, and fails on one that is called twice, such as ResNet's ReLU."""
    for node in module.graph.nodes:
        if stack := node.meta.get("nn_module_stack"):
            key, (name, kind) = list(stack.items())[-1]
            node.meta["nn_module_stack"] = stack | {key: (f"{name}_{node.name}", kind)}
