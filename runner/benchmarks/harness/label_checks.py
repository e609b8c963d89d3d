"""Warn when a test's accuracy may say more about the labels than about the model."""

import torch

from runner.benchmarks.harness import output_checks
from runner.benchmarks.harness.phase import Phase
from runner.data.feed import Feed
from runner.data.loaders.opened_split import OpenedSplit
from runner.data.sources.annotated_files import AnnotatedFiles
from runner.data.sources.class_names import ClassMatch
from runner.formats import counted
from runner.inputs import padding
from runner.inputs.batches import Batch, head
from runner.kinds.common.catalogue import declared, names
from runner.models.network import Network
from runner.result.metric import Use

NEAR_CHANCE = 0.1
"""Top-1 is near chance if it is less than this share of the way from chance to 1."""
NEAR_CHANCE_MAP = 0.05


def can_report_accuracy(phase: Phase, network: Network, feed: Feed) -> bool:
    """Return False if padding matters, or the labels are unlikely to be numbered as the model's are."""
    match = _class_match(feed)
    return not (phase.padding_matters or (match.doubt and match.unlikely and network.trained is not False))


def check_padding(phase: Phase, network: Network, longest: Batch) -> None:
    """A classifier with no mask, or one that ignores it, answers otherwise once a sample is padded."""
    if not (phase.shortest_batches and network.scores and longest.size > 1):
        return
    (shortest,) = phase.shortest_batches
    both = padding.joined([shortest.inputs, head(longest, 1).inputs], network.signature.pad_id)
    alone, padded = (
        network.scores(output_checks.eager_forward(network, shortest._replace(inputs=each)))[0].cpu()
        for each in (shortest.inputs, both)
    )
    if output_checks.error([padded], [alone]) > (1e-3 if alone.dtype == torch.float32 else 0.1):
        phase.padding_matters = True
        message = "padding changes the model's scores, so no accuracy is reported."
        phase.warn("padding_matters", message, "Have it apply an attention_mask, or run it at batch 1.")


def is_guess_refuted(phase: Phase, network: Network, feed: Feed) -> bool:
    """Whether the order of the classes was assumed, and gave an accuracy near chance."""
    metrics = phase.section.metrics
    name = next(filter(metrics.__contains__, names(Use.ACCURACY)))
    is_guess = _class_match(feed).doubt and network.trained is not False
    return bool(is_guess) and is_near_chance(name, metrics[name], network.task.classes)


def _class_match(feed: Feed) -> ClassMatch:
    split = getattr(feed, "split", None)
    return split.targets.match if isinstance(split, OpenedSplit) else ClassMatch(None)


def warn_of_doubts(phase: Phase, network: Network, feed: Feed, has_accuracy: bool) -> None:
    split, match = getattr(feed, "split", None), _class_match(feed)
    if split and isinstance(split.source, AnnotatedFiles) and (assumed := split.source.assumptions):
        others = len(assumed) - 1
        more = f" The same goes for {counted(others, 'more image')}." if others else ""
        phase.warn(
            "annotation_size",
            f"{assumed[0]}.{more}",
            "Correct the annotated sizes, or save the images upright.",
        )
    if not match.doubt or network.trained is False:
        return
    withheld = "" if has_accuracy else " No accuracy is reported."
    remedy = "List the model's classes in order in model.class_names"
    remedy += ", or give the labels with dataset=list." if network.scores else "."
    phase.warn("class_order", f"{match.doubt}.{withheld}", remedy)


def check_accuracy(phase: Phase, network: Network) -> None:
    metrics = phase.section.metrics
    if network.trained is False:
        phase.section.notes.append("test: no weights were loaded, so expect chance-level accuracy.")
        return
    name, classes = next(filter(metrics.__contains__, names(Use.ACCURACY)), None), network.task.classes
    if not (name and is_near_chance(name, metrics[name], classes)):
        return
    found = f"{declared(name).label} is {metrics[name]:.3f}"
    found += f", where guessing gives {1 / classes:.3f}" if name == "test/top1" else ""
    remedy = "If the model is trained, check its class order (model.class_names), preprocessing and weights."
    phase.warn("near_chance", f"{found}.", remedy)


def is_near_chance(metric: str, accuracy: float, classes: int) -> bool:
    if metric != "test/top1":
        return accuracy < NEAR_CHANCE_MAP
    return accuracy < 1 / classes + NEAR_CHANCE * (1 - 1 / classes)
