"""Why a sweep's job that has a speed is not ranked against the others."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from runner.kinds.serve import MAX_RATE
from runner.result import Result
from runner.result.accuracy import DROP
from runner.result.warning_codes import NO_FIGURE
from runner.spec.model import TensorSpec

DEFAULT_RANGES = ((0, 1), (0, 2))
SHAPES_VARY = (
    "the inputs' shapes vary, and are not the same in the first steps. "
    "If only the order of the data differs, pass seed=0"
)


def why_no_figure(result: Result) -> str | None:
    """Return the reason if a job that ran to its end lacks the figure that it was to measure."""
    codes = {each.code for each in result.warnings}
    found = (reason for code, reason in NO_FIGURE.items() if code in codes)
    return None if MAX_RATE in result.metrics else next(found, None)


def why_it_cannot_win(result: Result, phase: str) -> str | None:
    """Return the reason if the job's outputs are in doubt."""
    codes = {each.code for each in result.warnings if each.phase in (phase, "")}
    if "nonfinite_output" in codes:
        return "some of its outputs are not finite"
    is_scored = DROP in result.metrics and "no_accuracy_to_lose" not in codes
    if "output_mismatch" in codes and not is_scored:
        return "its outputs are far from fp32's, and no accuracy shows what that costs"
    return why_no_figure(result)


def reason(result: Result) -> str | None:
    """Return why the job cannot win in one of its phases."""
    return next(filter(None, (why_it_cannot_win(result, each.phase) for each in result.warnings)), None)


def given_input(result: Result) -> Any:
    """Return the inputs' shapes, and what gives the values of any that may be a length.

    That is a described range, or the dataset from which a sample takes a single number.
    """
    if "new_tokens" in result.model:
        return None
    if "sample_shapes" in result.model:
        return result.model["sample_shapes"]
    described = (result.config.get("model") or {}).get("inputs") or {}
    specs = {name: TensorSpec(**each) for name, each in sorted(described.items())}
    ranges = {name: (float(each.low), float(each.limit)) for name, each in specs.items()}
    ranges = {name: each for name, each in ranges.items() if each not in DEFAULT_RANGES}
    shapes = result.model.get("inputs", {"": result.model.get("input_size")})
    dataset = result.config.get("dataset") or {}
    has_number = any(shape in ([], [1]) for shape in shapes.values())
    source = [dataset.get("target"), dataset.get("args")] if has_number and "target" in dataset else None
    return sorted(shapes.values(), key=repr), ranges, source


def has_other_inputs(results: Sequence[Result]) -> bool:
    """Whether one model was given different inputs. Different models are compared at their own."""
    by_model: dict[str, set[str]] = defaultdict(set)
    for result in results:
        if "input_size" in result.model:
            by_model[result.model.get("name", "")].add(repr(given_input(result)))
    return any(len(inputs) > 1 for inputs in by_model.values()) or bool(why_scripts_differ(results))


def why_scripts_differ(results: Sequence[Result]) -> str:
    """Two commands may feed other lengths. Runner's own settings do not, in whatever order the data comes."""
    scripts = [each for each in results if "sample_shapes" in each.model]
    shapes = [each.model["sample_shapes"] for each in scripts]
    commands = {
        repr(
            [
                each.config["benchmark"]["command"],
                each.config["benchmark"]["args"],
                each.environment.get("env_set"),
            ]
        )
        for each in scripts
    }
    if len(commands) < 2 or all(each == shapes[0] for each in shapes):
        return ""
    return SHAPES_VARY if any(len(each) > 1 for each in shapes) else "the shape of a sample differs"
