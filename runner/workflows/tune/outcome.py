"""Summarise a finished search, as metrics and as a sentence."""

import json
import math
from dataclasses import dataclass

from runner.formats import counted, number
from runner.result import Result, quality
from runner.result.accuracy import DROP, describe_drop
from runner.result.comparison import Comparison
from runner.workers.messages import Ending
from runner.workflows.tune import model_files, tail
from runner.workflows.tune.trial import Limits, Trial

HOW_TO_RUN_PT2 = (
    "The .pt2 file needs torchao to load, and only simulates int8 until you give it int8 kernels, "
    "as runner.runtime.engines.pytorch.int8_lowering.lowered does."
)


@dataclass(frozen=True)
class SearchOutcome:
    """The first and the best trial of a search, and `ab`'s comparison of the two if it made one."""

    first: Trial
    best: Trial
    timed: int
    """How many trials were timed, the first among them."""
    confirmation: Comparison | None = None

    def metrics(self) -> dict[str, float]:
        """Return the speedup that `ab` measured.

        The search's own figure is not used, because picking the best of many trials biases it upwards.
        """
        found = self.confirmation
        if not (found and found.ratio and found.low and found.high):
            return {}
        ends = {"": found.ratio, "_low": found.high, "_high": found.low}
        return {f"tune/confirmed_speedup{end}": 1 / ratio for end, ratio in ends.items()}

    def summary(self) -> str:
        if self.timed == 1:
            return f"Only {self.best.name} was timed, so it is not known whether another setting is faster."
        if self.best is self.first:
            others = counted(self.timed - 1, "other setting")
            return f"Nothing that was tried beat {self.best.name} ({others} timed)."
        if not (self.confirmation and (figures := self.metrics())):
            return f"{self.best.name} was the fastest in the search, but `ab` has not confirmed it."
        speedup, low, high = figures.values()
        caveat = ", which does not confirm a gain" if self.confirmation.verdict == "inconclusive" else ""
        return (
            f"By `ab`, {self.best.name} runs at {speedup:.2f}x the speed of {self.first.name} "
            f"(95% confidence interval {low:.2f} to {high:.2f}){caveat}."
        )


def why_no_recommendation(best: Trial | None, last: Trial, limits: Limits) -> Ending | None:
    """Return a failed ending if the search found no usable setting within the limits, or else None."""
    if best is None:
        return Ending("failed", f"No setting was usable. The last, {last.name}: {last.verdict.rstrip('.')}.")
    if best.is_tail_unknown:
        return Ending("failed", f"The budget ended before the {tail.REQUESTS} requests that a p99 needs.")
    if best.has_no_rate:
        return Ending("failed", "No setting had a rate that keeps p99 within benchmark.limit_ms.")
    if best.limit_ratio(limits) > 1:
        step = f"{best.step_ms:.3g} ms a step and " if best.step_ms else ""
        nearest = f"{best.name}, at {step}{best.peak_memory_mb:,.0f} MB"
        nearest += f", with a p99 of {best.p99_ms:.3g} ms" if best.p99_ms else ""
        nearest += f", with a KL divergence of {number(best.kl_divergence)}" if best.kl_divergence else ""
        return Ending("failed", f"No setting kept to the limits. The nearest was {nearest}.")
    return None


def file_notes(winner: Result, limits: Limits) -> list[str]:
    """Say what the winner's file takes, how to run it, and what it loses."""
    notes = _accuracy_notes(winner, limits)
    if inputs := winner.environment.get("engine_inputs"):
        notes.insert(0, f"The file takes {', '.join(inputs)}.")
    if limit := winner.environment.get("engine_max_length"):
        notes.insert(0, f"The converted model is right only for texts of up to {limit:,} tokens.")
    if model_files.is_folder(winner):
        notes.insert(0, _how_to_load(winner))
    files = winner.environment.get("engine_files", [""])
    return [HOW_TO_RUN_PT2, *notes] if files[0].endswith(".pt2") else notes


def _how_to_load(winner: Result) -> str:
    """Give the call that loads a language model's folder as it was timed."""
    environment = winner.environment
    threads = environment["threads"]
    if environment["engine"] == "onnxruntime":
        on_cpu = {"decoder": {"session_options": {"intra_op_num_threads": threads}}}
        overlay = {"model": {"pad_token_id": -1} | (on_cpu if environment["device"] == "cpu" else {})}
        return (
            "Load the folder with config = onnxruntime_genai.Config(FOLDER); "
            f"config.overlay('{json.dumps(overlay)}'); model = onnxruntime_genai.Model(config). "
            "With the model's own pad_token_id, it would mask that token in a prompt."
        )
    kind = {"bf16": "bf16", "fp16": "f16"}.get(winner.config["precision"], "f32")
    options = (
        f'INFERENCE_PRECISION_HINT="{kind}", KV_CACHE_PRECISION="{kind}", INFERENCE_NUM_THREADS={threads}'
    )
    options += "" if environment["paged_attention"] else ', ATTENTION_BACKEND="SDPA"'
    return f'Load the folder with openvino_genai.LLMPipeline(FOLDER, "CPU", {options}).'


def _accuracy_notes(winner: Result, limits: Limits) -> list[str]:
    """Say what accuracy the winner loses, if it is quantized and was scored."""
    if cost := quality.describe(winner):
        text = f"The winner {cost}."
        if winner.metrics.get(f"{quality.KL}_high", 0) > (limit := limits.kl_divergence or math.inf):
            text += f" So few tokens do not rule out a divergence beyond the limit of {limit:g}."
        return [text]
    if cosine := winner.metrics.get("engine/cosine"):
        return [f"The winner's agreement is {cosine:.4f}: the {winner.scopes['engine/cosine']}."]
    if DROP not in winner.metrics:
        return []
    text = f"The winner {describe_drop(winner)}."
    if limits.accuracy_drop is not None and winner.metrics[f"{DROP}_high"] > limits.accuracy_drop:
        text += f" So few samples do not rule out a loss beyond the limit of {limits.accuracy_drop:g}."
    return [text]
