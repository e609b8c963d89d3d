"""The options and the ending that `compare` and `ab` share."""

import argparse
import math
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from runner.comparing.findings import Findings


def percentage(text: str) -> float:
    """5% as 0.05. A bare number is refused: 0.05 and 5 could each mean either."""
    try:
        value = float(text.strip().removesuffix("%"))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf or (value and not text.strip().endswith("%")):
        raise argparse.ArgumentTypeError(f"write a percentage with its sign, such as 5%, not {text!r}")
    return value / 100


def add(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fail-above",
        type=percentage,
        metavar="PERCENT",
        help="exit with status 1 if B is slower by more than this (as in 5%%), or a case is missing "
        "or incomparable",
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON, and nothing else, on standard output")
    form.add_argument("--markdown", action="store_true", help="print Markdown")


def conclude(findings: "Findings", options: argparse.Namespace) -> int:
    """Print the findings, and return the exit status."""
    from runner.comparing.verdicts import gate
    from runner.report import verdicts

    if options.json:
        print(verdicts.as_json(findings, options.fail_above))
    elif options.markdown:
        print(verdicts.as_markdown(findings, options.fail_above))
    else:
        verdicts.show(findings, options.fail_above)
    return int(options.fail_above is not None and bool(gate(findings.comparisons, options.fail_above)))
