"""Measure the speed-up that `tune` finds in PyTorch for ResNet-50, as confirmed by its final `ab`."""

import json
import sys

from bench.common import command, exit_status, parser, row, scratch
from runner.formats import counted
from runner.runtime.hardware.inventory import installed_gpus

ON_CPU = {"test": 1.25}
ON_GPU = {"train": 2.5, "latency": 3.0}
"""Target speed-ups for a Hopper GPU."""


def tuned(benchmark: str, target: float, budget_s: float, overrides: list[str]) -> bool:
    model = ["model=torchvision", "model.name=resnet50", f"benchmark={benchmark}", "engine=torch"]
    seconds, printed = command("tune", *model, *overrides, f"--budget={budget_s}", "--json")
    found = json.loads(printed)
    for trial in found["trials"]:
        print(f"  {trial['setting']}: {trial['speedup'] or 0:.2f}x, {trial['verdict']}")
    gain, figures = 1.0, "nothing faster than the default"
    for each in found["comparisons"]:
        gain = 1 / each["ratio"]
        figures = (
            f"{gain:.2f}x ({1 / each['high']:.2f} to {1 / each['low']:.2f}) with "
            f"`{' '.join(found['overrides'])}`"
        )
    figures += f"; {counted(len(found['trials']), 'trial')} in {seconds:.0f} s"
    good = gain >= target and seconds <= budget_s
    return row(f"`tune` on ResNet-50: {benchmark}", figures, "", f"{target:g}x in {budget_s:g} s", good)


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("--budget", type=float, default=600, help="seconds for each search")
    arguments.add_argument("--only", choices=[*ON_CPU, *ON_GPU])
    arguments.add_argument("overrides", nargs="*", metavar="KEY=VALUE")
    options = arguments.parse_args()
    targets = ON_GPU if options.gpu != "cpu" and installed_gpus() else ON_CPU
    overrides = [f"gpu={options.gpu}", *options.overrides]
    with scratch():
        names = [options.only] if options.only else targets
        met = [tuned(name, (ON_CPU | ON_GPU)[name], options.budget, overrides) for name in names]
    return exit_status(met)


if __name__ == "__main__":
    sys.exit(main())
