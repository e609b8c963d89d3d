"""`python -m runner compare`."""

import argparse

from runner.commands import destination, verdict_options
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
        help="how far this machine's speed moves between sessions (default: 20%% on a CPU, 5%% on a GPU)",
    )
    verdict_options.add(parser)
    options = parser.parse_intermixed_args(argv)
    target = destination.parse(options.arguments)
    if len(target.rest) != 2:
        raise InputError(f"compare takes two things to compare, A and B, not {len(target.rest)}.")

    from runner import sources
    from runner.comparing import stored

    a, b = (sources.load(source, target.uri) for source in target.rest)
    return verdict_options.conclude(
        stored.compare(a, b, (target.rest[0], target.rest[1]), options.drift), options
    )
