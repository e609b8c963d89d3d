"""`benchmark=generate`: a language model's time to first token, and its time per output token."""

import statistics
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from runner.benchmarks.generate import conversion, quality
from runner.benchmarks.harness import arithmetic_types, inference, output_checks
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase
from runner.benchmarks.harness.spoiled_steps import time_unspoiled
from runner.benchmarks.harness.workload import TimedStep, Workload
from runner.errors import Unsupported
from runner.inputs.batches import Batch
from runner.kinds.generate import GenerateSpec
from runner.models.transformers import inputs, items, text
from runner.result import Samples, Section, metrics, summary
from runner.runtime import roofline
from runner.runtime.engines.generation import Generation, Work
from runner.runtime.settings import HALF_TYPES, WEIGHT_TYPES


@dataclass(frozen=True, kw_only=True)
class GenerateStep(TimedStep):
    """One request: the prompt, and then every new token."""

    generation: Generation
    original: Work | None
    """If the model was converted or quantized: its work before that."""
    new_tokens: int

    def seconds(self, samples: Samples) -> float:
        return 1 / samples.rate / self.new_tokens

    def other_seconds(self, phase: Phase, samples: Samples) -> dict[str, float]:
        return {name: statistics.median(each.seconds) for name, each in self.token_times(samples).items()}

    def token_times(self, samples: Samples) -> dict[str, Samples]:
        """Return each request's time to first token, and its mean time for each later token."""
        requests = self.generation.token_seconds
        times = {"generate/ttft_ms": [each[0] for each in requests]}
        if self.new_tokens > 1:
            times["generate/tpot_ms"] = [statistics.fmean(each[1:]) for each in requests]
        return {name: Samples(seconds, samples.items, [], sum(seconds)) for name, seconds in times.items()}

    def work(self, batch: Batch) -> Work:
        """An engine's products are its own, and the useful FLOPs are the model's."""
        own, original = self.generation.work(batch), self.original
        if not original:
            return own
        weight_bytes = original.weight_bytes and own.weight_bytes
        return own._replace(
            prefill_flops=original.prefill_flops, weight_bytes=weight_bytes, caveats=original.caveats
        )

    def measure_quality(self, phase: Phase) -> Section:
        found = quality.measure(phase.context, self.workload.network, self.generation, phase.section)
        inference.return_freed_memory(phase)
        return found

    def score(self, phase: Phase, images: int) -> None:
        phase.section.add(self.measure_quality(phase))

    def reset(self) -> None:
        self.generation.token_seconds.clear()


def load(phase: Phase) -> Workload:
    context, asked = phase.context, _asked(phase.context)
    network = context.network(phase.section, inference=True)
    module: Any = network.module
    if not (
        hasattr(module, "can_generate") and module.can_generate() and module.main_input_name == "input_ids"
    ):
        raise Unsupported(
            f"{network.name} does not generate text from text. Choose a causal or sequence-to-sequence "
            "language model from transformers, or set model.task=text-generation."
        )
    limit, is_text = text.max_length(module.config, module), context.spec.dataset.kind == "text"
    prompt_tokens = 1 if is_text else asked.prompt_tokens
    if module.config.is_encoder_decoder:
        length, keys = max(prompt_tokens, asked.new_tokens), "benchmark.prompt_tokens or new_tokens"
    else:
        length, keys = prompt_tokens + asked.new_tokens, "benchmark.prompt_tokens plus new_tokens"
    text.check_length(network.name, length, limit, "benchmark.new_tokens with a prompt" if is_text else keys)
    signature = inputs.prompts(module, prompt_tokens)
    if is_text:
        room = limit and limit - (0 if module.config.is_encoder_decoder else asked.new_tokens)
        signature = replace(
            signature,
            from_items=items.as_prompts(module),
            max_length=room,
            pads_on_the_left=not module.config.is_encoder_decoder,
        )
    network = replace(network, signature=signature)
    phase.section.model |= {} if is_text else {"prompt_tokens": prompt_tokens}
    phase.section.model["new_tokens"] = asked.new_tokens
    batch_size = context.batch_size("single", network)
    return Workload(network, context.feed(network, batch_size, training=False), batch_size)


def build_step(phase: Phase, workload: Workload, batch: Batch) -> GenerateStep:
    context, new_tokens = phase.context, _asked(phase.context).new_tokens
    generation, original = conversion.prepare(phase, workload.network, batch)
    phase.new_tokens = new_tokens
    phase.warm_up(generation.step, [batch])
    phase.engine_gpu_memory_mb = generation.own_gpu_memory_mb()
    return GenerateStep(
        workload=workload,
        step=generation.step,
        clock=context.device.latency_clock(),
        forward=None if context.spec.needs_export else generation.inspect,
        generation=generation,
        original=original,
        new_tokens=new_tokens,
    )


def run(context: Context) -> Iterator[Section]:
    asked, spec, notes = _asked(context), context.spec, list[str]()
    context.progress("measuring the device's ceilings", 0, None)
    precision = (
        spec.precision if spec.precision in HALF_TYPES or spec.weights_dtype == "fp32" else spec.weights_dtype
    )
    roof = roofline.ceilings(context.device, precision, spec.roofline, notes.append)
    phase = Phase(context, "generate", Section(notes=notes))
    network, feed, batch_size = workload = load(phase)
    batch = phase.first_batch(network, feed, batch_size)
    timed = build_step(phase, workload, batch)

    samples = time_unspoiled(phase, timed, asked.iterations * batch_size, asked.iterations * batch_size)

    section, generation = phase.section, timed.generation
    section.metrics.pop("generate/tokens", None)  # They are the prompts', and could pass for new tokens.
    _record_times(phase, timed, samples)
    phase.record(prompt_tokens=phase.tokens, new_tokens=asked.new_tokens, batch_size=batch_size)
    phase.note_if_cut_short(len(samples.seconds), asked.iterations, "requests")
    context.progress("generate: counting FLOPs and bytes", 0, None)
    logits, cache_bytes = generation.inspect(batch)
    cache = f"{generation.cache_kind if cache_bytes else 'no'} KV cache"
    on_average = " on average" if phase.shortest_batches else ""
    if spec.compile:
        cache += ", decoding compiled"
    section.scopes["generate"] = (
        f"new tokens over the whole request: {phase.tokens:,.0f} in{on_average}, {asked.new_tokens:,} out, "
        f"greedy, {cache}{context.engine.scope_suffix(inference=False)}"
    )
    work = timed.work(batch)
    if not spec.needs_export:
        output_checks.check_values(phase, logits)
        arithmetic_types.record(phase, work.macs_by_type)
    if (
        in_force := section.environment.get("precision", precision)
    ) != precision and in_force in WEIGHT_TYPES:
        roof = roofline.ceilings(context.device, in_force, spec.roofline, section.notes.append)
    _record_shares(phase, timed, work, cache_bytes, roof)
    yield section
    del logits
    yield timed.measure_quality(phase)


def _asked(context: Context) -> GenerateSpec:
    assert isinstance(context.spec.benchmark, GenerateSpec)
    return context.spec.benchmark


def _record_times(phase: Phase, timed: GenerateStep, samples: Samples) -> None:
    section, times = phase.section, timed.token_times(samples)
    section.metrics |= summary.rate_in_tokens("generate/tokens_per_s", samples, timed.new_tokens)
    section.metrics |= summary.median_ms("generate/request_ms", samples)
    section.samples["generate"] = samples
    phase.check_timing(samples)
    phase.record(iterations=len(samples.seconds))
    for name, each in times.items():
        section.metrics |= summary.median_ms(name, each)
        section.samples[name.removesuffix("_ms")] = each
        for rank in metrics.PERCENTILES.values():
            section.metrics |= summary.percentile_ms(f"{name.removesuffix('_ms')}_p{rank}_ms", each, rank)
    if decoding := times.get("generate/tpot_ms"):
        section.metrics |= summary.rate("generate/decode_tokens_per_s", decoding)
    phase.note_if_too_few_for_percentiles(len(samples.seconds))


def _record_shares(
    phase: Phase, timed: GenerateStep, work: Work, cache_bytes: int, roof: roofline.Ceilings
) -> None:
    """Record the KV cache's size, prefill's share of the compute ceiling, and decoding's of the bandwidth."""
    section = phase.section
    section.metrics |= {"roofline/gflop_per_s": roof.gflop_per_s, "roofline/gb_per_s": roof.gb_per_s}
    section.environment["roofline"] = {roof.precision: asdict(roof)}
    section.notes += work.caveats
    phase.record(kv_cache_mb=cache_bytes / 1e6)
    if phase.shortest_batches:
        phase.note(
            "generate: the prompts' lengths vary, so there are no shares of the ceilings, "
            "and the KV cache is the longest's."
        )
        return
    if work.prefill_flops is not None:
        prefill = work.prefill_flops / 1e6 / section.metrics["generate/ttft_ms"]
        phase.record(prefill_gflop_per_s=prefill)
        is_its_ceiling = section.environment.get("precision", roof.precision) == roof.precision
        if is_its_ceiling and not (
            work.caveats or roof.contended or "precision_unobserved" in section.environment
        ):
            phase.record(prefill_compute_share=prefill / roof.gflop_per_s)
    if "generate/tpot_ms" not in section.metrics:
        return
    if work.weight_bytes is None:
        section.notes.append("generate: no share of the bandwidth, as the experts that a token reads vary.")
        return
    is_read_whole = timed.generation.cache_kind == "static"
    cache_read = cache_bytes if is_read_whole else (work.first_cache_bytes + cache_bytes) / 2
    decoding = (
        (work.weight_bytes + work.cache_share_read * cache_read) / 1e6 / section.metrics["generate/tpot_ms"]
    )
    phase.record(decode_gb_per_s=decoding)
    if roof.contended:
        return
    phase.record(decode_bandwidth_share=decoding / roof.gb_per_s)
    if decoding > roof.gb_per_s:
        section.notes.append(
            "generate: decoding passes the memory ceiling, as some weights stay in the cache."
        )
