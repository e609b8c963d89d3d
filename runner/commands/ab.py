"""`python -m runner ab`."""

import argparse
import math
import os
import shlex
import sys

from runner.commands import verdict_options
from runner.errors import InputError


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m runner ab",
        description="Measure two configurations in alternation. A ratio is B's time over A's.",
    )
    parser.add_argument("a", metavar='"A"', help="the baseline's overrides, in quotes")
    parser.add_argument("b", metavar='"B"', help="the other's overrides")
    parser.add_argument("shared", nargs="*", default=[], metavar="KEY=VALUE", help="overrides for both")
    parser.add_argument("--budget", type=float, metavar="SECONDS", help="default: budget_s if given, else 60")
    parser.add_argument(
        "--width",
        type=verdict_options.percentage,
        default=0.01,
        metavar="PERCENT",
        help="stop once the interval is within this, either way (default: 1%%)",
    )
    parser.add_argument("--config-dir", "-cd", metavar="DIR", help="also take config files from this folder")
    verdict_options.add(parser)
    options = parser.parse_intermixed_args(argv)
    if options.budget is not None and not 0 < options.budget < math.inf:
        raise InputError(f"--budget {options.budget:g}: give a number of seconds above 0.")

    from runner.duel import session

    shared = options.shared + (["--config-dir", options.config_dir] if options.config_dir else [])
    command = shlex.join(["python", "-m", "runner", "ab", *argv])
    duel = session.execute((options.a, options.b), shared, options.budget, options.width, command)
    status = verdict_options.conclude(duel.findings, options) if duel.findings else 1
    if duel.result.status != "ok":
        print(f"{duel.result.status}: {duel.result.error}", file=sys.stderr)
        status = 130 if duel.result.status == "interrupted" else 1
    plain = not (options.json or options.markdown)
    print(
        f"Saved: {os.path.relpath(duel.folder)}/result.json\n{duel.advice}",
        file=sys.stdout if plain else sys.stderr,
    )
    return status
