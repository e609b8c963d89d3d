"""Time a report on 1,000 runs. The runs are copies of real results from several benchmarks."""

import json
import statistics
import sys
import uuid
from pathlib import Path

from bench.common import command, parser, row, scratch, sweep

RUNS = 1000
MODEL = ("model=torchvision", "model.name=resnet18", "model.input_size=[3,32,32]")


def main() -> int:
    gpu = f"gpu={parser(__doc__).parse_args().gpu}"
    with scratch():
        _, usual = sweep(gpu, *MODEL, "batch_size=2,4,8", "channels_last=false,true", "benchmark.images=1000")
        _, others = sweep(gpu, *MODEL, "benchmark=layers,operators,latency", "budget_s=3")
        for number in range(RUNS):
            result = others[number // 5 % len(others)] if number % 5 == 0 else usual[number % len(usual)]
            (folder := Path("many") / str(number)).mkdir(parents=True)
            (folder / "result.json").write_text(json.dumps(result | {"id": uuid.uuid4().hex}, indent=1))
        times = [command("report", "many")[0] for _ in range(3)]
        size = Path("outputs/report.html").stat().st_size
    seconds = statistics.median(times)
    return int(
        not row(
            f"A report on {RUNS:,} runs",
            f"{seconds:.1f} s, {size / 1e6:.1f} MB",
            "",
            "under 10 s",
            seconds < 10,
        )
    )


if __name__ == "__main__":
    sys.exit(main())
