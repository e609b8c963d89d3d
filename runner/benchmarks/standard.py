"""`benchmark=standard`: train, then test."""

from collections.abc import Iterator

from runner.benchmarks import test, train
from runner.benchmarks.harness.context import Context
from runner.result import Section


def run(context: Context) -> Iterator[Section]:
    # Each phase builds its own network, so the test never sees weights that the training changed.
    for name, phase in {"train": train.run, "test": test.run}.items():
        if name not in context.attempt.skipped_phases:
            yield from phase(context)
