"""What a figure is the cost of, and so which figures can be compared."""

from typing import Any, NamedTuple

from runner.result import Result
from runner.result.metric import Metric, Use

LENGTHS = {
    "sequence_length": "sequence length",
    "lengths": "mix of lengths",
    "audio_seconds": "length of sound",
    "prompt_tokens": "number of prompt tokens",
    "new_tokens": "number of new tokens",
}
"""The entries of a result's `model` that say how much work a sample or a token is, with their names."""


class TimedWork(NamedTuple):
    """The aspects of the work, each worded for a message. A value of None is unknown."""

    subject: dict[str, Any]
    """What was run. `compare` needs it to match. `ab` and a sweep compare subjects, and say what differs."""
    scope: dict[str, Any]
    """What the figure includes. Nothing compares figures that differ in it."""

    @property
    def aspects(self) -> dict[str, Any]:
        return self.subject | self.scope

    def within(self, scope: dict[str, Any]) -> "TimedWork":
        return TimedWork(self.subject, self.scope | scope)


def of_network(metric: Metric, result: Result, phase: str) -> TimedWork:
    model = result.model
    if phase == "train" and "train_lengths" in model:
        model = model | {"lengths": model["train_lengths"]}
    subject = {
        "model": model.get("name"),
        "number of parameters": model.get("parameters"),
        "input size": model.get("inputs", model.get("input_size")),
    }
    scope = {what: model[key] for key, what in LENGTHS.items() if key in model}
    if "lengths" not in model and ("sequence_length" in model or "inputs" in model):
        scope[LENGTHS["lengths"]] = "all the same"
    if metric.seconds_per_unit:  # The time of a whole batch.
        subject["batch size"] = result.metrics.get(f"{phase}/batch_size")
    elif Use.BLOCKS in metric.use:  # A phase's throughput, which includes loading, at any batch size.
        scope["input"] = input_of(result)
    return TimedWork(subject, scope)


def input_of(result: Result) -> str:
    described = {"synthetic": "synthetic, with no loading", "text": "texts, tokenized beforehand"}
    return described.get(result.config.get("dataset", {}).get("kind"), "stored images, with loading")
