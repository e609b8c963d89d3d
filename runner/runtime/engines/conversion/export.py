"""Export a network to a file, once for every batch size if it allows that, and keep the file in the cache."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch

from runner.errors import Unsupported
from runner.inputs.batches import Batch
from runner.inputs.trees import tensors
from runner.models.network import Arithmetic, Network
from runner.result import RunWarning
from runner.runtime import full_disk, model_code
from runner.runtime.engine_cache import contents_digest, hold
from runner.runtime.engines.conversion import trace
from runner.runtime.engines.conversion.flat_module import open_example
from runner.runtime.engines.conversion.stages import Stages
from runner.spec.run import RunSpec

ANY_BATCH_FROM = 4096
"""A limit on the batch beyond this comes from a kernel's index type, and not from the model."""
SMALL_FILE_MB = 1.0
"""Below this, a file's size is more that of its graph than of its weights."""
Writer = Callable[[Network, Any, bool, Path], object]
"""Called with a network, example inputs, whether to leave the batch axis open, and the path to write."""


class ExportedFile(NamedTuple):
    """A network as a file, at one stage on its way to an engine."""

    paths: tuple[Path, ...]
    """The file itself, then those that hold its weights."""
    key: str
    """Identifies the contents, for the cache keys of later stages."""
    batch_size: int | None
    """The only batch size that it takes, or None if it takes any."""
    arithmetic: Callable[[], Arithmetic]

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

        def write_open(folder: Path) -> None:
            try:
                write(network, example, True, folder / name)
            except Unsupported as error:  # The folder is cached without the file, so this is not tried again.
                full_disk.check(folder, str(error))
                (folder / name).unlink(missing_ok=True)

        if stages.request.any_batch and (example := open_example(network, batch)) is not None:
            traced = trace.trace(network, example)
            folder = stages.cached("export", [name, "open", traced.digest, exporter], write_open)
            if (folder / name).exists() and all(
                _is_same_work(network, each, traced, example, stages.spec) for each in stages.request.batches
            ):
                return ExportedFile(
                    _with_weights(folder / name), contents_digest(folder), None, lambda: traced.arithmetic
                )
        traced = trace.trace(network, batch.inputs)
        key = [name, "fixed", traced.digest, exporter]
        folder = stages.cached("export", key, lambda draft: write(network, batch.inputs, False, draft / name))
        return ExportedFile(
            _with_weights(folder / name), contents_digest(folder), batch.size, lambda: traced.arithmetic
        )


def _is_same_work(
    network: Network, batch: Batch, traced: trace.TracedPass, example: Any, spec: RunSpec
) -> bool:
    """An exporter follows the example's path, and so misses a branch that another batch size takes."""
    size = len(next(tensors(example)))
    if batch.size == size or (batch.size > 1 and not spec.model.runs_users_code):
        return True
    own = trace.trace(network, batch.inputs).arithmetic
    return [size * macs for macs in own] == [batch.size * macs for macs in traced.arithmetic]


def require_open_batch(program: torch.export.ExportedProgram) -> None:
    """Raise ValueError if the program holds only for some batch sizes, as when it splits the batch."""
    for node in program.graph.find_nodes(op="placeholder"):
        if node.name in program.graph_signature.user_inputs:
            size = node.meta["val"].shape[0]
            bounds = None if isinstance(size, int) else program.range_constraints.get(size.node.expr)
            if isinstance(size, int) or (bounds and bounds.upper < ANY_BATCH_FROM):
                raise ValueError("the model limits its batch size")


def _copy_files(paths: tuple[Path, ...], folder: Path) -> None:
    for path in paths:
        (copy := folder / path.relative_to(paths[0].parent)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


def _with_weights(path: Path) -> tuple[Path, ...]:
    return path, *sorted(set(path.parent.iterdir()) - {path})


def record_file(stages: Stages, unquantized_mb: float, final: ExportedFile, method: str | None) -> None:
    """Record the file that the engine runs, if it is the run's first, and how it was quantized."""
    section = stages.request.section
    if "engine_files" in section.environment:
        return
    section.environment["engine_files"] = [str(path) for path in final.paths]
    section.metrics["engine/model_mb"] = final.megabytes
    if method:
        section.environment |= {"quantize": "int8", "quantization": method}
        section.metrics["engine/unquantized_model_mb"] = unquantized_mb
        is_judged_by_size = method == "weight-only" and unquantized_mb > SMALL_FILE_MB
        if is_judged_by_size and (share := final.megabytes / unquantized_mb) > 0.9:
            message = f"Little of the model is in int8: its file is still {share:.0%} of its size before."
            remedy = "Only convolutions and matrix products are quantized, and not, for one, an LSTM."
            section.warnings.append(RunWarning("little_quantized", message, remedy))
    if final.batch_size:
        section.environment["engine_batch_size"] = final.batch_size
