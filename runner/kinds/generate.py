"""`benchmark=generate`: a language model's requests, token by token."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Field

from runner.formats import number
from runner.kinds.common.figures import costs, figure, model_name, phase_metrics, subrow
from runner.kinds.common.kind import KeyFigure, Kind, Unread
from runner.result import Result, quality
from runner.result.metric import Combine, Metric, Percentile, Use
from runner.result.metrics import MAIN_STEP, PERCENTILES, REPEATED, peak_memory, rate, time
from runner.spec.base import Count, Natural, Tokens
from runner.spec.benchmark import BenchmarkSpec
from runner.spec.run import RunSpec

TTFT, TPOT = "generate/ttft_ms", "generate/tpot_ms"
_TOKEN_TIME: dict[str, Any] = {"use": Use.COMPARE | Use.COLUMN, "is_median": True, "mention_above": 0.1}
_QUALITY: dict[str, Any] = {"repeats": Combine.FIRST, "use": Use.SWEEP_CSV}
METRICS = (
    rate(
        "generate/tokens_per_s",
        "generate",
        "tokens/s",
        use=MAIN_STEP | Use.BATCH_PLOT,
        mention_above=0.1,
        **REPEATED,
    ),
    time(TTFT, "first token", **_TOKEN_TIME, **REPEATED),
    time(TPOT, "per token", **_TOKEN_TIME, **REPEATED),
    *(
        time(
            f"generate/{name}_p{rank}_ms",
            f"{label}, p{rank}",
            percentile=Percentile(rank, f"generate/{name}"),
            follows=f"generate/{name}_ms",
        )
        for name, label in (("ttft", "first token"), ("tpot", "per token"))
        for rank in PERCENTILES.values()
    ),
    time("generate/request_ms", "whole request", is_median=True),
    rate("generate/decode_tokens_per_s", "decoding", "tokens/s", follows=TPOT),
    rate("generate/prefill_gflop_per_s", "prefill", "GFLOP/s", follows=TTFT),
    rate("generate/decode_gb_per_s", "decoding", "GB/s", follows=TPOT),
    Metric("generate/prefill_compute_share", "share of the compute ceiling", "", "higher", follows=TTFT),
    Metric("generate/decode_bandwidth_share", "share of the memory ceiling", "", "higher", follows=TPOT),
    Metric("generate/kv_cache_mb", "KV cache", "MB", "lower"),
    Metric("generate/prompt_tokens", "prompt", "tokens"),
    Metric("generate/new_tokens", "output", "tokens"),
    Metric("generate/joules_per_token", "energy", "J/token", "lower"),
    Metric(quality.KL, "KL divergence", "", **_QUALITY),
    Metric(quality.AGREEMENT, "same top token", "", **_QUALITY),
    Metric(quality.PERPLEXITY, "perplexity", "", **_QUALITY),
    Metric(quality.FP32_PERPLEXITY, "fp32's perplexity", "", **_QUALITY),
    Metric("generate/quality_tokens", "compared with fp32", "tokens", repeats=Combine.FIRST),
    peak_memory("generate", use=Use.SWEEP_CSV, mention_above=0.1),
)


class GenerateSpec(BenchmarkSpec):
    """`benchmark=generate`: time `iterations` requests to a language model, token by token."""

    iterations: Count
    prompt_tokens: Tokens
    new_tokens: Annotated[Count, Field(le=2**18)]
    cache: Literal["auto", "dynamic", "static"]
    quality_tokens: Annotated[Natural, Field(le=2**20)]

    @property
    def generates(self) -> bool:
        return True


def _unread(run: RunSpec, settings: GenerateSpec, typed: set[str]) -> Iterator[Unread]:
    if run.dataset.kind == "text":
        yield ("benchmark.prompt_tokens",), "the texts are the prompts, up to dataset.max_length"
    yield ("calibration_samples",), "benchmark=generate quantizes without calibration"
    if quality.is_reference(run.model_dump(), {}) and run.model.kind != "custom":
        yield ("benchmark.quality_tokens",), "eager fp32 is what the others are compared with"
    inputs = ("model.sequence_length", "model.inputs", "model.input_size", "model.unit")
    yield inputs, "benchmark=generate makes prompts of benchmark.prompt_tokens"


def _conflict(run: RunSpec, settings: GenerateSpec) -> str | None:
    if run.model.kind not in ("transformers", "custom"):
        return "benchmark=generate needs a language model. Pass model=transformers model.name=NAME."
    if run.dataset.kind not in ("synthetic", "text"):
        return "benchmark=generate makes its own prompts, or reads them with dataset=text. Remove dataset."
    if run.engine != "torch":
        return _engine_conflict(run, settings)
    if run.quantize and run.precision in ("fp16", "bf16"):
        return (
            f"torchao's {run.quantize} layers compute in the type of the weights, and not under autocast. "
            f"Pass weights_dtype={run.precision} in place of precision={run.precision}."
        )
    if run.compile and settings.cache == "dynamic":
        return "A dynamic cache grows, so every token would compile anew. Pass benchmark.cache=static."
    if run.cuda_graphs:
        return (
            "cuda_graphs=true captures a whole step, and generation decides on the host after each token. "
            "Pass compile=reduce-overhead, which captures the decoding of one token."
        )
    return None


def _engine_conflict(run: RunSpec, settings: GenerateSpec) -> str | None:
    if run.provider == "tensorrt":
        return "benchmark=generate runs ONNX Runtime's CUDA provider, and not TensorRT. Remove provider."
    for key, value in (
        ("benchmark.cache", settings.cache),
        ("model.attention", getattr(run.model, "attention", "auto")),
    ):
        if value != "auto":
            return (
                f"engine={run.engine} has its own attention and KV cache, and cannot apply {key}. Remove it."
            )
    return None


def _quality(result: Result) -> Iterator[KeyFigure]:
    metrics = result.metrics
    if quality.KL not in metrics:
        if quality.KL in result.scopes:
            yield KeyFigure("KL divergence", "none", "", result.scopes[quality.KL])
        return
    yield figure(quality.KL, result, result.scopes[quality.KL])
    ends = [
        f"{metrics[name]:.1%}" for end in ("_low", "_high") if (name := quality.AGREEMENT + end) in metrics
    ]
    yield KeyFigure("  same top token", f"{metrics[quality.AGREEMENT]:.1%}", " to ".join(ends))
    for name in (quality.PERPLEXITY, quality.FP32_PERPLEXITY):
        yield subrow(name, result)._replace(value=number(metrics[name], 4))


def _figures(result: Result) -> Iterator[KeyFigure]:
    if "generate/tokens_per_s" not in result.metrics:
        return
    own = phase_metrics("generate", result)
    yield figure("generate/tokens_per_s", result, result.scopes["generate"])
    for name, what in (("ttft", "time to first token"), ("tpot", "time per output token, after the first")):
        if f"{name}_ms" in own:
            ranks = [rank for rank in PERCENTILES.values() if f"{name}_p{rank}_ms" in own]
            tail = ", ".join(f"p{rank} {number(own[f'{name}_p{rank}_ms'])}" for rank in ranks)
            yield subrow(f"generate/{name}_ms", result, "; ".join(filter(None, [f"median {what}", tail])))
    if "request_ms" in own:
        requests = f"median of {own['iterations']:,.0f}, at batch {own['batch_size']:.0f}"
        yield subrow("generate/request_ms", result, requests)
    for name, share, ceiling in (
        ("prefill_gflop_per_s", "prefill_compute_share", "compute"),
        ("decode_gb_per_s", "decode_bandwidth_share", "memory"),
    ):
        if name in own:
            detail = f"{own[share]:.0%} of the {ceiling} ceiling" if share in own else ""
            yield subrow(f"generate/{name}", result, detail)
    if "kv_cache_mb" in own:
        yield subrow("generate/kv_cache_mb", result, "at the end of a request, for the whole batch")
    yield from costs("generate", result)
    yield from _quality(result)


def _finding(result: Result) -> str:
    if TTFT not in result.metrics:
        return ""
    own = phase_metrics("generate", result)
    found = (
        f"{model_name(result)} generates {number(own['tokens_per_s'])} tokens/s "
        f"at batch {own['batch_size']:g}, with {own['prompt_tokens']:,.0f} in "
        f"and {own['new_tokens']:,.0f} out. "
        f"The first token takes {number(own['ttft_ms'])} ms"
    )
    found += f", and each later one {number(own['tpot_ms'])} ms." if "tpot_ms" in own else "."
    if "decode_bandwidth_share" in own:
        found += f" Decoding reaches {own['decode_bandwidth_share']:.0%} of the memory ceiling."
    return f"{found} It {cost}." if (cost := quality.describe(result)) else found


KIND = Kind(
    "generate",
    METRICS,
    settings=GenerateSpec,
    single_requests=True,
    reads_engine=True,
    reads_roofline=True,
    unread=_unread,
    conflict=_conflict,
    # These apply to images, or to a step that never waits for the host.
    untuned_keys=("cuda_graphs", "channels_last", "fold_batch_norm"),
    priced={"generate/tokens_per_s": "new tokens"},
    figures=_figures,
    finding=_finding,
)
