"""Write a commit's files to a temporary folder, in which the user's untracked files are found too."""

import contextlib
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from runner import scratch
from runner.errors import InputError
from runner.refs import git, untracked
from runner.refs.imports import Checkout, distribution_key
from runner.refs.revisions import Revision

KEPT = 4
PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
PROJECT_NAME = re.compile(r"""(?:^\s*|setup\(\s*)name\s*=\s*["']?([\w.-]+)""", re.MULTILINE)
SUBMODULE = "160000"
LFS_POINTER = re.compile(rb"version https://git-lfs\S+\noid sha256:(\w{64})\nsize \d+\n")
LFS_POINTER_BYTES = range(120, 150)


class Checkouts:
    """The latest few checkouts. Only the one that was last asked for may be in use."""

    def __init__(self) -> None:
        self._kept: dict[Revision, tuple[Checkout, contextlib.ExitStack]] = {}

    def of(self, revision: Revision) -> Checkout:
        if revision not in self._kept:
            if len(self._kept) == KEPT:
                self._kept.pop(next(iter(self._kept)))[1].close()
            with contextlib.ExitStack() as stack:
                made = _make(revision, stack.enter_context(scratch.folder()).resolve())
                self._kept[revision] = made, stack.pop_all()
        self._kept[revision] = self._kept.pop(revision)
        return self._kept[revision][0]

    def close(self) -> None:
        while self._kept:
            self._kept.popitem()[1][1].close()


def _make(revision: Revision, root: Path) -> Checkout:
    work_tree = revision.work_tree
    folder = root / work_tree.relative_to("/")
    try:
        files = list(_write(_git_folder(work_tree), revision.commit, work_tree, folder))
        untracked.link_surroundings(work_tree, root)
        (root / Path.cwd().relative_to("/")).mkdir(parents=True, exist_ok=True)
    except (InputError, OSError) as error:
        raise InputError(f"ref={revision.ref} cannot be checked out: {str(error).rstrip('.')}.") from None
    return Checkout(str(root), str(work_tree), revision.ref, revision.commit, _projects(files))


def _git_folder(work_tree: Path) -> Path:
    return (work_tree / git.output(work_tree, "rev-parse", "--git-common-dir")).resolve()


def _write(source: Path, commit: str, work_tree: Path, folder: Path) -> Iterator[Path]:
    """Make a repository that borrows the objects of `source`. Yield its files, with its submodules' too."""
    folder.mkdir(parents=True, exist_ok=True)
    git.output(folder, "init", "--template=", f"--object-format={'sha1' if len(commit) == 40 else 'sha256'}")
    (folder / ".git/objects/info/alternates").write_bytes(bytes(source / "objects") + b"\n")
    if (source / "shallow").is_file():
        shutil.copy(source / "shallow", folder / ".git")
    if not git.succeeds(folder, "cat-file", "-e", commit):
        raise InputError(f"its submodule {work_tree} lacks commit {commit[:10]}. Run `git fetch` in there")
    if "\n?" in git.output(folder, "rev-list", "--objects", "--no-walk", "--missing=print", commit):
        raise InputError(
            f"{work_tree} is a partial clone, which lacks some of its files. "
            f"To fetch them, run `git archive {commit[:10]} > /dev/null` there"
        )
    git.output(folder, "checkout", "--quiet", "--detach", "--no-recurse-submodules", commit)
    for entry in git.entries(folder, "ls-tree", "-r", "-z", commit):
        details, _, name = entry.partition("\t")
        mode, _, blob = details.split()
        if mode != SUBMODULE:
            _fill_lfs_pointer(source, folder, name)
            yield folder / name
        elif inner := _submodule_source(source, work_tree, folder, name):
            yield from _write(inner, blob, work_tree / name, folder / name)
    if (work_tree / ".git").exists():
        untracked.add(work_tree, folder)


def _submodule_source(source: Path, work_tree: Path, folder: Path, path: str) -> Path | None:
    """Return None for a submodule that the user has never initialised. It stays empty, as theirs is."""
    if (work_tree / path / ".git").exists():
        return _git_folder(work_tree / path)
    with contextlib.suppress(git.GitFailed):  # A later commit has moved or removed it.
        for entry in git.entries(folder, "config", "-z", "--file=.gitmodules", "--get-regexp", r"\.path$"):
            key, _, value = entry.partition("\n")
            kept = source / "modules" / key.removeprefix("submodule.").removesuffix(".path")
            if value == path and kept.is_dir():
                return kept
    return None


def _fill_lfs_pointer(source: Path, folder: Path, name: str) -> None:
    """Git LFS would download a file that it lacks, so only those that it has already are filled in."""
    file = folder / name
    if file.is_symlink() or file.stat().st_size not in LFS_POINTER_BYTES:
        return
    if pointer := LFS_POINTER.fullmatch(file.read_bytes()):
        key = pointer[1].decode()
        if (stored := source / "lfs/objects" / key[:2] / key[2:4] / key).is_file():
            git.output(folder, "update-index", "--assume-unchanged", "--", name)
            shutil.copyfile(stored, file)


def _projects(files: list[Path]) -> dict[str, str]:
    """Return each Python project's folder, by the name that it is installed under."""
    found = {}
    for file in files:
        is_project = file.name in PROJECT_FILES and file.is_file()
        if is_project and (name := PROJECT_NAME.search(file.read_text("utf-8", errors="replace"))):
            found[distribution_key(name[1])] = str(file.parent)
    return found
