"""Why a sweep's job that has a speed is not ranked against the others."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from runner.result import Result
from runner.result.accuracy import DROP


def why_it_cannot_win(result: Result, phase: str) -> str | None:
    """Return the reason if the job's outputs are in doubt."""
    codes = {each.code for each in result.warnings if each.phase in (phase, "")}
    if "nonfinite_output" in codes:
        return "some of its outputs are not finite"
    is_scored = DROP in result.metrics and "no_accuracy_to_lose" not in codes
    if "output_mismatch" in codes and not is_scored:
        return "its outputs are far from fp32's, and no accuracy shows what that costs"
    return None


def reason(result: Result) -> str | None:
    """Return why the job cannot win in one of its phases."""
    return next(filter(None, (why_it_cannot_win(result, each.phase) for each in result.warnings)), None)


def given_input(result: Result) -> Any:
    """Return the inputs' shapes, and the range of any that is one integer, such as a length."""
    if "new_tokens" in result.model:
        return None
    described = (result.config.get("model") or {}).get("inputs") or {}
    ranges = {
        name: [each.get("low"), each.get("high")]
        for name, each in described.items()
        if "int" in each.get("dtype", "") and list(each["shape"]) in ([], [1])
    }
    shapes = result.model.get("inputs", {"": result.model.get("input_size")})
    return sorted(shapes.values(), key=repr), ranges


def has_other_inputs(results: Sequence[Result]) -> bool:
    """Whether one model was given different inputs. Different models are compared at their own."""
    by_model: dict[str, set[str]] = defaultdict(set)
    for result in results:
        if "input_size" in result.model:
            by_model[result.model.get("name", "")].add(repr(given_input(result)))
    return any(len(inputs) > 1 for inputs in by_model.values())
