"""`python -m runner ui`."""

import argparse

from runner.cli import tracking_options
from runner.errors import InputError


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m runner ui",
        description="Serve the MLflow UI on localhost, for the store that runs in this folder log to.",
    )
    parser.add_argument("arguments", nargs="*", metavar="tracking.uri=URI", help="another store")
    parser.add_argument("--port", type=int, help="default: 5000")
    parser.add_argument("--no-browser", action="store_true", help="only print the link")
    options = parser.parse_intermixed_args(argv)
    tracking = tracking_options.parse(options.arguments)
    if tracking.rest:
        raise InputError(f"ui does not take {tracking.rest[0]}. It takes tracking.uri=URI and --port.")

    from runner.reporting.mlflow.ui import serve

    return serve(tracking.uri, tracking.experiment, options.port, not options.no_browser)
