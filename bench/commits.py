"""Count how often `bisect` finds a planted commit, and how often a gate between two commits is right."""

import argparse
import contextlib
import json
import random
import statistics
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from bench import planted_history
from bench.common import command, exit_status, row, scratch
from bench.planted_history import OVERRIDES

COMMITS, BUDGET_S = 64, 600
PARTS = ("planted", "unchanged", "gate")


@contextlib.contextmanager
def history(commits: int, slow_from: int | None, share: float) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory(dir=".") as folder:
        hashes = planted_history.make(Path(folder), commits, slow_from, share)
        with contextlib.chdir(folder):
            yield hashes


def bisected(slow_from: int | None) -> tuple[int | None, float]:
    """Return the position of the commit that was blamed, and the seconds that it took."""
    with history(COMMITS, slow_from, 0.05) as hashes:
        seconds, printed = command("bisect", hashes[0], hashes[-1], *OVERRIDES, "--json")
    found = json.loads(printed)
    blamed = hashes.index(found["commit"]) if found["commit"] else None
    steps = [
        f"{each['ratio']:.3f} ({each['ratio_low']:.3f} to {each['ratio_high']:.3f})"
        for each in found["changes"]
    ]
    layers = [each["name"] for each in found["contributions"]]
    verdict = found["comparisons"][0]["verdict"]
    print(
        f"  planted at {slow_from}: {verdict}, blamed {blamed}, {steps}, {layers}, in {seconds:.0f} s",
        flush=True,
    )
    return blamed, seconds


def gated(share: float) -> str:
    with history(1, 1, share):
        arguments = ["ab", "ref=HEAD~1", "ref=HEAD", *OVERRIDES, "--fail-above=5%", "--json"]
        seconds, printed = command(*arguments, status=None)
    found = json.loads(printed)
    first, outcome = found["comparisons"][0], found["gate"]["outcome"]
    interval = f"{first['ratio']:.3f} ({first['low']:.3f} to {first['high']:.3f})"
    print(f"  {share:.0%} more work: {outcome}, {interval}, in {seconds:.0f} s", flush=True)
    return outcome


def planted(trials: int) -> list[bool]:
    places = random.Random(0).sample(range(1, COMMITS + 1), trials)
    runs = [(at, *bisected(at)) for at in places]
    hits = sum(blamed == at and seconds <= BUDGET_S for at, blamed, seconds in runs)
    wrong = sum(blamed not in (at, None) for at, blamed, _ in runs)
    times = [seconds for _, _, seconds in runs]
    taken = f"{statistics.median(times):.0f} s in the median, {max(times):.0f} s at most"
    figures = f"{hits}, and {wrong} wrong; {taken}"
    subject = f"5% more layers found among {COMMITS} commits, in {trials} searches"
    return [row(subject, figures, "", f"9 in 10, in {BUDGET_S} s", hits >= 0.9 * trials)]


def unchanged(trials: int) -> list[bool]:
    blamed = sum(bisected(None)[0] is not None for _ in range(trials))
    return [
        row(f"Commits blamed in {trials} searches of unchanged code", str(blamed), "", "none", not blamed)
    ]


def gate(trials: int) -> list[bool]:
    """Equal code gets twice as many trials."""
    found = {0.0: Counter[str](), 0.1: Counter[str]()}
    for share in (0.0, 0.0, 0.1) * trials:
        found[share][gated(share)] += 1
    equal, slower = found[0.0]["passed"], found[0.1]["passed"]
    return [
        row(
            f"A 5% gate's passes in {2 * trials} runs on equal code",
            str(equal),
            "",
            "19 in 20",
            equal >= 1.9 * trials,
        ),
        row(f"Its passes in {trials} runs on 10% more layers", str(slower), "", "none", not slower),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=10)
    parser.add_argument("--only", choices=PARTS)
    options = parser.parse_args()
    parts = dict(zip(PARTS, (planted, unchanged, gate), strict=True))
    with scratch():
        chosen = [parts[options.only]] if options.only else parts.values()
        return exit_status([met for part in chosen for met in part(options.trials)])


if __name__ == "__main__":
    sys.exit(main())
