"""Describe the files that jobs read, by their names, sizes and times, so that a change in any is noticed."""

import contextlib
import functools
import hashlib
import os
import subprocess
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from runner.config.locations import OUTPUTS
from runner.config.plan import Job
from runner.data.sources import folder_layout, list_file, splits
from runner.errors import InputError
from runner.result import flattened
from runner.spec.run import RunSpec
from runner.spec.script import ScriptRunSpec

Stamp = tuple[str, int, int]
CODE_SUFFIXES, CODE_DEPTH, MOST_WITHOUT_CODE = (".py", ".yaml", ".yml", ".sh"), 6, 20


def describe(jobs: list[Job]) -> dict[str, object]:
    """Each key is worded for use in a message."""
    written = {OUTPUTS, *(each for job in jobs for each in _written_by(job))}
    skipped = {os.path.realpath(each) for each in written}
    digest_of = functools.cache(lambda path: _digest(_stamps(path, skipped)))
    found: dict[str, object] = {}
    for job in {repr((j.spec.model, j.spec.dataset, _splits_read(j.spec))): j for j in jobs}.values():
        spec = job.spec
        for name, paths in _paths(spec, job.secret_values):
            if name not in found:
                found[name] = None  # A file that comes or goes is a change too.
                with contextlib.suppress(OSError, ValueError, RuntimeError):  # Most texts are not paths.
                    found[name] = [(str(each), digest_of(each.expanduser())) for each in paths]
        if spec.dataset.kind == "folder":  # Even a split that is not read can number the classes.
            found[f"the class folders in {spec.dataset.path}"] = _class_folders(spec.dataset.path)
        for root, listing in _lists(spec):
            if (name := f"the images in {listing}, from {root}") not in found:
                found[name] = _digest(_listed_stamps(root, listing))
    for words in dict.fromkeys(
        tuple(j.spec.benchmark.words) for j in jobs if isinstance(j.spec, ScriptRunSpec)
    ):
        found |= _of_script(words, skipped)
    return found


def _of_script(words: tuple[str, ...], skipped: Collection[str]) -> dict[str, object]:
    """Describe the files that the command names, and the code beside them and in the working directory."""
    files = [Path(each) for word in words[1:] if os.path.isfile(each := word.rpartition("=")[2])]  # noqa: PTH113
    found: dict[str, object] = {str(file): _digest(_stamps(file, skipped)) for file in files}
    for folder in {Path(), *(file.parent for file in files if file.suffix == ".py")}:
        found[f"the code in {folder.absolute()}"] = _digest(_code_stamps(folder, skipped, CODE_DEPTH))
    return found


def _code_stamps(folder: Path, skipped: Collection[str], depth: int) -> Iterator[list[Stamp]]:
    """A folder with many files and no code holds data, and is not searched further."""
    files, subfolders = _listing(str(folder))
    yield (code := [each for each in files if each[0].endswith(CODE_SUFFIXES)])
    is_environment = any(name == "pyvenv.cfg" for name, _, _ in files)
    if depth and not is_environment and (code or len(files) + len(subfolders) < MOST_WITHOUT_CODE):
        for each in (folder / name for name in subfolders):
            yield from (
                ()
                if os.path.realpath(each) in skipped
                else filter(None, _code_stamps(each, skipped, depth - 1))
            )


def made_before(jobs: list[Job], names: Collection[str], moment: float) -> set[str]:
    """Return those of these names from `describe` whose file or folder had been created by then."""
    paths = {name: paths for job in jobs for name, paths in _arguments(job.spec, []) if name in names}
    return {name for name, (path,) in paths.items() if 0 < _creation_time(path.expanduser()) <= moment}


def _creation_time(path: Path) -> float:
    """Return 0 if the filesystem does not record it. Python's own `stat` does not give it on Linux."""
    with contextlib.suppress(OSError, ValueError):
        return float(subprocess.run(["stat", "-Lc", "%.9W", "--", path], capture_output=True).stdout)
    return 0


def _written_by(job: Job) -> list[Path]:
    return [job.folder.parent if job.swept else job.folder, job.spec.engine_cache, job.spec.roofline.cache]


def _splits_read(spec: RunSpec) -> list[bool]:
    """Return whether each split that the job may read is the training one."""
    only_tests = spec.benchmark.times_inference and not (spec.trains or spec.quantize)
    return [False] if only_tests else [False, True]


def _paths(spec: RunSpec, secrets: list[object]) -> Iterator[tuple[str, list[Path]]]:
    """Yield what the config names or may name, each with the files and folders that the job reads there."""
    for key, value in flattened(spec.model_dump(include={"model", "dataset"})).items():
        if isinstance(value, Path) and key.startswith("dataset.") and value.is_dir():
            yield from _read_in(spec, value)
        elif isinstance(value, Path):
            yield str(value), [value]
    yield from _arguments(spec, secrets)
    if spec.dataset.kind == "text" and spec.dataset.tokenizer:
        yield spec.dataset.tokenizer, [Path(spec.dataset.tokenizer)]
    if spec.model.kind == "transformers":
        yield spec.model.name, [Path(spec.model.name)]
    if spec.model.kind == "onnx":
        with contextlib.suppress(ImportError, InputError):  # The job's worker reports these.
            from runner.spec import onnx_file

            weights = onnx_file.files(spec.model.path, onnx_file.read(spec.model.path))[1:]
            yield from ((str(each), [each]) for each in weights)


def _arguments(spec: RunSpec, secrets: list[object]) -> Iterator[tuple[str, list[Path]]]:
    for group in ("model", "dataset"):
        for text in _texts(getattr(getattr(spec, group), "args", None)):
            if text not in secrets:
                yield f"{text} in {group}.args", [Path(text)]


def _read_in(spec: RunSpec, folder: Path) -> Iterator[tuple[str, list[Path]]]:
    """Yield the parts of a dataset's folder that the job reads. Another split may be far larger."""
    dataset = spec.dataset
    if dataset.kind == "lmdb":
        yield f"the database in {folder}", sorted([*folder.glob("data.mdb"), *folder.glob("*/data.mdb")])
    elif dataset.kind == "folder":
        for training in _splits_read(spec):
            name = f"the {'training' if training else 'test'} images in {folder} (split {dataset.split})"
            yield name, [_split_folder(folder, dataset.split, training)]
    elif dataset.kind != "list":
        yield str(folder), [folder]


def _split_folder(folder: Path, split: str, training: bool) -> Path:
    with contextlib.suppress(InputError):
        if split != "auto" or folder_layout.split_folders(folder):
            return folder / splits.choose(split, training, folder_layout.subfolders(folder), folder)[0]
    return folder


def _class_folders(folder: Path) -> str | None:
    with contextlib.suppress(InputError):
        named = folder_layout.split_folders(folder)
        return _digest([(name, 0, 0) for name in _listing(str(folder / each))[1]] for each in named)
    return None


def _lists(spec: RunSpec) -> Iterator[tuple[Path, Path]]:
    if (dataset := spec.dataset).kind == "list":
        yield dataset.path, dataset.list
        if dataset.train_list and True in _splits_read(spec):
            yield dataset.train_path or dataset.path, dataset.train_list


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
    elif isinstance(value, str) and value:
        yield value


def _stamps(path: Path, skipped: Collection[str]) -> Iterator[list[Stamp]]:
    """Yield those of a file, or of each folder in and below one."""
    if not path.is_dir():
        yield [(path.name, (facts := path.stat()).st_size, facts.st_mtime_ns)]
        return
    goes_down = path.resolve() != Path("/")  # As an argument, that is a separator and not the whole machine.
    pending, seen = [""], set(skipped)
    while pending:
        folder = os.path.realpath(path / (name := pending.pop()))
        if folder not in seen or not name:
            seen.add(folder)
            files, subfolders = _listing(folder)
            yield [(name, 0, 0), *files]
            pending += [f"{name}{each}/" for each in subfolders if goes_down]


def _listing(folder: str) -> tuple[list[Stamp], list[str]]:
    files, subfolders = [], []
    with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
        stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
        for entry in stack.enter_context(os.scandir(descriptor)):
            if entry.name.startswith(".") or entry.name == "__pycache__":
                continue
            if entry.is_dir():
                subfolders.append(entry.name)
            elif entry.is_file():
                files.append((entry.name, (facts := entry.stat()).st_size, facts.st_mtime_ns))
    return sorted(files), sorted(subfolders)


def _listed_stamps(root: Path, listing: Path) -> Iterator[list[Stamp]]:
    with contextlib.suppress(InputError):  # The job's worker reports it.
        for name, _ in list_file.entries(listing):
            with contextlib.suppress(OSError):
                facts = os.stat(name if name.startswith("/") else f"{root}/{name}")  # noqa: PTH116
                yield [(name, facts.st_size, facts.st_mtime_ns)]


def _digest(groups: Iterable[list[Stamp]]) -> str:
    total = hashlib.sha256()
    for group in groups:
        total.update(ascii(group).encode())
    return total.hexdigest()[:20]
