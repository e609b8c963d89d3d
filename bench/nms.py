"""Compare Runner's SSD300 box decoding and NMS with torchvision's, on the same scores and priors."""

import statistics
import sys
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torchvision.models.detection import ssd300_vgg16
from torchvision.models.detection.image_list import ImageList

from bench.common import alternating, exit_status, parser, ratio_of, row
from runner.inputs import Detections
from runner.models.detection.boxes import iou
from runner.models.detection.torchvision_decoding import decoder
from runner.runtime.clocks import HostClock
from runner.runtime.measure import measure, repeated

SIDE, CLASSES = 300, 21
GRIDS = tuple((cells, cells) for cells in (38, 19, 10, 5, 3, 1))
SCENES = (("untrained", 1), ("three objects", 1), ("three objects", 8))
GPU_SCENES = (*SCENES, ("untrained", 32), ("three objects", 32))
"""On a GPU, the scenes also run at the batch size of `model=vgg16_ssd`."""


def head_outputs(scene: str, batch: int, anchors: Tensor) -> dict[str, Tensor]:
    """Return simulated outputs of the detection head.

    An untrained head scores all classes alike. A trained one predicts background except near the objects.
    """
    logits = torch.randn(batch, len(anchors), CLASSES, device=anchors.device)
    if scene != "untrained":
        logits[..., 0] += 8
        for image in logits:
            for index in torch.randint(5776, len(anchors), (3,)):
                image[:, int(torch.randint(1, CLASSES, ()))] += 14 * iou(anchors[index][None], anchors)[0]
    return {
        "cls_logits": logits,
        "bbox_regression": torch.randn(batch, len(anchors), 4, device=anchors.device),
    }


def same(ours: Detections, theirs: list[dict[str, Tensor]]) -> bool:
    for boxes, labels, wanted in zip(ours.boxes, ours.labels, theirs, strict=True):
        kept = labels >= 0
        if not torch.equal(labels[kept] + 1, wanted["labels"]):
            return False
        if not torch.allclose(SIDE * boxes[kept], wanted["boxes"], atol=1e-3):
            return False
    return True


@torch.inference_mode()
def race(model: Any, scene: str, batch: int, device: torch.device, rounds: int) -> bool:
    images = ImageList(torch.empty(1, 0, SIDE, SIDE, device=device), [(SIDE, SIDE)])
    (anchors,) = model.anchor_generator(images, [torch.empty(1, 0, *grid, device=device) for grid in GRIDS])
    head = head_outputs(scene, batch, anchors)
    ours = partial(decoder(model, SIDE, SIDE), (head, GRIDS))
    theirs = partial(model.postprocess_detections, head, [anchors] * batch, [(SIDE, SIDE)] * batch)
    found = ours()
    if not same(found, theirs()):
        sys.exit(f"The boxes differ from torchvision's: {scene}, batch {batch}.")
    clock = HostClock(torch.cuda.synchronize if device.type == "cuda" else None)

    def milliseconds(work: Any) -> float:
        return 1000 * statistics.median(measure(repeated(lambda _: work(), None, 1, 5), clock).seconds)

    times = alternating(
        {"ours": partial(milliseconds, ours), "theirs": partial(milliseconds, theirs)}, rounds
    )
    ratio, text = ratio_of(times["theirs"], times["ours"])
    assert found.candidates is not None
    subject = (
        f"SSD decoding and NMS: {scene}, {found.candidates.float().mean():,.0f} candidates, batch {batch}"
    )
    peer = f"torchvision {statistics.median(times['theirs']):.1f} ms"
    return row(subject, f"{text}; the same boxes", peer, "2x", ratio >= 2)


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("--rounds", type=int, default=10, help="of alternation, for each scene")
    options = arguments.parse_args()
    gpu = options.gpu
    on_gpu = gpu != "cpu" and (gpu != "auto" or torch.cuda.is_available())
    device = torch.device(f"cuda:{0 if gpu == 'auto' else gpu}" if on_gpu else "cpu")
    torch.manual_seed(0)
    model = ssd300_vgg16(weights=None, weights_backbone=None, num_classes=CLASSES)
    scenes = GPU_SCENES if on_gpu else SCENES
    met = [race(model, scene, batch, device, options.rounds) for scene, batch in scenes]
    return exit_status(met)


if __name__ == "__main__":
    sys.exit(main())
