"""`model=exported`: a file from `torch.export.save` or `torch.jit.save`, run as it is."""

import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Literal

import torch

from runner.errors import InputError, first_line
from runner.models import own_module
from runner.models.exported_program import ProgramModule
from runner.models.network import BuildOptions, Network
from runner.spec.model import ExportedSpec

MODE_NOTE = "An exported program keeps the mode that it was exported in, for dropout and batch norm."
TRACED_MODE_NOTE = (
    "If the file was traced or frozen, it keeps the mode that it had then, for dropout and batch norm."
)


def build(spec: ExportedSpec, options: BuildOptions) -> Network:
    name, kind = spec.name or spec.path.stem, _format(spec.path)
    try:
        if kind == "TorchScript":
            module = torch.jit.load(spec.path, map_location=options.device)
        else:
            with spec.path.open("rb") as file:  # Given a path, it insists on the suffix .pt2.
                module = ProgramModule(torch.export.load(file), options.device)
    except torch.OutOfMemoryError:
        raise
    except Exception as error:
        raise InputError(
            f"torch {torch.__version__} cannot load {spec.path}: {first_line(error)}. "
            "Export it again with this version, or install the library that defines its operators."
        ) from error
    if not isinstance(module, ProgramModule):
        if spec.sequence_length:
            raise InputError("A TorchScript file does not record its inputs. Describe them in model.inputs.")
        network = own_module.network(module, name, spec, options)
        return replace(network, notes=(*network.notes, TRACED_MODE_NOTE))
    own = module.signature(spec.sequence_length)
    network = own_module.network(
        module, name, spec, options, replace(own, inputs=None) if spec.input_size else own
    )
    return replace(network, notes=(*network.notes, MODE_NOTE))


def check(spec: ExportedSpec) -> None:
    _format(spec.path)


def _format(path: Path) -> Literal["pt2", "TorchScript"]:
    """Tell the format from the archive's contents, because `.pt` files may hold either, or only weights."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = {Path(name).name for name in archive.namelist()}
    except (OSError, zipfile.BadZipFile):
        names = set()
    if names & {"archive_format", "serialized_exported_program.json"}:
        return "pt2"
    if "constants.pkl" in names:
        return "TorchScript"
    if "data.pkl" in names:
        raise InputError(
            f"{path} is a checkpoint from torch.save, without the model's code. "
            "Pass model=custom with model.target and model.weights."
        )
    raise InputError(f"{path} is not a whole file from torch.export.save or torch.jit.save.")
