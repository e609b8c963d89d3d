import pytest
import torch
from torchvision.ops import nms as one_class_nms

from runner.models.detection import nms as nms_module
from runner.models.detection import suppression
from runner.models.detection.nms import Nms


@pytest.fixture(autouse=True, params=["the CPU's way", "the GPU's way", "the GPU's way, in small blocks"])
def _every_way(request, monkeypatch):
    if "GPU" in request.param:
        monkeypatch.setattr(nms_module, "_on_host", lambda tensor: False)
    if "small" in request.param:
        monkeypatch.setattr(suppression, "GPU_BLOCK", 150)
        monkeypatch.setattr(suppression, "GPU_ROUNDS", 2)


def scene(count, classes, spread):
    generator = torch.Generator().manual_seed(count)
    corner = torch.rand(3, count, 2, generator=generator) * spread
    boxes = torch.cat([corner, corner + 0.1 + 0.2 * torch.rand(3, count, 2, generator=generator)], 2)
    scores = torch.randperm(3 * count * classes, generator=generator).view(3, count, classes) / (
        3 * count * classes
    )
    return boxes, scores * torch.tensor([1, 0.52, 0]).view(3, 1, 1)


def class_by_class(nms, boxes, scores):
    found, candidates = [], 0
    for label, own in enumerate(scores.t()):
        rows = own.argsort(descending=True)[: nms.per_class]
        rows = rows[own[rows] > nms.score]
        candidates += len(rows)
        kept = rows[one_class_nms(boxes[rows], own[rows], nms.overlap)]
        found += [(own[row].item(), label, boxes[row].tolist()) for row in kept]
    return sorted(found, reverse=True)[: nms.per_image], candidates


@pytest.mark.parametrize("spread", [0.05, 0.7])
@pytest.mark.parametrize("limits", [(400, 200), (50, 10), (None, None), (None, 5000)])
def test_equals_greedy_nms_on_each_class(spread, limits):
    nms, (boxes, scores) = Nms(0.5, 0.45, *limits), scene(900, 4, spread)
    found = nms(boxes, scores)
    for image in range(3):
        expected, candidates = class_by_class(nms, boxes[image], scores[image])
        rows = list(
            zip(*(part[image].tolist() for part in (found.scores, found.labels, found.boxes)), strict=True)
        )
        assert rows[: len(expected)] == expected
        assert all(label == -1 for _, label, _ in rows[len(expected) :])
        assert found.candidates[image] == candidates


@pytest.mark.parametrize("length", [5, 20, 101])
def test_a_suppressed_box_suppresses_nothing_however_long_the_chain(length):
    left = torch.arange(float(length)).view(1, length, 1) * 0.3
    chain = torch.cat([left, 0 * left, left + 1, 0 * left + 1], 2)
    found = Nms(0.0, 0.5, None, length)(chain, torch.linspace(0.9, 0.5, length).view(1, length, 1))
    assert found.labels.tolist() == [[0] * (length - length // 2) + [-1] * (length // 2)]
    assert torch.equal(found.boxes[0, : length - length // 2], chain[0, ::2])


def test_scores_that_are_not_numbers_find_nothing():
    found = Nms(0.01, 0.45, 4, 3)(torch.rand(2, 9, 4), torch.full((2, 9, 2), torch.nan))
    assert found.candidates.tolist() == [0, 0]
    assert (found.labels == -1).all()
