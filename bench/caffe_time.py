"""Compare Runner's fastest fp32 settings, in PyTorch and in the fastest other engine, with `caffe time`.

Both run as whole commands, with the same prototxt, phase, batch size and cores.
Caffe is found through CAFFE_PREFIX or PATH.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bench.common import SHARED, alternating, ratio_of, row, scratch, sweep
from runner.reporting.settings import ENGINES
from runner.spec import extras

FORWARD = ("benchmark=latency", "channels_last=true")
BOTH_WAYS = ("benchmark=layers", "benchmark.force_backward=true", "channels_last=true")


COMPILED = (*FORWARD, "fold_batch_norm=true", "compile=true", "freeze=true")


class Race(NamedTuple):
    """One comparison with Caffe: the network, the amount of work, Runner's settings and the target."""

    title: str
    file: str
    batch: int
    iterations: int
    settings: tuple[str, ...]
    target: float
    """The speed-up to reach: Caffe's time divided by Runner's."""

    @property
    def backward(self) -> bool:
        return self.settings == BOTH_WAYS


RACES = (
    Race("CaffeNet forward, batch 32", "caffenet_deploy.prototxt", 32, 3, FORWARD, 1.7),
    Race("CaffeNet forward-backward, batch 32", "caffenet_deploy.prototxt", 32, 3, BOTH_WAYS, 1.5),
    Race(
        "ResNet-50 forward, batch 1",
        "resnet50_deploy.prototxt",
        1,
        20,
        COMPILED,
        2.2,
    ),
)


def find_caffe() -> str | None:
    prefix = os.environ.get("CAFFE_PREFIX")
    return shutil.which("caffe", path=Path(prefix) / "bin" if prefix else None)


def rewritten(source: Path, race: Race) -> Path:
    """Copy the prototxt with the batch size and force_backward set, as `caffe time` has no such options."""
    text = re.sub(r"(dim:\s*)\d+", rf"\g<1>{race.batch}", source.read_text(), count=1)
    copy = Path(source.name)
    copy.write_text(f"force_backward: true\n{text}" if race.backward else text)
    return copy


def caffe_ms(caffe: str, path: Path, race: Race, threads: int) -> float:
    counts = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), str(threads))
    command = [caffe, "time", f"-model={path}", "-phase=TEST", f"-iterations={race.iterations}"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | counts)
    line = "Forward-Backward" if race.backward else "Forward pass"
    if not (found := re.search(rf"Average {line}: ([\d.e+]+) ms", done.stderr)):
        sys.exit(f"caffe time failed:\n{done.stderr[-1000:]}")
    return float(found[1])


def our_ms(path: Path, race: Race, threads: int, settings: tuple[str, ...]) -> float:
    """Return Runner's mean time per pass. Caffe also reports a mean."""
    work = [f"batch_size={race.batch}", f"benchmark.iterations={race.iterations}", f"threads={threads}"]
    _, (result,) = sweep("gpu=cpu", "model=caffe", f"model.prototxt={path}", *settings, *work)
    return result["metrics"]["layers/forward_backward_ms" if race.backward else "latency/mean_ms"]


def run(race: Race, caffe: str, nets: Path, rounds: int, threads: int) -> bool:
    path = rewritten(nets / race.file, race)
    sides = {
        "caffe": partial(caffe_ms, caffe, path, race, threads),
        "torch": partial(our_ms, path, race, threads, race.settings),
    }
    engines = [] if race.backward else list(filter(extras.is_installed, ENGINES))
    for engine in engines:
        sides[engine] = partial(our_ms, path, race, threads, ("benchmark=latency", f"engine={engine}"))
    times = alternating(sides, rounds)
    ratios = {name: ratio_of(times["caffe"], each) for name, each in times.items()}
    figures = {name: f"{ratios[name][1]}: {statistics.median(each):,.0f} ms" for name, each in times.items()}
    ours = figures["torch"]
    if fastest := max(engines, key=ratios.__getitem__, default=None):
        ours += f"; in {ENGINES[fastest]} {figures[fastest]}"
    peer = f"Caffe {statistics.median(times['caffe']):,.0f} ms"
    return row(
        race.title, ours, peer, f"{race.target}x", ratios["torch"][0] >= race.target, depends_on_cpu=True
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--nets", type=Path, default=SHARED / "caffe/nets", help="the folder of the prototxts"
    )
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    args = parser.parse_args()
    cores, nets = sorted(os.sched_getaffinity(0)), args.nets.absolute()
    if args.rounds < 1 or not 1 <= args.threads <= len(cores):
        parser.error(f"--rounds must be positive, and --threads from 1 to {len(cores)}")
    if (caffe := find_caffe()) is None:
        return int(not row("Speed beside `caffe time`", "", "Caffe: skipped, not in CAFFE_PREFIX or on PATH"))
    if not all((nets / race.file).is_file() for race in RACES):
        return int(not row("Speed beside `caffe time`", "skipped: give the prototxts' folder with --nets"))
    os.sched_setaffinity(0, cores[: args.threads])
    with scratch():
        met = [run(race, caffe, nets, args.rounds, args.threads) for race in RACES]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
