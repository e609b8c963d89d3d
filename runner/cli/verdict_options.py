"""The options and final output that `compare` and `ab` share."""

import argparse
import math
from typing import TYPE_CHECKING

from runner.errors import suggest
from runner.kinds.common import catalogue

if TYPE_CHECKING:
    from runner.analysis.compare.findings import Findings

UNDECIDED = {"skip": 125, "pass": 0, "fail": 1}


def percentage(text: str) -> float:
    """Parse `5%` as 0.05. Reject a bare number other than 0, which could be a fraction or a percentage."""
    try:
        value = float(text.strip().removesuffix("%"))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf or (value and not text.strip().endswith("%")):
        raise argparse.ArgumentTypeError(f"write a percentage with its sign, such as 5%, not {text!r}")
    return value / 100


def metric(name: str) -> str:
    """Accept the name of a metric of which more is better or worse."""
    from runner.result import metrics, quality

    if not (found := catalogue.find(name)) or "*" in name or metrics.is_interval_end(name):
        known = [each.name for each in catalogue.metrics() if each.better and "*" not in each.name]
        near = next((f" Did you mean '{each}'?" for each in known if name in each), suggest(name, known))
        raise argparse.ArgumentTypeError(f"there is no metric {name!r}.{near}")
    if name in quality.METRICS:
        raise argparse.ArgumentTypeError(
            f"{name} is shown beside every verdict, and gets none of its own. To limit it, use tune --max-kl"
        )
    if not found.better:
        raise argparse.ArgumentTypeError(f"{name} describes a run, so neither more nor less of it is better")
    return name


def add(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fail-above",
        type=percentage,
        metavar="PERCENT",
        help="exit with status 1 if B is worse by more than this (as in 5%%), or a case is missing "
        f"or incomparable, and with {UNDECIDED['skip']} if that can be neither shown nor ruled out",
    )
    parser.add_argument(
        "--undecided",
        choices=UNDECIDED,
        default="skip",
        help="the exit status of a gate that cannot decide: 125, which `git bisect run` takes as skip "
        "(the default), 0 for pass, or 1 for fail",
    )
    parser.add_argument(
        "--metric",
        type=metric,
        action="append",
        default=[],
        metavar="NAME",
        help="judge by this metric, such as latency/p99_ms, test/peak_memory_mb or test/top1; may be "
        "repeated, and the first is the headline (default: the benchmark's times)",
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON, and nothing else, on standard output")
    form.add_argument("--markdown", action="store_true", help="print Markdown")


def print_findings(findings: "Findings", options: argparse.Namespace) -> int:
    """Print the findings, and return the exit status."""
    from runner.reporting import verdicts
    from runner.reporting.terminal import Terminal

    if options.json:
        print(verdicts.as_json(findings, options.fail_above))
    elif options.markdown:
        print(verdicts.as_markdown(findings, options.fail_above))
    else:
        Terminal().findings(findings, options.fail_above)
    return exit_status(findings, options)


def exit_status(findings: "Findings", options: argparse.Namespace) -> int:
    from runner.analysis.compare.gate import Gate

    if options.fail_above is None:
        return 0
    statuses = {"passed": 0, "failed": 1, "undecided": UNDECIDED[options.undecided]}
    return statuses[Gate(options.fail_above, findings.comparisons).outcome]
