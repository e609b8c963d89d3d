"""Count how often `ab` finds 10% more work in a script, and how often it raises a false alarm.

The peer is train-doctor's `compare`, if it is on the PATH.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections import Counter

from bench.common import ROOT, command, exit_status, parser, row, scratch

SCRIPT = [sys.executable, str(ROOT / "bench/planted_script.py")]
DEPTH, BUDGET_S = 10, 90


def ours(depth: int) -> str:
    sides = (f"+benchmark.args.depth={each}" for each in (DEPTH, depth))
    options = ["gpu=cpu", "--budget", str(BUDGET_S), "--json"]
    seconds, printed = command("ab", *sides, *options, "--", *SCRIPT, "--depth={depth}")
    found = json.loads(printed)["comparisons"][0]
    interval = f"{found['ratio']:.3f} ({found['low']:.3f} to {found['high']:.3f})"
    print(f"  depth {depth}: {found['verdict']}, {interval}, in {seconds:.0f} s", flush=True)
    return found["verdict"]


def theirs(depth: int) -> str:
    baseline, candidate = (shlex.join([*SCRIPT, f"--depth={each}"]) for each in (DEPTH, depth))
    arguments, began = ["compare", "--baseline", baseline, "--candidate", candidate], time.monotonic()
    printed = subprocess.run(["train-doctor", *arguments], capture_output=True, text=True).stdout
    said = next((line for line in printed.splitlines() if "interval" in line), printed[-200:])
    print(f"    train-doctor: {said.strip()}, in {time.monotonic() - began:.0f} s", flush=True)
    return found[1] if (found := re.search(r"is (slower|faster)", printed)) else "inconclusive"


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("--trials", type=int, default=20)
    trials = arguments.parse_args().trials
    tools = [ours, theirs] if shutil.which("train-doctor") else [ours]
    found = {(tool, depth): Counter[str]() for depth in (DEPTH + 1, DEPTH) for tool in tools}
    with scratch():
        for _ in range(trials):
            for (tool, depth), tally in found.items():
                tally[tool(depth)] += 1
    hits = [found[tool, DEPTH + 1]["slower"] for tool in tools]
    alarms = [found[tool, DEPTH]["slower"] + found[tool, DEPTH]["faster"] for tool in tools]
    peers = [
        f"train-doctor {each[1]}" if each[1:] else "train-doctor is not installed" for each in (hits, alarms)
    ]
    of = f"in {trials} comparisons of scripts, of up to {BUDGET_S} s"
    return exit_status(
        [
            row(f"10% more layers found {of}", str(hits[0]), peers[0], "19 in 20", hits[0] >= 0.95 * trials),
            row(f"False alarms {of}", str(alarms[0]), peers[1], "1 in 20 at most", alarms[0] <= trials / 20),
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
