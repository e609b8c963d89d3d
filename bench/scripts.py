"""Hold a script's profile against the script's own account of its time, for ten planted bottlenecks.

The peer is train-doctor, if it is on the PATH. TraceML reads a plain loop only once that has been edited.
"""

import json
import linecache
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from bench.common import ROOT, command, exit_status, parser, row, scratch
from runner.kinds.script import PARTS

SCRIPT = ROOT / "bench/planted_script.py"
STEPS, UNCOUNTED = 300, 20
LOADING = "dataloader|preprocessing"
PLANTED = {
    "slow_reads": ("time.sleep(1e-4)", LOADING),
    "decoding_in_workers": ("each * each", LOADING),
    "restarting_workers": ("DataLoader(", LOADING),
    "augmenting_in_the_loop": ("torch.rand(", LOADING),
    "loop_in_forward": ("x.detach().repeat", "python"),
    "gradient_hook": ("gradient.repeat", "python"),
    "frequent_evaluation": ("    model(x)", "eval"),
    "frequent_checkpoints": ("torch.save", "checkpoint"),
    "logging": (".sort()", "logging"),
    "collecting_garbage": ("gc.collect", "gc"),
}
"""For each bottleneck: text on the line that the first finding must name, and in train-doctor's name."""


def words(planted: str, *more: str) -> list[str]:
    return [sys.executable, str(SCRIPT), f"--planted={planted}", f"--steps={STEPS}", *more]


def profile(planted: str) -> tuple[dict[str, Any], dict[str, float]]:
    """Return Runner's result, and the shares by the script's own account of the same timed steps."""
    overrides = ["gpu=cpu", "budget_s=null", f"warmup.iterations={UNCOUNTED - 2}", "warmup.seconds=0"]
    command(*overrides, f"hydra.run.dir={planted}", "--", *words(planted, "--account=account.json"))
    account = json.loads(Path(planted, "script_files/account.json").read_bytes())
    shares = {part: account.get(part, 0.0) / account["total"] for part in PARTS}
    return json.loads(Path(planted, "result.json").read_bytes()), shares


def names_it(result: dict[str, Any], text: str) -> bool:
    file, _, line = (result["tables"]["findings"][0]["place"] or ":0").rpartition(":")
    return text in linecache.getline(file, int(line))


def doctor_names_it(planted: str, text: str) -> bool:
    done = subprocess.run(["train-doctor", "profile", "--", *words(planted)], capture_output=True, text=True)
    first = next((line for line in done.stdout.splitlines() if line.strip().startswith("1. [")), "")
    print(f"    train-doctor: {first.strip()}", flush=True)
    return bool(re.search(text, first.partition("]")[0]))


def planted_bottlenecks() -> list[bool]:
    errors, named, by_doctor = [], 0, 0
    for planted, (text, doctors_text) in PLANTED.items():
        result, truth = profile(planted)
        error, part = max(
            (abs(result["metrics"][f"script/{part}_share"] - truth[part]), part) for part in PARTS
        )
        errors.append(100 * error)
        named += names_it(result, text)
        first = result["tables"]["findings"][0]["finding"]
        print(f"  {planted}: {100 * error:.1f} points off, in {part}. {first}", flush=True)
        by_doctor += bool(shutil.which("train-doctor")) and doctor_names_it(planted, doctors_text)
    peer = f"train-doctor {by_doctor}" if shutil.which("train-doctor") else "train-doctor is not installed"
    worst = f"{max(errors):.1f} points at most, {sorted(errors)[len(errors) // 2]:.1f} in the median"
    return [
        row("The worst share of each of 10 planted scripts", worst, "", "3 points", max(errors) <= 3),
        row(
            "Planted bottlenecks that the first finding names", f"{named} of 10", peer, "9 of 10", named >= 9
        ),
    ]


def main() -> int:
    parser(__doc__).parse_args()
    with scratch():
        return exit_status(planted_bottlenecks())


if __name__ == "__main__":
    sys.exit(main())
