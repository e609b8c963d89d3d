"""`summary.md`: what `make gpu` has found so far."""

import json
from pathlib import Path

from runner.reporting import key_figures, markdown
from runner.reporting.heading import heading
from runner.result import store

ROWS_FILE = "rows.jsonl"
K40_SECONDS = {True: {"train": 19.2, "test": 60.7}, False: {"train": 26.5, "test": 100.0}}
"""Caffe's published times on a K40 with ECC off at its top clock, keyed by whether cuDNN is on.

They are from BVLC Caffe's docs/performance_hardware.md.
"""
REHEARSAL = (
    "This is a rehearsal on the simulated card. It shows that the steps run, and none of its times count."
)


def summary(folder: Path, card: str, outcomes: dict[str, str], rehearsal: bool) -> str:
    parts = [f"# {card}", "\n".join(f"- {step}: {outcome}" for step, outcome in outcomes.items())]
    if rehearsal:
        parts.insert(1, REHEARSAL)
    for result in map(store.load, store.find(folder / "main")):
        rows = [list(figure) for figure in key_figures.figures(result)]
        parts += [f"## `python -m runner model=vgg16_ssd gpu=0`: {result.status}"]
        parts += [
            markdown.text(heading(result)),
            markdown.table(["", "", "95% interval", ""], rows),
        ]
        parts += [
            markdown.text(text) for text in (*(w.message for w in result.warnings), result.error) if text
        ]
    if not rehearsal and store.find(folder / "caffe_reference"):
        parts += ["## Beside Caffe on a K40", "\n".join(beside_the_k40(folder / "caffe_reference"))]
        parts += ["Ours is on synthetic data, with no loading."]
    if (rows_file := folder / ROWS_FILE).exists():
        rows = list(map(json.loads, rows_file.read_text("utf-8").splitlines()))
        parts += ["## Benchmarks", markdown.table(["what", "Runner", "peer", "target"], rows)]
    return "\n\n".join(parts) + "\n"


def beside_the_k40(folder: Path) -> list[str]:
    lines = ["| CaffeNet | this card | Caffe on a K40, published | ratio |", "| --- | --- | --- | --- |"]
    for result in map(store.load, store.find(folder)):
        cudnn = result.config["cudnn"]["enabled"]
        for phase, published in K40_SECONDS[cudnn].items():
            if seconds := result.metrics.get(f"{phase}/seconds"):
                work = (
                    f"{phase}, {result.metrics[f'{phase}/images']:,.0f} images, "
                    f"cuDNN {'on' if cudnn else 'off'}"
                )
                lines.append(f"| {work} | {seconds:.3g} s | {published:g} s | {published / seconds:.1f}x |")
    return lines
