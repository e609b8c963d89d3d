"""Find the commit that a ref names, and the commits between two of them."""

from pathlib import Path
from typing import NamedTuple

from runner.errors import InputError, suggest
from runner.refs import git

SHALLOW = (
    "This is a shallow clone, so run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`."
)
MOST_COMMITS = 100_000


class Revision(NamedTuple):
    """A commit of the user's repository. It is found once, so a branch may move while Runner measures."""

    work_tree: Path
    commit: str
    ref: str
    """As the user wrote it."""


class Commit(NamedTuple):
    """One step of a history."""

    hash: str
    subject: str


def resolve(ref: str, folder: Path) -> Revision:
    try:
        work_tree = Path(git.output(folder, "rev-parse", "--show-toplevel")).resolve()
    except git.GitFailed as error:
        raise InputError(
            f"ref={ref} needs the working directory to be in a git repository: {error}."
        ) from None
    try:
        found = git.output(work_tree, "rev-parse", "--verify", "--end-of-options", ref)
        return Revision(work_tree, git.output(work_tree, "rev-parse", "--verify", f"{found}^{{commit}}"), ref)
    except git.GitFailed:
        raise InputError(f"There is no commit {ref} in {work_tree}. {_remedy(ref, work_tree)}") from None


def _remedy(ref: str, work_tree: Path) -> str:
    names = git.output(work_tree, "for-each-ref", "--format=%(refname:short)").splitlines()
    if remote := next((name for name in names if name.partition("/")[2] == ref), None):
        return f"Did you mean {remote}?"
    remedy = SHALLOW if _is_shallow(work_tree) else "If it is on a remote, run `git fetch --tags` first."
    return f"{suggest(ref, names)} {remedy}".strip()


def _is_shallow(work_tree: Path) -> bool:
    return git.output(work_tree, "rev-parse", "--is-shallow-repository") == "true"


def history(good: Revision, bad: Revision) -> list[Commit]:
    """Return the commits from `good` to `bad`, both included, along first parents."""
    work_tree = bad.work_tree
    if good.commit == bad.commit:
        raise InputError(f"{good.ref} and {bad.ref} are the same commit. Give the older one first.")
    if not git.succeeds(work_tree, "merge-base", "--is-ancestor", good.commit, bad.commit):
        raise InputError(f"{good.ref} is not an ancestor of {bad.ref}. {_other_start(good, bad)}")
    options = ["--first-parent", "-z", "--format=%H %s", "--no-show-signature"]
    lines = git.entries(work_tree, "log", *options, f"-{MOST_COMMITS}", f"{good.commit}..{bad.commit}")
    if len(lines) == MOST_COMMITS:
        raise InputError(f"The range is past the limit of {MOST_COMMITS:,} commits. Give a later start.")
    lines += git.entries(work_tree, "log", *options, "-2", lines[-1].partition(" ")[0])[1:]
    commits = [Commit(*line.partition(" ")[::2]) for line in reversed(lines)]
    if commits[0].hash != good.commit:
        raise InputError(
            f"{good.ref} was merged into {bad.ref} from another branch, and bisect follows first parents. "
            f"Start from {commits[0].hash[:10]}."
        )
    return commits


def _other_start(good: Revision, bad: Revision) -> str:
    try:
        base = git.output(bad.work_tree, "merge-base", good.commit, bad.commit)
    except git.GitFailed:
        return SHALLOW if _is_shallow(bad.work_tree) else "They have no history in common."
    return "Give the older one first." if base == bad.commit else f"Start from {base[:10]}, where they part."
