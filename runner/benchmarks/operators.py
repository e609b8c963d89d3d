"""`benchmark=operators`: single operators over a set of shapes."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import get_args

import torch

from runner.benchmarks.context import Context
from runner.benchmarks.phase import Phase, undisturbed
from runner.errors import InputError
from runner.operators.derive import derive
from runner.operators.trial import Bench, Variant, cannot_run
from runner.profiling import roofline
from runner.result import Row, Section
from runner.spec.shapes import Layout, OperatorsSpec, Precision, Shape

TIERS = {"precommit": (1,), "nightly": (1, 4, 8)}


def run(context: Context) -> Iterator[Section]:
    spec, device, benchmark = context.spec, context.device, context.spec.benchmark
    assert isinstance(benchmark, OperatorsSpec)
    phase = Phase(context, "operators")
    section = phase.section
    variants = _variants(context, benchmark, benchmark.cases or _from_model(phase))
    context.progress("measuring the device's ceilings", 0, None)
    precisions = [p for p in dict.fromkeys(v.precision for v in variants) if not cannot_run(p, device)]
    roofs = {precision: roofline.ceilings(device, precision, spec.roofline) for precision in precisions}

    share = spec.budget_s and spec.budget_s / len(variants) / (1 + benchmark.backward)
    bench = Bench(device, benchmark.cache == "cold", benchmark.backward, benchmark.iterations, share)
    rows = section.tables["operators"] = []
    with undisturbed(), phase.watched():
        for variant, name in zip(variants, _metric_names(variants), strict=True):
            context.progress("operators", len(rows), len(variants))
            row, samples = bench.run(variant, roofs.get(variant.precision))
            rows.append(row)
            section.samples |= {f"{name}/{direction}": each for direction, each in samples.items()}
            times = ("median_ms", "backward_median_ms") if row["status"] == "ok" else ()
            section.metrics |= {f"{name}/{column}": row[column] for column in times if column in row}

    timed = "GPU time without the launch" if device.is_cuda else "wall time"
    section.scopes["operators"] = f"{benchmark.shapes}: median {timed} of one call, {benchmark.cache} cache"
    section.environment["roofline"] = {precision: asdict(roof) for precision, roof in roofs.items()}
    if len(roofs) == 1:
        (roof,) = roofs.values()
        section.metrics |= {"roofline/gflop_per_s": roof.gflop_per_s, "roofline/gb_per_s": roof.gb_per_s}
    _summarise(phase, benchmark, rows)
    yield section


def _from_model(phase: Phase) -> Sequence[Shape]:
    network = phase.context.network(phase.section)
    torch.backends.mha.set_fastpath_enabled(False)
    shapes, others = derive(
        network.module, torch.randn(1, *network.preprocess.size, device=phase.context.device.torch)
    )
    if not shapes:
        raise InputError(f"{network.name} uses none of the suite's operators. Use benchmark=layers.")
    if others:
        phase.section.notes.append(f"operators: no case stands for these layers: {', '.join(others)}.")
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
    """In the characters that MLflow takes. Labels that become alike are numbered from the second on."""
    seen = Counter[str]()
    for variant in variants:
        name = re.sub(r"[^\w/.-]", "_", f"operators/{variant.label}", flags=re.ASCII)
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}_{seen[name]}"


def _summarise(phase: Phase, benchmark: OperatorsSpec, rows: list[Row]) -> None:
    wrong = [row for row in rows if row["status"] == "wrong"]
    absent = [row for row in rows if row["median_ms"] is None]
    phase.record(cases=len(rows), wrong=len(wrong), unsupported=len(absent))
    if not wrong and not absent:  # A sum over fewer cases would pass for a faster one.
        totals = {"forward_ms": "median_ms"} | (
            {"backward_ms": "backward_median_ms"} if benchmark.backward else {}
        )
        for (total, column), end in itertools.product(totals.items(), ("", "_low", "_high")):
            if all(column + end in row for row in rows):  # Summed ends: the cases share the machine's noise.
                phase.record(**{total + end: sum(row[column + end] for row in rows)})
    if wrong:
        message = (
            f"{len(wrong)} case(s) stray from float64, "
            f"such as {wrong[0]['name']} in {wrong[0]['precision']}: {wrong[0]['reason']}."
        )
        phase.warn("wrong_result", message, "Do not use those times; see the error columns.")
    for reason in list(dict.fromkeys(row["reason"] for row in absent))[:5]:
        phase.section.notes.append(
            f"operators: {sum(row['reason'] == reason for row in absent)} case(s) did not run: {reason}."
        )
    counts = [count for row in rows for name, count in row.items() if name.endswith("iterations")]
    if counts and min(counts) < benchmark.iterations:
        message = (
            "budget_s, shared among the cases, "
            f"left some with {min(counts)} of {benchmark.iterations} iterations."
        )
        phase.warn("budget", message, "Pass budget_s=null to run them all.")
    if phase.context.spec.compile or phase.context.spec.cuda_graphs:
        phase.warn(
            "no_effect", "compile and cuda_graphs do not apply to single operators.", "Leave them off."
        )
