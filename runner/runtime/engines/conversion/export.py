"""Export a network to a file, once for every shape if it allows that, and keep the file in the cache."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch

from runner.errors import Unsupported
from runner.inputs.batches import Batch
from runner.inputs.sequences import Axes, length_axes
from runner.inputs.trees import named_tensors, sample_shapes, tensors
from runner.models.network import Arithmetic, Network
from runner.result import RunWarning
from runner.runtime import full_disk, model_code
from runner.runtime.engine_cache import contents_digest, hold
from runner.runtime.engines.base import InferenceRequest, OpenAxes
from runner.runtime.engines.conversion import trace
from runner.runtime.engines.conversion.flat_module import open_example
from runner.runtime.engines.conversion.stages import Stages
from runner.spec.run import RunSpec

ANY_BATCH_FROM = 4096
"""A limit on the batch beyond this comes from a kernel's index type, and not from the model."""
SMALL_FILE_MB = 1.0
"""Below this, a file's size is more that of its graph than of its weights."""
Writer = Callable[[Network, Any, Axes, Path], object]
"""Called with a network, example inputs, the axes to leave open, and the path to write."""


class ExportedFile(NamedTuple):
    """A network as a file, at one stage on its way to an engine."""

    paths: tuple[Path, ...]
    """The file itself, then those that hold its weights."""
    key: str
    """Identifies the contents, for the cache keys of later stages."""
    batch_size: int | None
    """The only batch size that it takes, or None if it takes any."""
    arithmetic: Callable[[], Arithmetic]
    axes: Axes | None = None
    """The axes that Runner left open. None for a file that it did not export."""

    @property
    def open_axes(self) -> OpenAxes:
        if self.batch_size:
            return OpenAxes.NONE
        has_length = self.axes is None or any(len(each) > 1 for each in self.axes.values())
        return OpenAxes.BATCH_AND_LENGTH if has_length else OpenAxes.BATCH

    @property
    def path(self) -> Path:
        return self.paths[0]

    @property
    def megabytes(self) -> float:
        return sum(path.stat().st_size for path in self.paths) / 1e6

    def replaced_by(self, path: Path) -> "ExportedFile":
        """Return the next stage's file, which is alone with its weights in a folder of the cache."""
        return self._replace(paths=_with_weights(path), key=contents_digest(path.parent))

    def quantization_method(self, name: str, otherwise: str) -> str:
        """Return "static" if convolutions are most of the arithmetic, and `otherwise` if products are."""
        if not any(macs := self.arithmetic()):
            raise Unsupported(f"quantize=int8: {name} has no convolution or matrix product. Remove it.")
        return "static" if macs.convolutions > macs.products else otherwise


def export(
    network: Network, batch: Batch, stages: Stages, name: str, write: Writer, exporter: list[str]
) -> ExportedFile:
    """Return the file called `name` that takes this batch. `exporter` has the versions that it depends on."""
    with stages.timed("export"):
        if file := network.file:
            sizes = network.signature.batch_sizes
            only = sizes[0] if len(sizes) == 1 else None
            hold(file.paths)  # It may be one that an earlier run exported.
            paths, digest = file.paths, trace.file_digest(network)
            if any(path.is_symlink() for path in paths[1:]):  # As in Hugging Face's cache. onnx refuses them.
                folder = stages.cached("export", [digest], partial(_copy_files, paths))
                paths = tuple(folder / path.relative_to(paths[0].parent) for path in paths)
            return ExportedFile(paths, digest, only, lambda: file.arithmetic(batch.inputs)[0])
        # A model may have code that runs only while it is exported, which no eager pass shows.
        exporter = [*exporter, *model_code.identity(stages.spec.model)]

        def write_open(example: Any, axes: Axes, folder: Path) -> None:
            try:
                write(network, example, axes, folder / name)
            except Unsupported as error:  # The folder is cached without the file, so this is not tried again.
                full_disk.check(folder, str(error))
                (folder / name).unlink(missing_ok=True)

        request = stages.request
        if request.open_axes and (example := open_example(network, batch)) is not None:
            traced = trace.trace(network, example)
            for axes in _axes_to_try(request):
                key = [name, axes, traced.digest, exporter]
                folder = stages.cached("export", key, partial(write_open, example, axes))
                if (folder / name).exists() and all(
                    _is_same_work(network, each, traced, example, stages.spec) for each in request.batches
                ):
                    files, digest = _with_weights(folder / name), contents_digest(folder)
                    return ExportedFile(files, digest, None, lambda: traced.arithmetic, axes)
        if has_varying_lengths(request):
            raise Unsupported(
                f"{network.name} exports only at one length, and the dataset's lengths vary. "
                "Pass engine=torch, without quantize."
            )
        traced = trace.trace(network, batch.inputs)
        key = [name, "fixed", traced.digest, exporter]
        folder = stages.cached("export", key, lambda draft: write(network, batch.inputs, {}, draft / name))
        return ExportedFile(
            _with_weights(folder / name), contents_digest(folder), batch.size, lambda: traced.arithmetic, {}
        )


def has_varying_lengths(request: InferenceRequest) -> bool:
    return any(
        sample_shapes(each.inputs) != sample_shapes(request.batches[0].inputs) for each in request.batches
    )


def _axes_to_try(request: InferenceRequest) -> Iterator[Axes]:
    inputs = [each.inputs for each in request.batches]
    batch_alone = {name: {0: "batch"} for name, _ in named_tensors(inputs[0])}
    if request.open_axes == OpenAxes.BATCH_AND_LENGTH and (lengths := length_axes(inputs)):
        yield {name: axes | lengths.get(name, {}) for name, axes in batch_alone.items()}
    if not has_varying_lengths(request):
        yield batch_alone


def _is_same_work(
    network: Network, batch: Batch, traced: trace.TracedPass, example: Any, spec: RunSpec
) -> bool:
    """An exporter follows the example's path, and so misses a branch that another batch size takes."""
    size = len(next(tensors(example)))
    if batch.size == size or (batch.size > 1 and not spec.model.runs_users_code):
        return True
    if sample_shapes(batch.inputs) != sample_shapes(example):  # Only its outputs can be compared.
        return True
    own = trace.trace(network, batch.inputs).arithmetic
    return [size * macs for macs in own] == [batch.size * macs for macs in traced.arithmetic]


def require_open(program: torch.export.ExportedProgram, axes: Axes) -> None:
    """Raise ValueError if the program holds only for one length, or for only some batch sizes."""
    placeholders = program.graph.find_nodes(op="placeholder")
    inputs = [node for node in placeholders if node.name in program.graph_signature.user_inputs]
    for node, opened in zip(inputs, axes.values(), strict=False):
        shape = node.meta["val"].shape
        if any(isinstance(shape[axis], int) for axis in opened):
            raise ValueError("the model fixes an axis")
        if (bounds := program.range_constraints.get(shape[0].node.expr)) and bounds.upper < ANY_BATCH_FROM:
            raise ValueError("the model limits its batch size")


def _copy_files(paths: tuple[Path, ...], folder: Path) -> None:
    for path in paths:
        (copy := folder / path.relative_to(paths[0].parent)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


def _with_weights(path: Path) -> tuple[Path, ...]:
    return path, *sorted(set(path.parent.iterdir()) - {path})


def _described(inputs: Any, axes: Axes) -> Iterator[str]:
    for name, tensor in named_tensors(inputs):
        sizes = (axes.get(name, {}).get(axis, str(size)) for axis, size in enumerate(tensor.shape))
        yield f"{name} [{', '.join(sizes)}]"


def record_files(stages: Stages, paths: Sequence[Path], unquantized_mb: float, method: str | None) -> None:
    section = stages.request.section
    section.environment["engine_files"] = list(map(str, paths))
    section.metrics["engine/model_mb"] = sum(path.stat().st_size for path in paths) / 1e6
    if method:
        section.environment |= {"quantize": stages.spec.quantize, "quantization": method}
        section.metrics["engine/unquantized_model_mb"] = unquantized_mb


def record_file(stages: Stages, unquantized_mb: float, final: ExportedFile, method: str | None) -> None:
    """Record the file that the engine runs, if it is the run's first, and how it was quantized."""
    section = stages.request.section
    if "engine_files" in section.environment:
        return
    record_files(stages, final.paths, unquantized_mb, method)
    if final.axes is not None:
        section.environment["engine_inputs"] = list(_described(stages.request.batches[0].inputs, final.axes))
    if method:
        is_judged_by_size = method == "weight-only" and unquantized_mb > SMALL_FILE_MB
        if is_judged_by_size and (share := final.megabytes / unquantized_mb) > 0.9:
            message = f"Little of the model is in int8: its file is still {share:.0%} of its size before."
            remedy = "Only convolutions and matrix products are quantized, and not, for one, an LSTM."
            section.warnings.append(RunWarning("little_quantized", message, remedy))
    if final.batch_size:
        section.environment["engine_batch_size"] = final.batch_size
