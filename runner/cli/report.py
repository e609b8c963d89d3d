"""`python -m runner report`."""

import argparse
from pathlib import Path

from runner.cli import tracking_options
from runner.config.locations import OUTPUTS
from runner.errors import InputError
from runner.formats import counted

SUFFIXES = (".html", ".csv", ".md")


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m runner report",
        description="Write results as one self-contained HTML page, as CSV and as Markdown.",
    )
    parser.add_argument(
        "arguments",
        nargs="*",
        metavar="PATH",
        help="result files, run or sweep folders, MLflow run ids, `caffe time` logs, or "
        "tracking.experiment=NAME for a whole MLflow experiment (default: outputs)",
    )
    parser.add_argument(
        "--output",
        "-o",
        type=Path,
        action="append",
        metavar="FILE",
        help="a .html, .csv or .md file; may be repeated (default: all three, as outputs/report.*)",
    )
    parser.add_argument("--title", default="Runner report")
    options = parser.parse_intermixed_args(argv)
    tracking = tracking_options.parse(options.arguments)
    files = options.output or [OUTPUTS / f"report{suffix}" for suffix in SUFFIXES]
    for file in files:
        if file.suffix.lower() not in SUFFIXES or file.is_dir():
            raise InputError(f"--output {file}: name a file that ends in .html, .csv or .md.")

    from runner.reporting import sources
    from runner.reporting.html import page
    from runner.reporting.report import Report
    from runner.result import store

    loaded = [sources.load_with_rankings(source, tracking.uri) for source in tracking.rest]
    if tracking.experiment:
        from runner.reporting.mlflow.fetch import fetch_experiment

        loaded.append(fetch_experiment(tracking.experiment, tracking.uri))
    loaded = loaded or [sources.load_with_rankings(str(OUTPUTS), tracking.uri)]
    if not (results := list({(r.id, r.name): r for found, _ in loaded for r in found}.values())):
        raise InputError("None of the results could be read.")
    report = Report(results, options.title, [each for _, rankings in loaded for each in rankings])
    writers = {
        ".html": lambda: page.render(report),
        ".csv": lambda: store.as_csv(report.csv_rows()),
        ".md": report.as_markdown,
    }
    for file in files:
        try:
            store.write(file, writers[file.suffix.lower()]())
        except OSError as error:
            raise InputError(
                f"Cannot write {file}: {error.strerror}. Choose another place with --output."
            ) from error
        print(f"Wrote {file} ({counted(len(results), 'run')})")
    return 0
