"""Run every benchmark, continuing after a failure, and print one Markdown table of their findings."""

import argparse
import json
import os
import subprocess
import sys
import tempfile

from bench.common import ROOT, ROWS
from runner.runtime.hardware import host, inventory

NAMES = (
    "harness",
    "commands",
    "language_models",
    "engines",
    "layers",
    "memory",
    "loader",
    "caffe_time",
    "nms",
    "verdicts",
    "ranking",
    "truth",
    "report",
    "resume",
    "scale",
    "tune",
    "scripts",
    "script_overhead",
    "script_verdicts",
    "commits",
    "serve",
    "generation",
)


def findings(name: str) -> tuple[list[list[str]], bool]:
    """Run one benchmark. Return its rows, and whether it finished and met its targets."""
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as file:
        print(f"== {name}", file=sys.stderr, flush=True)
        arguments = [sys.executable, "-m", f"bench.{name}"]
        done = subprocess.run(arguments, cwd=ROOT, env=os.environ | {ROWS: file.name}, stdout=sys.stderr)
        rows = list(map(json.loads, file))
    if done.returncode and not any(row[-1].endswith("MISSED") for row in rows):
        rows.append([f"bench.{name}", f"FAILED with status {done.returncode}", "", ""])
    return rows, not done.returncode


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only these, of {', '.join(NAMES)}")
    names = parser.parse_args().names or NAMES
    if unknown := set(names) - set(NAMES):
        parser.error(f"there is no benchmark {min(unknown)}")
    results = {name: findings(name) for name in names}
    machine = host.describe()
    cpu, versions = machine["cpu"], machine["versions"]
    gpus = ", ".join(inventory.installed_gpus()[:-1]) or "no GPU"
    print(
        f"{cpu['model']}, {cpu['usable_cpus']} CPUs, {gpus}; Python {versions['python']}, "
        f"torch {versions['torch']}."
    )
    print("\n| benchmark | what | Runner | peer | target |\n| --- | --- | --- | --- | --- |")
    for name, (rows, _) in results.items():
        for number, row in enumerate(rows):
            print(f"| {' | '.join(['' if number else f'`{name}`', *row])} |".replace("|  |", "| |"))
    return int(not all(good for _, good in results.values()))


if __name__ == "__main__":
    sys.exit(main())
