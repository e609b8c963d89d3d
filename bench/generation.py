"""Hold generation in each engine against a bare loop, its KL divergence against SciPy's, and run `tune`.

It runs on a CPU, and fetches SmolLM2-135M's weights from the Hugging Face Hub.
"""

import argparse
import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy import special, stats

from bench.common import alternating, command, exit_status, ratio_of, row, scratch
from bench.language_models import LARGER, Timer, agreement, model, prepared
from runner.benchmarks.generate.passages import BUILT_IN
from runner.result import quality
from runner.spec.extras import disable_telemetry

MODEL = [*model(LARGER), "model.pretrained=true", "gpu=cpu"]
NEW_TOKENS, LOOP_S = 32, 40
EXACT = {"INFERENCE_PRECISION_HINT": "f32", "KV_CACHE_PRECISION": "f32"}
Logits = Callable[[list[list[int]]], Iterator[np.ndarray]]
"""Is given a prompt and then each later token, and yields the logits after each."""


def onnxruntime_loop(folder: Path, ids: np.ndarray) -> Timer:
    import onnxruntime_genai as genai

    session = {"intra_op_num_threads": torch.get_num_threads()}
    (config := genai.Config(str(folder))).overlay(
        json.dumps({"model": {"decoder": {"session_options": session}}})
    )
    loaded, length = genai.Model(config), ids.shape[1] + NEW_TOKENS

    def seconds_per_token() -> float:
        (settings := genai.GeneratorParams(loaded)).set_search_options(max_length=length, min_length=length)
        (generator := genai.Generator(loaded, settings)).append_tokens(ids.astype(np.int32))
        generator.generate_next_token()
        began = time.perf_counter()
        for _ in range(NEW_TOKENS - 1):
            generator.generate_next_token()
        seconds = time.perf_counter() - began
        time.sleep(0.1)  # Its threads go on spinning, and would slow the other side.
        return seconds / (NEW_TOKENS - 1)

    return seconds_per_token


def openvino_loop(folder: Path, ids: np.ndarray) -> Timer:
    import openvino
    import openvino_genai as genai

    pipeline = genai.LLMPipeline(folder, "CPU", INFERENCE_NUM_THREADS=torch.get_num_threads(), **EXACT)

    def seconds_per_token() -> float:
        made = pipeline.generate(openvino.Tensor(ids), max_new_tokens=NEW_TOKENS, ignore_eos=True)
        return float(made.perf_metrics.get_tpot().mean) / 1000

    return seconds_per_token


def torch_loop(module: Any, ids: np.ndarray) -> Timer:
    @torch.no_grad()
    def seconds_per_token() -> float:
        output = module(torch.from_numpy(ids), use_cache=True, logits_to_keep=1)
        began = time.perf_counter()
        for _ in range(NEW_TOKENS - 1):
            token = output.logits[:, -1:].argmax(2)
            output = module(token, past_key_values=output.past_key_values, use_cache=True)
        return (time.perf_counter() - began) / (NEW_TOKENS - 1)

    return seconds_per_token


def loops() -> list[bool]:
    met = []
    cases = [(engine, kind) for engine in ("onnxruntime", "openvino") for kind in ("int8", "int4")]
    for engine, kind in [*cases, ("torch", "int8")]:
        ours, phase, timed, batch = prepared("generate", [*MODEL, f"engine={engine}", f"quantize={kind}"])
        ids, folder = (
            batch.inputs["input_ids"].numpy(),
            Path(phase.section.environment["engine_files"][0]).parent,
        )
        if engine == "torch":
            bare = torch_loop(timed.workload.network.module, ids)
        else:
            bare = (onnxruntime_loop if engine == "onnxruntime" else openvino_loop)(folder, ids)
        met.append(agreement(f"Time per token, {engine} in {kind}", (ours, bare), LOOP_S, 0.03))
    return met


def prompt_reuse() -> list[bool]:
    """An engine that kept a prompt's cache would give its first token sooner the second time."""
    met = []
    for engine in ("onnxruntime", "openvino"):
        step: Any
        _, _, step, batch = prepared("generate", [*MODEL, f"engine={engine}", "quantize=int8"])

        def first_token(ids: torch.Tensor, step: Any = step, batch: Any = batch) -> float:
            return float(step.generation.timed_request(batch.inputs | {"input_ids": ids})[1][0])

        same = batch.inputs["input_ids"]
        sides = {
            "same": lambda: first_token(same),  # noqa: B023
            "new": lambda: first_token(torch.randint_like(same, 100, 40_000)),  # noqa: B023
        }
        times = alternating(sides, 20)
        ratio, text = ratio_of(times["same"], times["new"])
        subject = f"First token of a repeated prompt over a new one's, {engine}"
        met.append(row(subject, text, "", "within 10%", abs(ratio - 1) <= 0.1))
    return met


def onnxruntime_logits(folder: Path) -> Logits:
    import onnxruntime

    session = onnxruntime.InferenceSession(folder / "model.onnx")
    past = [each.name for each in session.get_inputs()[2:]]
    outputs = ["logits", *(name.replace("past_key_values", "present") for name in past)]

    def logits(parts: list[list[int]]) -> Iterator[np.ndarray]:
        cache, length = [np.zeros((1, 3, 0, 64), np.float32)] * len(past), 0
        for ids in parts:
            length += len(ids)
            inputs = {"input_ids": [ids], "attention_mask": [[1] * length]}
            found, *cache = session.run(outputs, inputs | dict(zip(past, cache, strict=True)))
            yield found[0, -1]

    return logits


def openvino_logits(folder: Path) -> Logits:
    import openvino

    compiled = openvino.compile_model(folder / "openvino_model.xml", "CPU", EXACT)

    def logits(parts: list[list[int]]) -> Iterator[np.ndarray]:
        request, length = compiled.create_infer_request(), 0
        for ids in parts:
            positions = np.arange(length, length := length + len(ids))[None]
            inputs = [np.array([ids]), np.ones((1, length), int), positions, np.zeros(1, np.int32)]
            yield request.infer(inputs)["logits"][0, -1]

    return logits


def divergence() -> list[bool]:
    """The other side decodes in the plain engine, without the generation library."""
    from transformers import AutoModelForCausalLM, AutoTokenizer

    fp32, met = AutoModelForCausalLM.from_pretrained(LARGER, dtype=torch.float32), []
    passages = AutoTokenizer.from_pretrained(LARGER)(
        BUILT_IN.read_text("utf-8").strip().split("\n\n")
    ).input_ids
    with torch.no_grad():
        expected = [fp32(torch.tensor([ids[:64]])).logits[0].numpy() for ids in passages]
    for engine, load in {"onnxruntime": onnxruntime_logits, "openvino": openvino_logits}.items():
        for kind in ("int8", "int4"):
            chosen = f"engine={engine}", f"quantize={kind}", "benchmark=generate", "benchmark.iterations=2"
            command(*MODEL, *chosen, f"hydra.run.dir={engine}-{kind}")
            found = json.loads(Path(f"{engine}-{kind}/result.json").read_bytes())
            logits, each_token = load(Path(found["environment"]["engine_files"][0]).parent), []
            for ids, wanted in zip(passages, expected, strict=True):
                decoded = np.array(list(logits([ids[:32], *([token] for token in ids[32:63])])))
                p, q = (special.softmax(each.astype(float), 1) for each in (wanted[31:-1], decoded))
                each_token += stats.entropy(p, q, axis=1).tolist()
            ours, theirs = found["metrics"][quality.KL], statistics.fmean(each_token)
            figures = f"{ours:.5f}, with {found['metrics'][quality.AGREEMENT]:.1%} equal top tokens"
            subject, is_met = f"KL divergence, {engine} in {kind}", abs(ours / theirs - 1) <= 0.001
            met.append(row(subject, figures, f"SciPy {theirs:.5f}", "within 0.1%", is_met))
    return met


def tune() -> list[bool]:
    """The conversions are part of the five minutes, so it has a cache of its own."""
    seconds, printed = command("tune", *MODEL, "engine_cache=cold", "--max-kl=0.02", "--budget=300", "--json")
    found = json.loads(printed)
    winner = next(each for each in found["trials"] if each["winner"])
    speedup, kl = winner["speedup"], winner["kl_divergence"]
    figures = f"{speedup:.2f}x ({winner['speedup_low'] or 1:.2f} to {winner['speedup_high'] or 1:.2f}), "
    figures += f"KL divergence {kl:.4f}, in {seconds:.0f} s: {winner['setting']}"
    peer, is_met = f"eager {found['trials'][0]['step_ms']:,.0f} ms a request", speedup >= 4 and kl < 0.02
    met = [
        row("`tune`'s speed-up of generation", figures, peer, "4x in 300 s", is_met and seconds <= 300, True)
    ]
    command(*found["command"].split()[3:], "benchmark.quality_tokens=0", "hydra.run.dir=winner")
    own = json.loads(Path("winner/result.json").read_bytes())["metrics"]
    share = own["generate/decode_bandwidth_share"]
    figures = (
        f"{share:.0%}: {own['generate/decode_gb_per_s']:.1f} GB/s, {own['generate/tpot_ms']:.2f} ms a token"
    )
    ceiling = f"ceiling {own['roofline/gb_per_s']:.1f} GB/s"
    return [*met, row("The winner's share of the memory ceiling", figures, ceiling, "50%", share >= 0.5)]


def main() -> int:
    parts = {each.__name__: each for each in (tune, divergence, loops, prompt_reuse)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=parts)
    options = parser.parse_args()
    disable_telemetry()
    with scratch():
        return exit_status([met for name in options.only or parts for met in parts[name]()])


if __name__ == "__main__":
    sys.exit(main())
