"""Export a network to a file, once for every batch size if it allows that, and keep the file in the cache."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from runner.errors import Unsupported
from runner.inputs.batches import AnyBatch
from runner.models.network import Arithmetic, Network
from runner.runtime.engines.conversion import trace
from runner.runtime.engines.conversion.flat_module import open_example
from runner.runtime.engines.conversion.stages import Stages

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
        return self._replace(paths=_with_weights(path), key=path.parent.name)

    def quantization_method(self, name: str, otherwise: str) -> str:
        """Return "static" if convolutions are most of the arithmetic, and `otherwise` if products are."""
        if not any(macs := self.arithmetic()):
            raise Unsupported(f"quantize=int8: {name} has no convolution or matrix product. Remove it.")
        return "static" if macs.convolutions > macs.products else otherwise


def export(
    network: Network, batch: AnyBatch, stages: Stages, name: str, write: Writer, exporter: list[str]
) -> ExportedFile:
    """Return the file called `name` that takes this batch. `exporter` has the versions that it depends on."""
    with stages.timed("export"):
        if file := network.file:
            sizes = network.signature.batch_sizes
            only = sizes[0] if len(sizes) == 1 else None
            return ExportedFile(
                file.paths, trace.file_digest(network), only, lambda: file.arithmetic(batch.inputs)[0]
            )

        def write_open(folder: Path) -> None:
            try:
                write(network, example, True, folder / name)
            except Unsupported:  # The folder is cached without the file, so this is not tried again.
                (folder / name).unlink(missing_ok=True)

        if (example := open_example(network, batch)) is not None:
            traced = trace.trace(network, example)
            folder = stages.cached("export", [name, "open", traced.digest, exporter], write_open)
            if (folder / name).exists():
                return ExportedFile(
                    _with_weights(folder / name), folder.name, None, lambda: traced.arithmetic
                )
        traced = trace.trace(network, batch.inputs)
        key = [name, "fixed", traced.digest, exporter]
        folder = stages.cached("export", key, lambda draft: write(network, batch.inputs, False, draft / name))
        return ExportedFile(_with_weights(folder / name), folder.name, batch.size, lambda: traced.arithmetic)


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
    if final.batch_size:
        section.environment["engine_batch_size"] = final.batch_size
