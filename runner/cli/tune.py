"""`python -m runner tune`."""

import argparse
import json
import math
import os
import shlex
import sys
from dataclasses import asdict
from pathlib import Path

from runner import masking
from runner.cli import verdict_options
from runner.errors import InputError


def _positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"give a number above 0, not {text}")
    return float(text)


def _share(text: str) -> float:
    """Parse `0.02`, or the same as a percentage, `2%`."""
    value = verdict_options.percentage(text) if text.strip().endswith("%") else float(text)
    if not 0 <= value < 1:
        raise argparse.ArgumentTypeError(f"it runs from 0 to 1, so write 0.02 or 2%, not {text}")
    return value


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m runner tune",
        description="Find the fastest setting, confirm it with ab, and write it as an experiment. "
        "A key that you give, such as precision=fp32 or batch_size=64, is held fixed.",
    )
    add = parser.add_argument
    add("overrides", nargs="*", metavar="KEY=VALUE", help="overrides; benchmark is test unless you give it")
    add(
        "--budget",
        type=_positive,
        metavar="SECONDS",
        help="total time for tuning (default: budget_s if given, else 600)",
    )
    add(
        "--max-latency-ms",
        type=_positive,
        metavar="MS",
        help="limit on the time for one batch: the mean, or for latency the median",
    )
    add("--max-p99-ms", type=_positive, metavar="MS", help="limit on p99 latency; benchmark is then latency")
    add("--max-memory-mb", type=_positive, metavar="MB", help="limit on peak memory")
    add(
        "--tolerance",
        type=verdict_options.percentage,
        default=0.02,
        metavar="PERCENT",
        help="limit on the outputs' relative L2 error against fp32 (default: 2%%)",
    )
    add(
        "--max-accuracy-drop",
        type=_share,
        metavar="DROP",
        help="try int8 too, and limit the top-1 or mAP that it loses: 0.01 or 1%%",
    )
    add(
        "--max-output-error",
        type=_share,
        metavar="ERROR",
        help="try int8 too, and limit its outputs' relative L2 error against fp32: 0.1 or 10%%",
    )
    add(
        "--max-kl",
        type=_positive,
        metavar="NATS",
        help="try int8 and int4 too, and limit a language model's KL divergence from fp32, as in 0.02; "
        "benchmark is then generate",
    )
    add("--output", "-o", type=Path, metavar="DIR/experiment/NAME.yaml", help="also write the winner here")
    add("--config-dir", "-cd", metavar="DIR", help="also take config files from this folder")
    add("--json", action="store_true", help="print JSON, and nothing else, on standard output")
    return parser


def main(argv: list[str]) -> int:
    options = _parser().parse_intermixed_args(argv)
    if file := options.output:
        _prepare_output(file)

    from runner.formats import short_path
    from runner.reporting.terminal import Terminal
    from runner.result.warning_codes import NOT_FIT_TO_DEPLOY
    from runner.workflows.tune import run
    from runner.workflows.tune.trial import Limits

    arguments = options.overrides + (["--config-dir", options.config_dir] if options.config_dir else [])
    limits = Limits(
        options.tolerance,
        options.max_latency_ms,
        options.max_memory_mb,
        options.max_p99_ms,
        options.max_accuracy_drop,
        options.max_output_error,
        options.max_kl,
    )
    command = masking.masked_command(["tune", *argv])
    outcome = run.execute(arguments, options.budget, limits, file, command)
    result, rerun = outcome.result, None
    if outcome.file:
        folder = os.path.relpath(outcome.file.absolute().parents[1])
        rerun = shlex.join(
            ["python", "-m", "runner", "--config-dir", folder, f"experiment={outcome.file.stem}"]
        )
    if options.json:
        found: dict[str, object] = {
            "status": result.status,
            "error": result.error,
            "overrides": outcome.overrides,
        }
        found |= {"experiment": outcome.file and str(outcome.file), "command": rerun}
        found["model_files"] = list(map(str, outcome.model_files))
        confirmations = [asdict(outcome.confirmation)] if outcome.confirmation else []
        print(json.dumps(found | {"comparisons": confirmations, "trials": result.tables["trials"]}, indent=1))
        print(*filter(None, [outcome.unsaved, outcome.upload_status]), sep="\n", file=sys.stderr)
    else:
        terminal = Terminal()
        terminal.result(result)
        if rerun:
            terminal.command(f"Run it: {rerun}", "bold")
        if outcome.model_files:
            is_fit = all(warning.code not in NOT_FIT_TO_DEPLOY for warning in result.warnings)
            files = ", ".join(map(short_path, outcome.model_files))
            terminal.line(f"{'To deploy' if is_fit else 'The model'}: {files}", "bold")
        terminal.footer(
            outcome.file.absolute() if outcome.file else outcome.folder,
            outcome.upload_status,
            outcome.unsaved,
        )
    return {"ok": int(bool(outcome.unsaved)), "interrupted": 130}.get(result.status, 1)


def _prepare_output(file: Path) -> None:
    if file.absolute().parent.name != "experiment" or file.suffix != ".yaml":
        raise InputError(f"--output {file}: Hydra finds an experiment only at DIR/experiment/NAME.yaml.")
    from runner.workflows.tune.model_files import SUFFIXES

    for taken in filter(Path.exists, [file, *map(file.with_suffix, SUFFIXES)]):
        raise InputError(f"--output {taken} exists. Remove it, or choose another name.")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"--output {file}: {error}. Choose another place.") from None
