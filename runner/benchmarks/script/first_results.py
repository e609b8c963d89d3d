"""Record the script's first losses, or for inference its first outputs, for `tune` to compare."""

from runner.benchmarks.script import interpreter, warm_script
from runner.benchmarks.script.process import Launch, ScriptJob
from runner.result import Section


def record(job: ScriptJob, steps: int) -> Section:
    """Return the table `results`, which has a row for each step after the first."""
    launch = Launch(keeps_results=True, reuses_imports=interpreter.can_run(job.spec.benchmark.words))
    with warm_script.started(job, launch, observes=False) as script:
        script.skip_to(steps, may_end=True)
    return Section(tables={"results": [{"values": each} for each in script.warmup_results[:steps]]})
