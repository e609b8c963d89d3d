"""Hold `benchmark=serve` against queueing theory and MLPerf's LoadGen, and tune MiniLM on real text."""

import argparse
import importlib.util
import json
import random
import re
import statistics
import sys
from pathlib import Path
from typing import Any

import numpy as np

from bench import loadgen_search, planted_service
from bench.common import ROOT, command, exit_status, row, scratch, sweep

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
ON_TEXTS = ["model=transformers", f"model.name={MINILM}", "model.pretrained=true"]
ON_TEXTS += ["dataset=text", "dataset.path=texts.txt", "dataset.max_length=200"]
RESNET = ["model=torchvision", "model.name=resnet50"]
SERVE = ["benchmark=serve", "gpu=cpu"]
PLANTED = ["model=custom", "model.target=bench.planted_service.Planted", "model.input_size=[1]", "threads=1"]
HIGHEST = "serve/max_requests_per_s"
QUEUES = {"M/D/1": (0.01, False, 1), "M/M/1": (0.005, True, 1), "M/M/2": (0.005, True, 2)}
BUDGET_S, PROBE_S, PROBES_IN_A_TURN = 55, 20, 2


def served(*overrides: str) -> dict[str, Any]:
    seconds, (result,) = sweep(*SERVE, *overrides)
    return result | {"seconds": seconds}


def holds(result: dict[str, Any], truth: float) -> bool:
    return bool(result["metrics"][f"{HIGHEST}_low"] <= truth <= result["metrics"][f"{HIGHEST}_high"])


def theory(trials: int) -> list[bool]:
    met, held = [], []
    for name, (seconds, exponential, instances) in QUEUES.items():
        model = [f"+model.args.seconds={seconds}", f"+model.args.exponential={exponential}"]
        settings = ["benchmark.limit_ms=100", f"benchmark.instances={instances}", f"budget_s={BUDGET_S}"]
        truth = planted_service.highest_rate(seconds, exponential, instances, 0.1)
        runs = [served(*PLANTED, *model, *settings) for _ in range(trials)]
        errors = [each["metrics"][HIGHEST] / truth - 1 for each in runs]
        held += [holds(each, truth) for each in runs]
        figures = (
            f"{', '.join(f'{each:+.1%}' for each in errors)}, in {max(r['seconds'] for r in runs):.0f} s"
        )
        is_near = max(map(abs, errors)) <= 0.05
        met.append(row(f"The highest rate's error, {name}", figures, f"theory {truth:.1f}", "5%", is_near))
    subject = f"Intervals that hold the truth, of {len(held)}"
    return [*met, row(subject, str(sum(held)), "", "9 in 10", sum(held) >= 0.9 * len(held))]


def overhead(trials: int) -> list[bool]:
    met = []
    for instances in (1, 2):
        settings = ["benchmark.rate=100", f"benchmark.instances={instances}", "budget_s=5"]
        added = served(*PLANTED, "+model.args.seconds=0.002", *settings)["metrics"]["serve/service_ms"] - 2
        subject = f"Time that is added to a request of 2 ms, with benchmark.instances={instances}"
        met.append(row(subject, f"{added:.3f} ms", "", "0.2 ms", added < 0.2))
    return met


def write_texts() -> list[loadgen_search.Inputs]:
    """Write 2,000 passages of these docs, of 5 to 200 tokens. Return them as the model's inputs."""
    import transformers

    tokenizer, generator = transformers.AutoTokenizer.from_pretrained(MINILM), random.Random(0)
    prose = " ".join(page.read_text("utf-8") for page in sorted((ROOT / "docs").glob("*.md")))
    vocabulary = tokenizer.get_vocab()
    words = [each for each in re.findall(r"\b[a-z]+\b", prose.lower()) if each in vocabulary]
    starts = (generator.randrange(len(words) - 200) for _ in range(2000))
    texts = [" ".join(words[start : start + generator.randint(3, 198)]) for start in starts]
    Path("texts.txt").write_text("\n".join(texts), "utf-8")
    return [dict(tokenizer(each, return_tensors="np")) for each in texts]


def loadgen(trials: int) -> list[bool]:
    """LoadGen runs the file that Runner exported. Runner's runs come between LoadGen's."""
    if not importlib.util.find_spec("mlperf_loadgen"):
        return [row("Beside LoadGen", "skipped: pip install mlcommons-loadgen")]
    image = {"input": np.random.default_rng(0).random((1, 3, 224, 224), np.float32)}
    met = []
    for name, model, samples in (("ResNet-50", RESNET, [image]), ("MiniLM", ON_TEXTS, write_texts())):
        settings = [*model, "engine=onnxruntime", "quantize=int8", "benchmark.limit_ms=100"]
        environment = served(*settings, "budget_s=1")["environment"]
        search = loadgen_search.Search(environment["engine_files"][0], samples, 100, environment["threads"])
        runs = []
        for turn in range(trials + 2):
            for _ in range(PROBES_IN_A_TURN):
                search.step(PROBE_S)
            if 0 < turn <= trials:
                runs.append(served(*settings, f"budget_s={BUDGET_S}"))
        ratios = [each["metrics"][HIGHEST] / search.highest_rate for each in runs]
        figures = f"{', '.join(f'{each:.3f}' for each in ratios)}; "
        figures += (
            f"{sum(holds(each, search.highest_rate) for each in runs)} of {len(runs)} intervals hold it"
        )
        subject, peer = (
            f"The highest rate over LoadGen's, {name} in int8",
            f"{search.highest_rate:.1f} requests/s",
        )
        met.append(row(subject, figures, peer, "10%", abs(statistics.fmean(ratios) - 1) <= 0.1))
    return met


def tune(trials: int) -> list[bool]:
    """At 100 ms, eager PyTorch carries next to nothing on a small CPU, which would flatter any gain."""
    write_texts()
    limits = ["benchmark.limit_ms=200", "--max-output-error=0.14", "--budget=400", "--json"]
    seconds, printed = command("tune", *SERVE, *ON_TEXTS, *limits)
    found = json.loads(printed)
    winner = next(each for each in found["trials"] if each["winner"])
    speedup, cosine = winner["speedup"], winner["cosine"] or 1.0
    figures = f"{speedup:.2f}x ({winner['speedup_low'] or 1:.2f} to {winner['speedup_high'] or 1:.2f}), "
    figures += f"cosine {cosine:.4f}, in {seconds:.0f} s: {winner['setting']}"
    peer, is_met = (
        f"eager {found['trials'][0]['requests_per_s']:.1f} requests/s",
        speedup >= 3 and cosine >= 0.99,
    )
    return [row("`tune`'s gain in MiniLM's highest rate", figures, peer, "3x at 0.99", is_met, True)]


def main() -> int:
    parts = {each.__name__: each for each in (theory, overhead, loadgen, tune)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=3)
    parser.add_argument("--only", action="append", choices=parts)
    options = parser.parse_args()
    with scratch():
        return exit_status([met for name in options.only or parts for met in parts[name](options.trials)])


if __name__ == "__main__":
    sys.exit(main())
