"""`benchmark=script`: time the user's own script, and then run it again under a profiler.

The worker starts the script and tells the hooks in it, `script_hooks/`, which steps to run.
"""

import importlib
from collections.abc import Iterator

from runner.benchmarks.script import missed, profile, timing, written_files
from runner.benchmarks.script.process import ScriptJob
from runner.benchmarks.script.warm_script import StepsChanged
from runner.errors import ScriptFailed
from runner.formats import counted
from runner.result import Section

importlib.import_module("torch._dynamo")  # Every optimizer does, so a script that reuses imports need not.


def run(job: ScriptJob) -> Iterator[Section]:
    timed = timing.measure(job)
    explained = profile.Explained(Section())
    if job.spec.benchmark.profile:
        try:
            explained = profile.explain(timed)
        except (ScriptFailed, StepsChanged) as error:
            cause = str(error).partition(" Its output")[0] or "Its steps were not the same."
            explained.section.notes.append(f"The script could not be run again for its profile. {cause}")
    steps = len(timed.seconds)
    section = timing.figures(timed.first(steps - steps % (explained.period or 1)))
    for more in (explained.section, profile.compiler_tables(timed.script.facts)):
        section.add(more)
    section.add(missed.describe(timed, explained.spans, explained.period))
    if files := sum(each.is_file() for each in (job.folder / written_files.FOLDER).rglob("*")):
        section.notes.append(
            f"The script wrote {counted(files, 'file')}, kept in the run's {written_files.FOLDER}/."
        )
    yield section
