"""`python -m runner ab`."""

import argparse
import math
import os
import sys

from runner import masking
from runner.cli import verdict_options
from runner.errors import InputError


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m runner ab",
        description="Measure two configurations in alternation. A ratio is B's time over A's.",
    )
    parser.add_argument("a", metavar='"A"', help="the baseline's overrides, in quotes")
    parser.add_argument("b", metavar='"B"', help="the overrides to compare with it, in quotes")
    parser.add_argument("shared", nargs="*", default=[], metavar="KEY=VALUE", help="overrides for both")
    parser.add_argument(
        "--budget",
        type=float,
        metavar="SECONDS",
        help="default: budget_s if given, else 60, and up to 600 for --fail-above to decide",
    )
    parser.add_argument(
        "--width",
        type=verdict_options.percentage,
        default=0.01,
        metavar="PERCENT",
        help="stop once the confidence interval is within plus or minus this (default: 1%%)",
    )
    parser.add_argument("--config-dir", "-cd", metavar="DIR", help="also take config files from this folder")
    verdict_options.add(parser)
    options = parser.parse_intermixed_args(argv)
    if options.budget is not None and not 0 < options.budget < math.inf:
        raise InputError(f"--budget {options.budget:g}: give a number of seconds above 0.")

    from runner.formats import printable, printable_lines
    from runner.reporting.terminal import Terminal
    from runner.workflows.ab import run

    shared = options.shared + (["--config-dir", options.config_dir] if options.config_dir else [])
    command = masking.masked_command(["ab", *argv])
    ab_outcome = run.execute(
        (options.a, options.b),
        shared,
        options.budget,
        options.width,
        command,
        tuple(dict.fromkeys(options.metric)),
        gate=options.fail_above,
    )
    status = verdict_options.print_findings(ab_outcome.findings, options) if ab_outcome.findings else 1
    if ab_outcome.result.status != "ok":
        print(printable_lines(f"{ab_outcome.result.status}: {ab_outcome.result.error}"), file=sys.stderr)
        status = 130 if ab_outcome.result.status == "interrupted" else 1
    plain = not (options.json or options.markdown)
    saved = ab_outcome.unsaved or f"Saved: {os.path.relpath(ab_outcome.folder)}/result.json"
    if plain:
        Terminal().footer(ab_outcome.folder / "result.json", ab_outcome.upload_status, ab_outcome.unsaved)
    else:
        print(printable(saved), printable(ab_outcome.upload_status), sep="\n", file=sys.stderr)
    return 1 if ab_outcome.unsaved and status != 130 else status
