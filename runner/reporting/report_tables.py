"""A report's tables across runs, shared by its HTML, Markdown and CSV forms."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from runner import kinds
from runner.formats import cell, counted, interval, number
from runner.kinds.common.catalogue import declared
from runner.kinds.common.tables import TextTable
from runner.reporting import settings, sweep_table
from runner.reporting.heading import input_text
from runner.result import FAULTS, Result, Row, accuracy, quality
from runner.result.metrics import batch_unit

PHASES = ("train", "test")
PROJECTED = "≈"
HARDWARE_NOTE = (
    "Seconds for each model's protocol, such as 20 iterations of 256 images and 50,000 test images. "
    f"{PROJECTED} marks a figure projected from another number of images or another batch size; "
    "it was not measured."
)

SHOWN_KEYS = {
    *("batch_size", "model", "model.name", "model.sequence_length", "gpu", "world_size"),
    *settings.DESCRIBED_KEYS,
}
"""The keys that the hardware table shows already. Others that a sweep varied go in its settings column."""

NumberedRuns = Sequence[tuple[int, Result]]


def device(result: Result) -> str:
    environment = result.environment
    ranks = f"{environment['world_size']} ranks of " if "world_size" in environment else ""
    if gpu := environment.get("gpu"):
        return ranks + gpu["name"]
    if "cpu" in environment:
        threads = f", {counted(environment['threads'], 'thread')}" if "threads" in environment else ""
        return ranks + environment["cpu"]["model"] + threads
    return "not recorded"


def _settings(result: Result) -> list[str]:
    dataset = result.config.get("dataset", {})
    loader = [f"{dataset['kind']}, {dataset['loader']} loader"] if "loader" in dataset else []
    return settings.describe(result) + loader


class ProtocolSeconds(NamedTuple):
    """The time that a phase of the model's protocol takes."""

    seconds: float
    is_projected: bool
    images: int

    def __str__(self) -> str:
        return f"{PROJECTED} {number(self.seconds)}" if self.is_projected else number(self.seconds)


def protocol_seconds(result: Result, phase: str) -> ProtocolSeconds | None:
    metrics = result.metrics
    unit = batch_unit(metrics, phase)
    if f"{phase}/{unit}_per_s" not in metrics:
        return None
    protocol = result.config["model"]["protocol"]
    images = (
        protocol["train_iterations"] * protocol["batch_size"] if phase == "train" else protocol["test_images"]
    )
    as_written = metrics[f"{phase}/{unit}"] == images and (
        phase == "test" or metrics["train/batch_size"] == protocol["batch_size"]
    )
    return ProtocolSeconds(images / metrics[f"{phase}/{unit}_per_s"], not as_written, images)


def _card(result: Result) -> Row:
    gpu, cudnn = result.environment.get("gpu") or {}, result.environment.get("cudnn")
    clocks = (result.metrics.get(f"{phase}/gpu_sm_clock_mhz") for phase in kinds.named(result.kind).phases)
    return {
        "cudnn": None if not cudnn else str(cudnn["version"]) if cudnn["enabled"] else "off",
        "ecc": {True: "on", False: "off", None: None}[gpu.get("ecc")],
        "clock_mhz": next(filter(None, clocks), None),
        "max_clock_mhz": gpu.get("max_sm_clock_mhz"),
    }


def hardware(runs: NumberedRuns) -> list[TextTable]:
    """Return one table for each network and protocol, laid out like Caffe's hardware table."""
    groups: dict[tuple[str, int, str, str], list[list[str]]] = defaultdict(list)
    for index, result in runs:
        if any(protocol_seconds(result, phase) for phase in PHASES):
            model, protocol = result.model, result.config["model"]["protocol"]
            name = f"{model['name']} at {input_text(model)}"
            unit = model.get("unit", "images")
            train = f"train s, {protocol['train_iterations']} x {protocol['batch_size']}"
            test = f"test s, {protocol['test_images']:,} {unit}"
            groups[name, model["parameters"], train, test].append([str(index), *_hardware_cells(result)])
    headings = ["run", "device", "cuDNN", "ECC", "clock MHz", "settings", "batch"]
    tables = []
    for (name, parameters, *work), rows in groups.items():
        # `model.classes`, `model.args` and `model.stop_at` make another network of the same name.
        name_is_shared = any(other == name and count != parameters for other, count, *_ in groups)
        title = f"{name}, {parameters:,} parameters" if name_is_shared else name
        filled = [at for at in range(len(rows[0])) if any(row[at] != "-" for row in rows)]
        cells = [[row[at] for at in filled] for row in ([*headings, *work], *rows)]
        numeric = frozenset(new for new, old in enumerate(filled) if old >= headings.index("batch"))
        tables.append(TextTable(title, cells[0], cells[1:], numeric))
    return tables


def _batch(result: Result, phase: str) -> str:
    reference = result.metrics.get(f"{phase}/reference_batch_size")
    return f"{result.metrics[f'{phase}/batch_size']:g}" + (
        f" ({reference:g} did not fit)" if reference else ""
    )


def _hardware_cells(result: Result) -> list[str]:
    card, phases = _card(result), {phase: protocol_seconds(result, phase) for phase in PHASES}
    limit = f" of {card['max_clock_mhz']:,}" if card["max_clock_mhz"] else ""
    swept = [f"{key}={value}" for key, value in result.swept.items() if key not in SHOWN_KEYS]
    batches = (_batch(result, phase) for phase, found in phases.items() if found)
    return [
        device(result),
        cell("", card["cudnn"]),
        cell("", card["ecc"]),
        cell("", card["clock_mhz"]) + limit,
        ", ".join([*_settings(result), *swept]),
        " / ".join(dict.fromkeys(batches)),
        *(str(seconds or "-") for seconds in phases.values()),
    ]


def headlines(result: Result) -> list[str]:
    """Return the result's main figures as text, each with its unit and any confidence interval."""
    names = sweep_table.present([*sweep_table.HEADLINES, "ab/ratio"], [result])
    found = [sweep_table.headline(result, name, show_interval=True) for name in names]
    if quality.KL in result.metrics:
        ends = interval(result.metrics, quality.KL)
        found.append(f"KL divergence {number(result.metrics[quality.KL])}{ends and f' ({ends})'}")
    return found + [
        f"{declared(name).label} {accuracy.of(result, name)}"
        for name in sweep_table.ACCURACY
        if name in result.metrics
    ]


def problems(runs: NumberedRuns) -> list[TextTable]:
    def rows(*statuses: str) -> list[list[str]]:
        """Leave out the trials of `tune`, whose own table says how each ended."""
        ended = ((index, r) for index, r in runs if r.status in statuses and not r.is_trial)
        return [[str(index), r.name, r.status, r.error or ""] for index, r in ended]

    by_code: dict[str, dict[int, tuple[str, str]]] = defaultdict(dict)
    for index, result in runs:
        for warning in result.warnings:
            by_code[warning.code].setdefault(index, (warning.message, warning.remedy))
    warned = [[code, _ranges(list(found)), *next(iter(found.values()))] for code, found in by_code.items()]
    tables = [
        TextTable("Failures", ["run", "name", "status", "cause"], rows(*FAULTS)),
        TextTable("Interrupted", ["run", "name", "status", "cause"], rows("interrupted")),
        TextTable("Skipped", ["run", "name", "status", "reason"], rows("skipped")),
        TextTable("Warnings", ["code", "runs", "in the first of them", "remedy"], warned),
    ]
    return [table for table in tables if table.rows]


def _ranges(numbers: list[int]) -> str:
    present = set(numbers)
    starts, ends = [n for n in numbers if n - 1 not in present], [n for n in numbers if n + 1 not in present]
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))


def csv_rows(runs: NumberedRuns) -> list[Row]:
    """Return one row for each run, with every metric except those of single operators."""
    rows = []
    for index, result in runs:
        row: Row = {"run": index, "name": result.name, "status": result.status, "started": result.started}
        row |= {
            "model": result.model.get("name"),
            "device": device(result),
            "settings": ", ".join(_settings(result)),
        } | _card(result)
        for phase in PHASES:
            if found := protocol_seconds(result, phase):
                name = "protocol_projected_seconds" if found.is_projected else "protocol_seconds"
                row[f"{phase}/{name}"] = found.seconds
                row[f"{phase}/protocol_{batch_unit(result.metrics, phase)}"] = found.images
        row |= {name: value for name, value in result.metrics.items() if name.count("/") == 1}
        codes = " ".join(dict.fromkeys(warning.code for warning in result.warnings))
        rows.append(row | {"warnings": codes, "error": result.error, "command": result.command})
    return rows
