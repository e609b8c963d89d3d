"""`benchmark=operators`: time single operators over a set of shapes, and check their results."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import get_args

from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase, gc_frozen
from runner.benchmarks.operators.derive import derive
from runner.benchmarks.operators.trial import OperatorTimer, Variant, why_cannot_run
from runner.errors import InputError, Unsupported
from runner.formats import counted
from runner.kinds.operators import OperatorsSpec
from runner.result import Row, Section
from runner.runtime import roofline
from runner.runtime.torch_flags import fused_attention_off
from runner.spec.shapes import Layout, Precision, Shape

TIERS = {"precommit": (1,), "nightly": (1, 4, 8)}
"""The batch sizes of each `benchmark.tier`."""


def run(context: Context) -> Iterator[Section]:
    spec, device, benchmark = context.spec, context.device, context.spec.benchmark
    assert isinstance(benchmark, OperatorsSpec)
    phase = Phase(context, "operators")
    section = phase.section
    variants = _variants(context, benchmark, benchmark.cases or _from_model(phase))
    context.progress("measuring the device's ceilings", 0, None)
    precisions = [p for p in dict.fromkeys(v.precision for v in variants) if not why_cannot_run(p, device)]
    roofs = {
        precision: roofline.ceilings(device, precision, spec.roofline, section.notes.append)
        for precision in precisions
    }

    share = spec.budget_s and spec.budget_s / len(variants) / (1 + benchmark.backward)
    timer = OperatorTimer(device, benchmark.cache == "cold", benchmark.backward, benchmark.iterations, share)
    rows = section.tables["operators"] = []
    with gc_frozen(), phase.monitor_gpu(), phase.monitor_contention():
        for variant, name in zip(variants, _metric_names(variants), strict=True):
            context.progress("operators", len(rows), len(variants))
            row, samples = timer.run(variant, roofs.get(variant.precision))
            rows.append(row)
            section.samples |= {f"{name}/{direction}": each for direction, each in samples.items()}
            times = ("median_ms", "backward_median_ms") if row["status"] == "ok" else ()
            section.metrics |= {f"{name}/{column}": row[column] for column in times if column in row}

    timed = "GPU time without the launch" if device.is_asynchronous else "wall time"
    section.scopes["operators"] = f"{benchmark.shapes}: median {timed} of one call, {benchmark.cache} cache"
    section.environment["roofline"] = {precision: asdict(roof) for precision, roof in roofs.items()}
    if len(roofs) == 1:
        (roof,) = roofs.values()
        section.metrics |= {"roofline/gflop_per_s": roof.gflop_per_s, "roofline/gb_per_s": roof.gb_per_s}
    _summarise(phase, benchmark, rows)
    yield section


def _from_model(phase: Phase) -> Sequence[Shape]:
    network = phase.context.network(phase.section)
    if network.signature.smallest_batch() > 1:
        raise Unsupported(f"benchmark.shapes=model needs a batch of 1, which {network.name} does not take.")
    with fused_attention_off():
        shapes, others = derive(network.module, phase.context.sample_inputs(network))
    if not shapes:
        raise InputError(f"{network.name} uses none of the suite's operators. Use benchmark=layers.")
    if others:
        phase.section.notes.append(f"operators: no case covers these layers: {', '.join(others)}.")
    return shapes


def _variants(context: Context, benchmark: OperatorsSpec, shapes: Sequence[Shape]) -> list[Variant]:
    spec = context.spec
    batches = (spec.batch_size,) if isinstance(spec.batch_size, int) else TIERS[benchmark.tier]
    precisions = get_args(Precision) if benchmark.precisions == "all" else benchmark.precisions
    chosen = {"all": get_args(Layout), "auto": ("channels_last" if spec.channels_last else "nchw",)}
    layouts = chosen[benchmark.layouts] if isinstance(benchmark.layouts, str) else benchmark.layouts
    variants = (
        # Only images have a layout.
        Variant(shape, batch, precision, layout if len(shape.input) == 3 else "nchw")
        for shape in shapes
        for batch in batches
        for precision in precisions
        for layout in layouts
    )
    return list(dict.fromkeys(variants))


def _metric_names(variants: Sequence[Variant]) -> Iterator[str]:
    """Yield a metric name for each variant, using only characters that MLflow accepts.

    If that makes two names equal, the later ones get the suffixes `_2`, `_3` and so on.
    """
    seen = Counter[str]()
    for variant in variants:
        name = re.sub(r"[^\w/.-]", "_", f"operators/{variant.label}", flags=re.ASCII)
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}_{seen[name]}"


def _summarise(phase: Phase, benchmark: OperatorsSpec, rows: list[Row]) -> None:
    wrong = [row for row in rows if row["status"] == "wrong"]
    not_run = [row for row in rows if row["median_ms"] is None]
    phase.record(cases=len(rows), wrong=len(wrong), unsupported=len(not_run))
    if not wrong and not not_run:  # A total over fewer cases would look like a speed-up.
        totals = {"forward_ms": "median_ms"} | (
            {"backward_ms": "backward_median_ms"} if benchmark.backward else {}
        )
        for (total, column), end in itertools.product(totals.items(), ("", "_low", "_high")):
            # The confidence intervals' bounds are summed, because the cases' noise is not independent.
            if all(column + end in row for row in rows):
                phase.record(**{total + end: sum(row[column + end] for row in rows)})
    if wrong:
        message = (
            f"the float64 reference disagrees with {counted(len(wrong), 'case')}, "
            f"such as {wrong[0]['name']} in {wrong[0]['precision']}: {wrong[0]['reason']}."
        )
        phase.warn("wrong_result", message, "Do not use those times; see the error columns.")
    for reason in list(dict.fromkeys(row["reason"] for row in not_run))[:5]:
        cases = counted(sum(row["reason"] == reason for row in not_run), "case")
        phase.section.notes.append(f"operators: {cases} did not run: {reason}.")
    counts = [count for row in rows for name, count in row.items() if name.endswith("iterations")]
    if counts:
        phase.note_if_cut_short(min(counts), benchmark.iterations, "iterations of the slowest case")
    if phase.context.spec.compile or phase.context.spec.cuda_graphs:
        phase.warn(
            "no_effect", "compile and cuda_graphs do not apply to single operators.", "Leave them off."
        )
