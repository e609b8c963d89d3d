"""`python -m runner sync`."""

import argparse
from pathlib import Path

from runner.cli import tracking_options
from runner.config.locations import OUTPUTS
from runner.errors import InputError


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m runner sync",
        description="Upload the results that an MLflow store lacks, each once. They go to tracking.uri, "
        "else to MLFLOW_TRACKING_URI, else to the store that each run was configured with.",
    )
    parser.add_argument("arguments", nargs="*", metavar="PATH | tracking.uri=URI", help="default: outputs")
    tracking = tracking_options.parse(parser.parse_args(argv).arguments)
    for path in tracking.rest:
        if not Path(path).exists():
            raise InputError(f"{path} does not exist. Name a result.json, or a folder that contains results.")

    from runner.reporting.mlflow.sync import upload_pending

    return upload_pending(
        [Path(path) for path in tracking.rest] or [OUTPUTS], tracking.uri, tracking.experiment
    )
