"""Report a detector's FPS in each scope: the network alone, with NMS, and end to end."""

from collections.abc import Callable
from typing import Any

import torch

from runner.benchmarks.harness.phase import Phase
from runner.inputs import Detections
from runner.models.network import Network
from runner.result import Samples, summary
from runner.runtime.engines.base import Step

SCOPES = {
    "network": "network only",
    "with_nms": "network, box decoding and NMS",
    "end_to_end": "end to end from stored images",
}


def post_processing(network: Network) -> Callable[[Any], Detections] | None:
    return torch.inference_mode()(network.detect) if network.detect else None


def followed_by(forward: Step, post: Callable[[Any], Detections] | None) -> Step:
    """Return a step that runs the network and then its post-processing, if it has any."""
    return (lambda batch: post(forward(batch))) if post else forward


def by_scope(compute: Samples, end_to_end: Samples | None) -> dict[str, Samples]:
    """Return the samples of each scope that was measured.

    `network` and `with_nms` are taken from the same steps, so drift cannot affect their difference.
    """
    scopes = {"network": compute.without(wait=True, post=True)}
    if compute.post_seconds:
        scopes["with_nms"] = compute.without(wait=True)
    if end_to_end:
        scopes["end_to_end"] = end_to_end
    return scopes


def report_throughput(phase: Phase, compute: Samples, end_to_end: Samples | None) -> None:
    for scope, samples in by_scope(compute, end_to_end).items():
        name = f"{phase.name}/{scope}_fps"
        phase.section.metrics.update(summary.rate(name, samples))
        phase.section.scopes[name] = f"{SCOPES[scope]}, batch {samples.items[0]}"


def report_candidates(phase: Phase, network: Network, found: Detections, stored: bool) -> None:
    """Record the first batch's NMS candidates and detections, and warn if the NMS time is unrealistic."""
    count = ""
    if found.candidates is not None:
        phase.record(nms_boxes_per_image=(boxes := found.candidates.float().mean().item()))
        count = f" ({boxes:,.0f} boxes per image reached NMS)"
    phase.record(detections_per_image=(found.labels >= 0).sum().item() / len(found.labels))
    if network.trained is False:
        message = f"the weights are untrained, so the NMS time is not typical of a real detector{count}."
        phase.warn("untrained_nms", message, "Load model.weights, or quote the network-only figure.")
    elif not stored:
        message = f"the images are noise, so the NMS time is not typical of photos{count}."
        phase.warn("synthetic_nms", message, "Use dataset=voc, or quote the network-only figure.")
    if not stored:
        phase.section.notes.append(
            f"{phase.name}: for the end-to-end figure, give a dataset of stored images."
        )
