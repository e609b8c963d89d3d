"""The options and last lines that `ab` and `bisect` share."""

import argparse
import math
import os
import sys
from pathlib import Path

from runner.cli import verdict_options
from runner.errors import InputError


def parse(parser: argparse.ArgumentParser, argv: list[str], budget_help: str) -> argparse.Namespace:
    """Add the options to a parser that has its first two arguments. `shared` is what Hydra is to be given."""
    parser.add_argument("shared", nargs="*", default=[], metavar="KEY=VALUE", help="overrides for both")
    parser.add_argument("--budget", type=float, metavar="SECONDS", help=budget_help)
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
    if options.config_dir:
        options.shared = [*options.shared, "--config-dir", options.config_dir]
    options.metric = tuple(dict.fromkeys(options.metric))
    return options


def print_footer(options: argparse.Namespace, saved: Path, upload_status: str, unsaved: str | None) -> None:
    """Say where the result is. Standard output stays clean for JSON and Markdown."""
    from runner.formats import printable
    from runner.reporting.terminal import Terminal

    if options.json or options.markdown:
        place = unsaved or f"Saved: {os.path.relpath(saved)}"
        print(printable(place), printable(upload_status), sep="\n", file=sys.stderr)
    else:
        Terminal().footer(saved, upload_status, unsaved)
