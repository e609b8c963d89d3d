"""`python -m runner list`."""

import argparse
import sys
from pathlib import Path

from runner.config import files
from runner.config.locations import CONF
from runner.errors import InputError
from runner.formats import printable, terminal_width, wrapped

NAME_WIDTH = 20
GROUPS = {
    "model": "model",
    "dataset": "dataset",
    "benchmark": "benchmark",
    "shapes": "benchmark.shapes",
    "experiment": "experiment",
}


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m runner list", description="Show the choices for each group."
    )
    parser.add_argument("group", nargs="?", choices=list(GROUPS), help="show one group only")
    parser.add_argument("--config-dir", "-cd", type=Path, help="include your own files from this folder")
    options = parser.parse_args(argv)
    if options.config_dir and not options.config_dir.is_dir():
        raise InputError(f"There is no folder {options.config_dir}.")
    roots = [CONF, *filter(None, [options.config_dir])]
    for group in [options.group] if options.group else GROUPS:
        print(f"{GROUPS[group]}=")
        found = [file for root in roots for file in files.in_folder(root / group) if file.name[0] != "_"]
        indent = max([NAME_WIDTH, *(len(file.stem) for file in found)]) + 4
        for file in sorted(found, key=lambda file: file.stem):
            lines = wrapped(printable(_description(file)), (terminal_width() or sys.maxsize) - indent)
            print((f"  {printable(file.stem)}".ljust(indent) + f"\n{' ' * indent}".join(lines)).rstrip())
    return 0


def _description(file: Path) -> str:
    """Return the first line of the file's opening comment."""
    comments = files.opening_comments(file.read_text("utf-8-sig", "replace"))
    return next((comment for comment in comments if not comment.startswith("@package")), "")
