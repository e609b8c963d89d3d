"""Make a `RunSpec` from a config, with the benchmark's keys as its kind declares them."""

from typing import Any

from runner import kinds
from runner.errors import InputError
from runner.spec.run import RunSpec
from runner.spec.validation import parse


def parse_run(config: dict[str, Any]) -> RunSpec:
    config = {key: value for key, value in config.items() if key != "suite"}
    benchmark = config.get("benchmark")
    if not isinstance(benchmark, dict):
        return parse(RunSpec, config)  # It names the fault.
    kind = kinds.named(str(benchmark.get("kind")))
    if not (settings := kind.settings):
        choices = kinds.benchmarks_that(lambda each: True)
        raise InputError(f"benchmark.kind={benchmark.get('kind')}: it should be {choices}.")
    return parse(kind.run_spec, config | {"benchmark": parse(settings, benchmark, group="benchmark")})
