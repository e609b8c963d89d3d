"""`python -m runner bisect`."""

import argparse
import json
import sys
from typing import TYPE_CHECKING

from runner import masking
from runner.cli import paired_options, verdict_options

if TYPE_CHECKING:
    from runner.result import Result


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m runner bisect",
        description="Find the commit between two refs at which the speed changed, along first parents.",
    )
    parser.add_argument("good", metavar="GOOD", help="the older ref")
    parser.add_argument("bad", metavar="BAD", help="the newer ref")
    options = paired_options.parse(parser, argv, "default: budget_s if given, else 600")

    from runner.formats import printable_lines
    from runner.workflows.bisect import run

    refs, command = (options.good, options.bad), masking.masked_command(["bisect", *argv])
    outcome = run.execute(refs, options.shared, options.budget, options.width, command, options.metric)
    result = outcome.result
    status = _print(result, options) if "comparisons" in result.tables else 1
    if result.status != "ok":
        print(printable_lines(f"{result.status}: {result.error}"), file=sys.stderr)
    paired_options.print_footer(
        options, outcome.folder / "result.json", outcome.upload_status, outcome.unsaved
    )
    if result.status == "interrupted":
        return 130
    return 1 if outcome.unsaved or result.status != "ok" else status


def _print(result: "Result", options: argparse.Namespace) -> int:
    """Return the exit status. A gate judges the whole range."""
    from runner.analysis.compare.findings import Findings
    from runner.kinds import bisect
    from runner.reporting import markdown, run_finding, tables, verdicts
    from runner.reporting.terminal import Terminal
    from runner.result.comparison import Comparison

    notes = [*result.notes, *run_finding.warnings(result)]
    whole = [Comparison(**row) for row in result.tables["comparisons"]]
    found = Findings(options.good, options.bad, whole, [], result.tables.get("contributions", []), notes)
    gate = list(verdicts.gate_lines(found, options.fail_above))[:1]
    if options.json:
        own = {"commit": bisect.culprit(result), "is_spread": bool(result.metrics["bisect/is_spread"])}
        own_tables = {name: result.tables.get(name, []) for name in ("changes", "history", "skipped")}
        print(
            json.dumps(own | own_tables | json.loads(verdicts.as_json(found, options.fail_above)), indent=1)
        )
    elif options.markdown:
        parts = [*map(markdown.titled_table, tables.text_tables(result)), *map(markdown.text, notes)]
        print(markdown.folded(" ".join([bisect.verdict(result), *gate]), "Details", parts))
    else:
        (terminal := Terminal()).result(result)
        for line in (run_finding.text(result), *gate):
            terminal.line(line, "bold")
    return verdict_options.exit_status(found, options)
