"""Say which code each side of `ab` ran, and notice a side that ran other code than it stands for."""

from runner.config.plan import Job
from runner.formats import counted
from runner.result import Result
from runner.runtime.model_code import path_entries


def notes(sides: list[Result]) -> list[str]:
    """Return a note on each side's source file and commit, or one note if they are the same."""
    a, b = (_source(side) for side in sides)
    if a == b:
        found = [f"A and B both run {a}."] if a else []
    else:
        found = [f"{name} runs {source}." for name, source in (("A", a), ("B", b)) if source]
    for name, side in zip("AB", sides, strict=True):
        if modules := side.environment.get("checkout", {}).get("modules"):
            found.append(f"{name} imported {counted(modules, 'module')} from {side.environment['ref']}.")
    return found


def why_not_compared(jobs: tuple[Job, Job], sides: list[Result]) -> str:
    """Return a reason if a side has a PYTHONPATH of its own, but imported nothing from it.

    There is one too if a side that stands for the work tree has run an installed copy of it.
    """
    for name, side, other in zip("AB", sides, reversed(sides), strict=True):
        copies = other.environment.get("checkout", {}).get("installed_copies")
        if copies and not side.config["ref"] and side.config["python"] == other.config["python"]:
            return (
                f"{name} ran the installed copy of {copies[0]}, and not the work tree. "
                "Give it a ref, or install the project with `pip install -e`"
            )
    paths = [path_entries(job.environ.get("PYTHONPATH", "")) for job in jobs]
    for name, side, mine, theirs in zip("AB", sides, paths, reversed(paths), strict=True):
        own = [str(entry) for entry in mine if entry not in theirs]
        used = side.environment.get("python_path_used")
        if own and used is not None and set(own).isdisjoint(used):
            return f"{name} imported nothing from its PYTHONPATH, {own[0]}"
    return ""


def _source(side: Result) -> str | None:
    if not (code := side.environment.get("model_code")):
        return None
    changed = " with uncommitted changes" if code.get("dirty") else ""
    commit = f"commit {code['commit'][:10]}{changed}" if "commit" in code else "not in git"
    return f"{code['file']} ({commit}, code hash {code['hash'][:8]})"
