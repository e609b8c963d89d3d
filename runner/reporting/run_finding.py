"""What one result shows, in sentences: a run, an `ab` or a `tune`."""

from pathlib import PurePath

from runner.analysis import ranking, standings
from runner.analysis.compare.verdicts import Comparison
from runner.formats import number
from runner.reporting import report_tables, verdicts
from runner.reporting.causes import each_cause_once
from runner.result import Result, layer_label, memory
from runner.result.metrics import MEMORY_KINDS, declared

LAYERS_NAMED = 3
MODEL_SUFFIXES = (".onnx", ".xml", ".pt2", ".pt")


def text(result: Result) -> str:
    """Return the finding, or an empty text if the result has no figures."""
    if "trials" in result.tables:
        return _of_tune(result)
    if "comparisons" in result.tables:
        return _of_ab(result)
    if own := explanation(result):
        return own
    figures = "; ".join(report_tables.headlines(result))
    if figures and "name" in result.model:
        return f"{result.model['name']}: {figures}."
    return f"{figures}." if figures else ""


def explanation(result: Result) -> str:
    """Return the finding of `layers`, `memory` or `generate`, and an empty text for any other result."""
    if "layers/forward_ms" in result.metrics:
        return _of_layers(result)
    if "memory_timeline" in result.tables and (prefix := memory.prefix(result.metrics)):
        return _of_memory(result, prefix)
    return _of_generate(result) if "generate/ttft_ms" in result.metrics else ""


def warnings(result: Result) -> list[str]:
    return [f"Warning: {each.message} {each.remedy}" for each in each_cause_once(result.warnings)]


def in_its_sweep(result: Result) -> list[str]:
    """Return a sentence on a job's place in each ranking of its sweep, or on why it was not paired."""
    if result.awaits_pairing:
        return ["This is its first pass. Its speed is logged once its sweep has timed the jobs in pairs."]
    if result.is_withdrawn:
        return [standings.WITHDRAWN]
    found = []
    for each in result.standings:
        place = f"In {declared(each.metric).label}, it ranks {each.rank} of {each.jobs}"
        if each.is_contended:
            found.append(f"{each.method} {ranking.CONTENDED}")
        elif each.position:
            interval = f"95% confidence interval {each.low:.2f} to {each.high:.2f}"
            found.append(
                f"{place}, at {each.speed:.2f}x the speed of {each.baseline} ({interval}). {each.method}"
            )
        else:
            found.append(f"{place}, and the other jobs' speeds are relative to it. {each.method}")
    return found or ([standings.ALONE] if standings.PAIRED in result.metrics else [])


def _model(result: Result) -> str:
    return result.model.get("name") or "The network"


def _of_layers(result: Result) -> str:
    metrics = result.metrics
    passes = [
        f"{number(metrics[key])} ms {way}"
        for way in ("forward", "backward")
        if (key := f"layers/{way}_ms") in metrics
    ]
    batch = f" at batch {metrics['layers/batch_size']:g}" if "layers/batch_size" in metrics else ""
    sentences = [f"{_model(result)} takes {' and '.join(passes)}{batch}."]
    if rows := sorted(result.tables.get("layers", []), key=lambda row: -row["share"])[:LAYERS_NAMED]:
        slowest = ", ".join(f"{layer_label(row)} ({row['share']:.1%})" for row in rows)
        sentences.append(f"Slowest: {slowest}.")
    if types := result.tables.get("layers_by_type"):
        top = max(types, key=lambda row: row["share"])
        sentences.append(f"{top['name']} layers take {top['share']:.0%} of the time.")
    return " ".join(sentences)


def _of_memory(result: Result, prefix: str) -> str:
    metrics, peak = result.metrics, result.metrics[f"{prefix}peak_mb"]
    step = "A training step" if result.config["benchmark"].get("backward") else "An inference step"
    verb = "peaks" if prefix == "memory/" else "is predicted to peak"
    largest = max((f"{prefix}{kind}_mb" for kind in MEMORY_KINDS), key=metrics.__getitem__)
    found = (
        f"{step} of {_model(result)} at batch {metrics['memory/batch_size']:,.0f} {verb} at "
        f"{number(peak)} MB of tensors, {memory.peak_place(result.tables['memory_timeline'])}. "
        f"The largest part is the {declared(largest).label}, at {metrics[largest] / peak:.0%}."
    )
    if (most := metrics.get("memory/max_batch_size")) is None:
        return found
    batch = f"{most:,.0f}" if most else "none"
    return f"{found} Largest batch: {batch} ({result.scopes['memory/max_batch_size']})."


def _of_generate(result: Result) -> str:
    own = {name.removeprefix("generate/"): value for name, value in result.metrics.items()}
    found = (
        f"{_model(result)} generates {number(own['tokens_per_s'])} tokens/s at batch {own['batch_size']:g}, "
        f"with {own['prompt_tokens']:,.0f} in and {own['new_tokens']:,.0f} out. "
        f"The first token takes {number(own['ttft_ms'])} ms"
    )
    found += f", and each later one {number(own['tpot_ms'])} ms." if "tpot_ms" in own else "."
    if "decode_bandwidth_share" in own:
        found += f" Decoding reaches {own['decode_bandwidth_share']:.0%} of the memory ceiling."
    return found


def _of_ab(result: Result) -> str:
    sides = result.config["ab"]
    opening = f"A is {sides['a']}, and B is {sides['b']}"
    opening += f", on {result.model['name']}." if "name" in result.model else "."
    verdict = verdicts.headline([Comparison(**row) for row in result.tables["comparisons"]])
    return " ".join([opening, verdict, *result.caveats])


def _of_tune(result: Result) -> str:
    """Return the notes of a search, starting with the last, which is its outcome, and the file to deploy."""
    sentences = result.notes[::-1] or [
        f"It tried {len(result.tables['trials'])} settings, and recommends none."
    ]
    if "name" in result.model:
        sentences.insert(0, f"The model is {result.model['name']}.")
    models = [name for name in result.artifacts if PurePath(name).suffix in MODEL_SUFFIXES]
    settings = [name for name in result.artifacts if PurePath(name).suffix == ".yaml"]
    if models and any(warning.code == "synthetic_calibration" for warning in result.warnings):
        sentences.append(f"The model, {models[0]} among the run's files, is not fit to deploy.")
    elif models:
        sentences.append(f"To deploy: {models[0]}, among the run's files.")
    elif settings:
        sentences.append(
            f"To deploy: the model itself, with the settings in {settings[0]}, among the run's files."
        )
    return " ".join(sentences)
