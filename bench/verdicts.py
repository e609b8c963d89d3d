"""Count how often `ab` gives a wrong verdict, on a network against itself and against 5% more work.

The baseline is the usual method: torch.utils.benchmark on each network in turn, then a t-test on the times.
"""

import json
import sys
from collections import Counter

import torch
from scipy import stats
from torch.utils import benchmark

from bench.common import command, parser, row, scratch, workload
from bench.workloads import stack

DEPTH = 20
POWER_BUDGET_S = 60
"""The budget at which `ab` must detect a 5% slowdown in 18 of 20 trials."""


def ours(depth: int, gpu: str, budget_s: float) -> str:
    shared = [f"gpu={gpu}", "benchmark=test", "batch_size=1", *workload("stack", "[32,56,56]")]
    sides = (f"+model.args.depth={DEPTH}", f"+model.args.depth={depth}")
    _, printed = command("ab", *sides, *shared, "--budget", str(budget_s), "--json")
    return json.loads(printed)["comparisons"][0]["verdict"]


@torch.inference_mode()
def theirs(depth: int, gpu: str, budget_s: float) -> str:
    """Return the baseline's verdict. It gets half of the budget, since it has no processes to start."""
    device = "cuda" if gpu != "cpu" and torch.cuda.is_available() else "cpu"
    times = []
    for layers in (DEPTH, depth):
        names = {"module": stack(layers).to(device), "x": torch.randn(1, 32, 56, 56, device=device)}
        timer = benchmark.Timer("module(x)", globals=names, num_threads=torch.get_num_threads())
        times.append(timer.blocked_autorange(min_run_time=budget_s / 4).times)
    test = stats.ttest_ind(*times, equal_var=False)
    return "inconclusive" if test.pvalue > 0.05 else "slower" if test.statistic < 0 else "faster"


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("--trials", type=int, default=20)
    arguments.add_argument("--budget", type=float, default=8, help="seconds for each comparison")
    options = arguments.parse_args()
    trials, budget_s = options.trials, options.budget
    found = {(tool, depth): Counter[str]() for depth in (DEPTH, DEPTH + 1) for tool in (ours, theirs)}
    with scratch():
        for trial in range(1, trials + 1):
            verdicts = [tool(depth, options.gpu, budget_s) for tool, depth in found]
            for tally, verdict in zip(found.values(), verdicts, strict=True):
                tally[verdict] += 1
            print(f"  trial {trial}: {', '.join(verdicts)}", flush=True)
    peer = "torch.utils.benchmark with a t-test"
    alarms, others = (found[tool, DEPTH]["faster"] + found[tool, DEPTH]["slower"] for tool in (ours, theirs))
    subject = f"False alarms in {trials} comparisons of {budget_s:g} s"
    met = row(subject, str(alarms), f"{peer} {others}", "1 in 20 at most", alarms <= trials / 20)
    own, other = (
        f"{found[tool, DEPTH + 1]['slower']} slower, {found[tool, DEPTH + 1]['faster']} faster"
        for tool in (ours, theirs)
    )
    enough = found[ours, DEPTH + 1]["slower"] >= 0.9 * trials if budget_s >= POWER_BUDGET_S else None
    met &= row(
        f"5% more work, in {trials} comparisons of {budget_s:g} s", own, f"{peer} {other}", "18 in 20", enough
    )
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
