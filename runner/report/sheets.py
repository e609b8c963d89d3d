"""A report's tables across runs, shared by its HTML, Markdown and CSV forms."""

from collections import defaultdict
from collections.abc import Sequence

from runner.report import comparison, markdown
from runner.report.formats import cell, number
from runner.report.tables import Grid
from runner.result import Result, Row

PHASES = ("train", "test")
PROJECTED = "≈"
HARDWARE_NOTE = (
    "Seconds for each model's protocol, such as 20 iterations of 256 images and 50,000 test images. "
    f"{PROJECTED} marks a figure projected from another number of images or another batch size; "
    "it was not measured."
)

IN_COLUMNS = (
    "batch_size=",
    "precision=",
    "channels_last=",
    "compile=",
    "cuda_graphs=",
    "cudnn.",
    "model=",
    "model.name=",
    "gpu=",
    "flush_denormals=",
    "fused_",
    "fold_",
    "freeze=",
    "world_size=",
)
"""Overrides that the hardware table shows already. Any other that a sweep varied joins the settings."""

Numbered = Sequence[tuple[int, Result]]


def device(result: Result) -> str:
    environment = result.environment
    ranks = f"{environment['world_size']} ranks of " if "world_size" in environment else ""
    if gpu := environment.get("gpu"):
        return ranks + gpu["name"]
    if "cpu" in environment:
        return (
            ranks
            + environment["cpu"]["model"]
            + (f", {environment['threads']} threads" if "threads" in environment else "")
        )
    return "not recorded"


def settings(result: Result) -> str:
    environment = result.environment
    cudnn, dataset = environment.get("cudnn", {}), result.config.get("dataset", {})
    unusual = {
        "TF32 off": environment.get("tf32_unused"),
        "channels_last": environment.get("channels_last"),
        f"compile={environment.get('compile')}".removesuffix("=True"): environment.get("compile"),
        "frozen weights": environment.get("freeze"),
        "cuda_graphs": environment.get("cuda_graphs"),
        "batch norm folded": environment.get("fold_batch_norm"),
        "fused SGD": environment.get("fused_optimizer"),
        "denormals flushed": environment.get("flush_denormals"),
        "no autotuning": cudnn.get("benchmark") is False,
        "deterministic": cudnn.get("deterministic"),
        f"{dataset.get('kind')}, {dataset.get('loader')} loader": "loader" in dataset,
    }
    return ", ".join(
        filter(None, [environment.get("precision"), *(name for name, on in unusual.items() if on)])
    )


def protocol_seconds(result: Result, phase: str) -> tuple[float, bool, int] | None:
    """The seconds for the model's protocol, whether they are projected, and the protocol's images."""
    metrics = result.metrics
    if f"{phase}/images_per_s" not in metrics:
        return None
    protocol = result.config["model"]["protocol"]
    images = (
        protocol["train_iterations"] * protocol["batch_size"] if phase == "train" else protocol["test_images"]
    )
    as_written = metrics[f"{phase}/images"] == images and (
        phase == "test" or metrics["train/batch_size"] == protocol["batch_size"]
    )
    return images / metrics[f"{phase}/images_per_s"], not as_written, images


def _card(result: Result) -> Row:
    gpu, cudnn = result.environment.get("gpu") or {}, result.environment.get("cudnn")
    clocks = (
        result.metrics.get(f"{phase}/gpu_sm_clock_mhz") for phase in ("train", "test", "latency", "layers")
    )
    return {
        "cudnn": None if not cudnn else str(cudnn["version"]) if cudnn["enabled"] else "off",
        "ecc": {True: "on", False: "off", None: None}[gpu.get("ecc")],
        "clock_mhz": next(filter(None, clocks), None),
        "max_clock_mhz": gpu.get("max_sm_clock_mhz"),
    }


def hardware(runs: Numbered) -> list[Grid]:
    """One table for each network and protocol, laid out as Caffe's hardware table was."""
    groups: dict[tuple[str, int, str, str], list[list[str]]] = defaultdict(list)
    for index, result in runs:
        if any(protocol_seconds(result, phase) for phase in PHASES):
            model, protocol = result.model, result.config["model"]["protocol"]
            name = f"{model['name']} at {cell('', model['input_size'])}"
            train = f"train s, {protocol['train_iterations']} x {protocol['batch_size']}"
            test = f"test s, {protocol['test_images']:,} images"
            groups[name, model["parameters"], train, test].append([str(index), *_hardware_cells(result)])
    headings = ["run", "device", "cuDNN", "ECC", "clock MHz", "settings", "batch"]
    grids = []
    for (name, parameters, *work), rows in groups.items():
        # `model.classes`, `model.args` and `model.stop_at` make another network of the same name.
        namesake = any(other == name and count != parameters for other, count, *_ in groups)
        title = f"{name}, {parameters:,} parameters" if namesake else name
        grids.append(Grid(title, [*headings, *work], rows, frozenset({6, 7, 8})))
    return grids


def _batch(result: Result, phase: str) -> str:
    reference = result.metrics.get(f"{phase}/reference_batch_size")
    return f"{result.metrics[f'{phase}/batch_size']:g}" + (
        f" ({reference:g} did not fit)" if reference else ""
    )


def _hardware_cells(result: Result) -> list[str]:
    card, phases = _card(result), {phase: protocol_seconds(result, phase) for phase in PHASES}
    limit = f" of {card['max_clock_mhz']:,}" if card["max_clock_mhz"] else ""
    swept = [
        part
        for part in result.name.split()
        if result.sweep and "=" in part and not part.startswith(IN_COLUMNS)
    ]
    batches = (_batch(result, phase) for phase, found in phases.items() if found)
    return [
        device(result),
        cell("", card["cudnn"]),
        cell("", card["ecc"]),
        cell("", card["clock_mhz"]) + limit,
        ", ".join([settings(result), *swept]),
        " / ".join(dict.fromkeys(batches)),
        *(f"{PROJECTED} " * found[1] + number(found[0]) if found else "-" for found in phases.values()),
    ]


def headlines(result: Result) -> list[str]:
    """Its main figures, each with its unit and interval."""
    names = comparison.present([*comparison.HEADLINES, "ab/ratio"], [result])
    found = [comparison.headline(result, name, with_interval=True) for name in names]
    return found + [
        f"{label} {result.metrics[name]:.4f}"
        for name, label in comparison.ACCURACY.items()
        if name in result.metrics
    ]


def problems(runs: Numbered) -> list[Grid]:
    failed = [
        [str(index), result.name, result.status, result.error or ""]
        for index, result in runs
        if result.status != "ok"
    ]
    by_code: dict[str, dict[int, tuple[str, str]]] = defaultdict(dict)
    for index, result in runs:
        for warning in result.warnings:
            by_code[warning.code].setdefault(index, (warning.message, warning.remedy))
    warned = [[code, _ranges(list(found)), *next(iter(found.values()))] for code, found in by_code.items()]
    grids = [
        Grid("Failures", ["run", "name", "status", "cause"], failed),
        Grid("Warnings", ["code", "runs", "in the first of them", "remedy"], warned),
    ]
    return [grid for grid in grids if grid.rows]


def _ranges(numbers: list[int]) -> str:
    present = set(numbers)
    starts, ends = [n for n in numbers if n - 1 not in present], [n for n in numbers if n + 1 not in present]
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))


def flat(runs: Numbered) -> list[Row]:
    """One row for each run, with every figure but those of single operators."""
    rows = []
    for index, result in runs:
        row: Row = {"run": index, "name": result.name, "status": result.status, "started": result.started}
        row |= {
            "model": result.model.get("name"),
            "device": device(result),
            "settings": settings(result),
        } | _card(result)
        for phase in PHASES:
            if found := protocol_seconds(result, phase):
                row |= {
                    f"{phase}/protocol_{'projected_' * found[1]}seconds": found[0],
                    f"{phase}/protocol_images": found[2],
                }
        row |= {name: value for name, value in result.metrics.items() if name.count("/") == 1}
        codes = " ".join(dict.fromkeys(warning.code for warning in result.warnings))
        rows.append(row | {"warnings": codes, "error": result.error, "command": result.command})
    return rows


def as_markdown(runs: Numbered, title: str) -> str:
    every = [[str(i), r.name, r.status, "; ".join(headlines(r)), device(r), r.command] for i, r in runs]
    grids = [
        *(tables := hardware(runs)),
        Grid("Runs", ["run", "name", "status", "result (95% interval)", "device", "command"], every),
        *problems(runs),
    ]
    parts = [f"# {markdown.text(title)}", *([HARDWARE_NOTE] if tables else [])]
    for grid in grids:
        parts += [f"## {markdown.text(grid.title)}", markdown.table(grid.headings, grid.rows)]
    return "\n\n".join(parts) + "\n"
