"""`python -m runner ab`."""

import argparse
import sys
from typing import TYPE_CHECKING

from runner import masking
from runner.cli import paired_options, verdict_options

if TYPE_CHECKING:
    from runner.config.suite import Suite


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m runner ab",
        description="Measure two configurations in alternation. A ratio is B's time over A's.",
    )
    parser.add_argument("a", metavar='"A"', help="the baseline's overrides, in quotes")
    parser.add_argument("b", metavar='"B"', help="the overrides to compare with it, in quotes")
    budget = "default: budget_s if given, else 60, and up to 600 for --fail-above to decide"
    options = paired_options.parse(parser, argv, budget)

    from runner.config.suite import IsSuite
    from runner.formats import printable_lines
    from runner.workflows.ab import run

    texts, command = (options.a, options.b), masking.masked_command(["ab", *argv])
    try:
        outcome = run.execute(
            texts,
            options.shared,
            options.budget,
            options.width,
            command,
            options.metric,
            gate=options.fail_above,
        )
    except IsSuite as found:
        return _run_suite(found.suite, options, command)
    status = verdict_options.print_findings(outcome.findings, options) if outcome.findings else 1
    if outcome.result.status != "ok":
        print(printable_lines(f"{outcome.result.status}: {outcome.result.error}"), file=sys.stderr)
        status = 130 if outcome.result.status == "interrupted" else 1
    paired_options.print_footer(
        options, outcome.folder / "result.json", outcome.upload_status, outcome.unsaved
    )
    return 1 if outcome.unsaved and status != 130 else status


def _run_suite(cases: "Suite", options: argparse.Namespace, command: str) -> int:
    from runner.workflows.ab import suite

    texts, limit = (options.a, options.b), options.fail_above
    outcome = suite.execute(
        cases, texts, options.shared, options.budget, options.width, command, options.metric, limit
    )
    status = verdict_options.print_findings(outcome.findings, options)
    paired_options.print_footer(options, outcome.folder, outcome.upload_status, outcome.unsaved)
    if outcome.is_interrupted:
        return 130
    return 1 if outcome.unsaved or outcome.has_failures else status
