"""The checks. Each raises `Disagrees` if Runner's figure is not the oracle's."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils._pytree import tree_leaves
from torch.utils.flop_counter import FlopCounterMode

from conformance import runs
from conformance.architectures import Model
from runner.benchmarks import latency
from runner.benchmarks.harness import counting
from runner.benchmarks.harness.phase import Phase
from runner.errors import first_line
from runner.inputs.batches import Batch
from runner.inputs.trees import reachable_tensors
from runner.models.network import Network
from runner.result import Section
from runner.spec.run import RunSpec

UNKNOWN_TO_THE_FLOP_COUNTER = ("grouped_mm", "aten.mv", "aten.dot", "rnn", "addmv", "trilinear", "addr")
PIXEL_TOLERANCE = 0.03
"""The mean difference from the library's preprocessing, as a share of the range of its values."""


class Disagrees(Exception):
    """Runner gave a figure, and it is wrong."""


class NoOracle(Exception):
    """The library cannot do what Runner would be compared with."""


@dataclass
class Subject:
    """One model, with the network and the batch that Runner makes for it."""

    model: Model
    folder: Path

    def spec(self, kind: str, **others: Any) -> RunSpec:
        return runs.spec(self.folder, self.model.group, self.model.settings, kind, **others)

    def measured(self, kind: str, **others: Any) -> Section:
        return runs.measured(self.spec(kind, **others), self.folder)

    @cached_property
    def network(self) -> Network:
        return runs.context(self.spec("test"), self.folder).network(Section(), inference=True)

    @cached_property
    def batch(self) -> Batch:
        feed = runs.context(self.spec("test"), self.folder).feed(self.network, 2, training=False)
        return next(feed.batches(2))

    @property
    def is_torchvision_detector(self) -> bool:
        """Runner divides these into the network and its post-processing, so no output is the library's."""
        return self.model.group == "torchvision" and self.model.task == "object-detection"

    def bare_forward(self, inputs: Any, seed: int = 0, **labels: Any) -> Any:
        if self.is_torchvision_detector:
            raise NoOracle("its forward includes NMS")
        module = self.model.module.eval()
        if self.model.group == "transformers":
            for config in (module.config, module.config.get_text_config(decoder=True)):  # type: ignore[operator,union-attr]
                config.use_cache = False  # type: ignore[union-attr]
            padding = getattr(self.network.module.config.get_text_config(), "pad_token_id", None)  # type: ignore[operator,union-attr]
            module.config.get_text_config().pad_token_id = padding  # type: ignore[operator,union-attr]
        torch.manual_seed(seed)
        with torch.no_grad(), _as_oracle():
            return module(**inputs, **labels) if isinstance(inputs, dict) else module(inputs, **labels)


@contextlib.contextmanager
def _as_oracle() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise NoOracle(f"{type(error).__name__}: {first_line(error, 200)}") from error


def _require_close(what: str, ours: float, oracle: float, tolerance: float) -> None:
    if not abs(ours - oracle) <= tolerance * abs(oracle):
        raise Disagrees(f"{what}: {ours:,.6g} for {oracle:,.6g}")


def _floats(output: Any) -> list[Tensor]:
    return [each for each in tree_leaves(output) if isinstance(each, Tensor) and each.is_floating_point()]


def _require_same_outputs(ours: Any, oracle: Any, of: str = "a bare forward") -> None:
    found, expected = _floats(ours), _floats(oracle)
    if len(found) != len(expected):
        raise Disagrees(f"{len(found)} outputs for {len(expected)}")
    for got, wanted in zip(found, expected, strict=True):
        kept = wanted.abs() < 1e4
        if got.shape != wanted.shape or (got - wanted)[kept].norm() > 2e-3 * wanted[kept].norm():
            raise Disagrees(f"the outputs are not those of {of}")


def inference(subject: Subject) -> None:
    """A test runs, with the library's own count of parameters, and PyTorch's of the products."""
    found = subject.measured("test")
    parameters = sum(each.numel() for each in subject.model.module.parameters())
    _require_close("parameters", found.model["total_parameters"], parameters, 0)
    if subject.is_torchvision_detector or not (gflop := _gflop(found)):
        return
    counter = FlopCounterMode(display=False)
    subject.bare_forward(subject.batch.inputs)  # The first call may fill caches.
    torch.backends.mha.set_fastpath_enabled(False)
    with sdpa_kernel(SDPBackend.MATH), torch.profiler.profile() as profile, counter:
        subject.bare_forward(subject.batch.inputs)
    products = counter.get_total_flops() / 2
    torch.manual_seed(0)
    context = runs.context(subject.spec("test"), subject.folder)
    ours = counting.count(context, subject.network, subject.batch, training=False)
    if ours.drew_lots:
        return
    _require_close("FLOPs", 1e9 * gflop, ours.total.flops / 2, 0.01)
    ran = " ".join({each.name.replace("::", ".") for each in profile.events() or []})
    if ours.total.macs < products or not any(name in ran for name in UNKNOWN_TO_THE_FLOP_COUNTER):
        _require_close("multiply-adds", ours.total.macs, products, 1e-9)


def _gflop(found: Section) -> float | None:
    return found.metrics.get("test/gflop_per_image") or found.metrics.get("test/gflop_per_sample")


def training(subject: Subject) -> None:
    """A training step runs, and its loss is the library's own."""
    subject.measured("train")
    network, (inputs, target, *_), task = subject.network, subject.batch, subject.model.task
    if subject.model.group != "transformers" and task == "image-classification":
        expected = nn.functional.cross_entropy(subject.bare_forward(inputs), target)
    elif subject.model.group == "transformers" and task != "feature-extraction":
        expected = subject.bare_forward(inputs, **_labels(task, inputs, target)).loss
    else:
        return
    torch.manual_seed(0)
    with torch.no_grad():
        ours = network.loss(network.module.eval(), inputs, target)
    _require_close("loss", ours.item(), expected.item(), 1e-4)


def _labels(task: str, inputs: Any, target: Any) -> dict[str, Any]:
    if task == "object-detection":
        return {"labels": [{name: each[row] for name, each in target.items()} for row in range(2)]}
    if isinstance(target, dict):
        return target
    return {"labels": inputs["input_ids"] if target is None else target}


def memory(subject: Subject) -> None:
    """The predicted peak of a training step is the measured one."""
    measured, predicted = (subject.measured("memory", benchmark={"predict": each}) for each in (False, True))
    _require_close(
        "peak", predicted.metrics["memory/predicted_peak_mb"], measured.metrics["memory/peak_mb"], 0.02
    )


def generation(subject: Subject) -> None:
    """A request runs. Its cache is not empty, if the library's own `generate` keeps one."""
    found = subject.measured("generate")
    module: Any = subject.model.module.eval()
    with _as_oracle():
        ids = torch.full((2, 8), 5)
        output = module.generate(ids, max_new_tokens=3, use_cache=True, return_dict_in_generate=True)
    has_cache = any(each.numel() for each in reachable_tensors(dict(output, sequences=None)))
    if has_cache and not found.metrics["generate/kv_cache_mb"]:
        raise Disagrees("the cache is given as empty")


def preprocessing(subject: Subject) -> None:
    """Runner's loader gives what the library's own processor does."""
    assert subject.model.processor
    (place := subject.folder / "pictures").mkdir()
    coarse = np.random.default_rng(0).integers(0, 256, (12, 16, 3), np.uint8)
    (picture := Image.fromarray(coarse).resize((500, 375), Image.Resampling.BICUBIC)).save(place / "a.png")
    (place / "list.txt").write_text("a.png 0\n")
    context = runs.context(
        subject.spec("test").model_copy(update={"dataset": runs.listed(place)}), subject.folder
    )
    ours, expected = (
        next(context.feed(subject.network, 1, False).batches(1)).inputs[0],
        subject.model.processor(picture),
    )
    if ours.shape != expected.shape:
        raise Disagrees(f"images of {list(ours.shape)} for {list(expected.shape)}")
    if (off := float((ours - expected).abs().mean() / (expected.max() - expected.min()))) > PIXEL_TOLERANCE:
        raise Disagrees(f"the pixels are {off:.1%} from the processor's")


def _step_outputs(run: RunSpec, folder: Path) -> tuple[Any, Batch, Section]:
    phase = Phase(runs.context(run, folder), "latency")
    network, feed, size = workload = latency.load(phase)
    batch = phase.first_batch(network, feed, size)
    return latency.build_step(phase, workload, batch).forward(batch), batch, phase.section


def _in_engine(engine: str) -> Callable[[Subject], None]:
    def check(subject: Subject) -> None:
        output, batch, section = _step_outputs(subject.spec("latency", engine=engine), subject.folder)
        if "engine/output_error" not in section.metrics:
            raise NoOracle("its outputs are random")
        _require_same_outputs(output, subject.bare_forward(batch.inputs))

    return check


class _Flat(nn.Module):
    """Takes tensors in order, and returns the floating-point outputs."""

    def __init__(self, module: nn.Module, names: list[str] | None) -> None:
        super().__init__()
        self.module, self.names = module, names

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        named = dict(zip(self.names, inputs, strict=True)) if self.names else {}
        return tuple(_floats(self.module(**named) if named else self.module(*inputs)))


def files(subject: Subject) -> None:
    """The model as a `.pt2` file and as an ONNX file, both written by PyTorch alone."""
    inputs = subject.batch.inputs
    names = list(inputs) if isinstance(inputs, dict) else None
    try:
        _require_same_outputs(subject.bare_forward(inputs), subject.bare_forward(inputs, seed=1))
    except Disagrees as error:
        raise NoOracle("its outputs are random") from error
    with _as_oracle(), torch.no_grad():
        program = torch.export.export(_Flat(subject.model.module, names).eval(), tuple(tree_leaves(inputs)))
        torch.export.save(program, subject.folder / "model.pt2")
        torch.export.load(subject.folder / "model.pt2")
        torch.onnx.export(program, (), subject.folder / "model.onnx", input_names=names, verbose=False)
    for group, file in {"exported": "model.pt2", "onnx": "model.onnx"}.items():
        run = runs.spec(subject.folder, group, {"path": str(subject.folder / file)}, "latency")
        output, batch, section = _step_outputs(run, subject.folder)
        if group == "exported":
            parameters = sum(each.numel() for each in subject.model.module.parameters())
            _require_close("parameters in the .pt2 file", section.model["total_parameters"], parameters, 0)
        given = tree_leaves(batch.inputs)
        expected = subject.bare_forward(dict(zip(names, given, strict=True)) if names else given[0])
        try:
            _require_same_outputs(output, expected)
        except Disagrees as error:
            run_plainly = _in_plain_session if group == "onnx" else _as_plain_program
            _require_same_outputs(
                output, run_plainly(subject.folder / file, given), "the file without Runner"
            )
            raise NoOracle("the file that PyTorch wrote is not the model, without Runner either") from error


def _as_plain_program(file: Path, inputs: list[Tensor]) -> list[Tensor]:
    with torch.no_grad():
        return list(torch.export.load(file).module()(*inputs))


def _in_plain_session(file: Path, inputs: list[Tensor]) -> list[Tensor]:
    import onnxruntime  # Runner has loaded it by now, with its telemetry off.

    session = onnxruntime.InferenceSession(file)
    named = {each.name: value.numpy() for each, value in zip(session.get_inputs(), inputs, strict=True)}
    return list(map(torch.from_numpy, session.run(None, named)))


CHECKS: dict[str, Callable[[Subject], None]] = {
    "inference": inference,
    "training": training,
    "preprocessing": preprocessing,
    "generation": generation,
    "memory": memory,
    "onnxruntime": _in_engine("onnxruntime"),
    "openvino": _in_engine("openvino"),
    "files": files,
}
FOR_EVERY_TASK = ("inference", "training")
"""The others are for an architecture's first task, since its other tasks share nearly all its code."""


def applies(name: str, model: Model) -> bool:
    if name == "preprocessing":
        return model.processor is not None
    return name != "generation" or model.task in ("text-generation", "text2text-generation")
