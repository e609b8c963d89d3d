"""`python -m runner compare`."""

import argparse

from runner.cli import tracking_options, verdict_options
from runner.errors import InputError


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m runner compare",
        usage="%(prog)s A B [tracking.uri=URI] [options]",
        description="Compare B with the baseline A. Each is a result.json, a run or sweep folder, an MLflow "
        "run id, or a `caffe time` log. A ratio is B's time over A's.",
    )
    parser.add_argument("arguments", nargs="+", help=argparse.SUPPRESS)
    parser.add_argument(
        "--drift",
        type=verdict_options.percentage,
        metavar="PERCENT",
        help="how much the machine's speed may vary between runs (default: 20%% on a CPU, 5%% on a GPU)",
    )
    verdict_options.add(parser)
    options = parser.parse_intermixed_args(argv)
    tracking = tracking_options.parse(options.arguments)
    if len(tracking.rest) != 2:
        raise InputError(f"compare takes two things to compare, A and B, not {len(tracking.rest)}.")

    from runner.analysis.compare import stored
    from runner.reporting import sources

    a, b = (sources.load(source, tracking.uri) for source in tracking.rest)
    names = tracking.rest[0], tracking.rest[1]
    refs = [{result.config.get("ref") for result in side} for side in (a, b)]
    if refs[0] != refs[1] and all(len(each) == 1 and None not in each for each in refs):
        names = f"ref={refs[0].pop()}", f"ref={refs[1].pop()}"
    findings = stored.compare(a, b, names, options.drift, list(dict.fromkeys(options.metric)))
    return verdict_options.print_findings(findings, options)
