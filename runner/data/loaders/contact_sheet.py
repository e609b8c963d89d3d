"""A picture of a batch as the model receives it, with only the normalisation undone."""

import math

import torch
from PIL import Image, ImageDraw

from runner.data.images.image_transform import ImageTransform
from runner.inputs import Truth
from runner.inputs.batches import Batch

MAX_IMAGES = 64
CAPTION = 14
GAP = 4


def contact_sheet(
    batch: Batch, transform: ImageTransform, labelled: bool, names: tuple[str, ...] | None
) -> Image.Image:
    """Draw the batch's first images in a grid, with their labels or boxes if `labelled`."""
    tiles = _pictures(batch.inputs[:MAX_IMAGES].cpu(), transform)
    columns = math.ceil(math.sqrt(len(tiles)))
    width, height = max(tiles[0].width, 96) + GAP, tiles[0].height + CAPTION + GAP
    sheet = Image.new("RGB", (columns * width + GAP, math.ceil(len(tiles) / columns) * height + GAP), "white")
    for position, tile in enumerate(tiles):
        caption = f"#{batch.indices[position]}" if batch.indices else "synthetic"
        if labelled and isinstance(batch.target, Truth):
            _draw_boxes(tile, batch.target.boxes[position], batch.target.labels[position], names)
        elif labelled:
            caption += f"  label {int(batch.target[position])}"
        left, top = GAP + position % columns * width, GAP + position // columns * height
        sheet.paste(tile, (left, top))
        ImageDraw.Draw(sheet).text((left, top + tile.height + 1), caption, fill="black")
    return sheet


def _pictures(images: torch.Tensor, transform: ImageTransform) -> list[Image.Image]:
    """Undo the normalisation, and return the images as pictures.

    For a mean image only its average colour is added back, so the subtracted pattern stays visible.
    """
    preprocess, mean_image = transform.preprocess, transform.mean_image
    mean = transform.by_channel(preprocess.mean) if mean_image is None else mean_image.mean((0, 1)).tolist()
    std = transform.by_channel(preprocess.std)
    pixels = images.permute(0, 2, 3, 1) * torch.tensor(std) + torch.tensor(mean)
    pixels = (pixels.flip(3) if preprocess.bgr else pixels).round().clamp(0, 255).byte()
    return [Image.fromarray(image.expand(-1, -1, 3).contiguous().numpy()) for image in pixels]


def _draw_boxes(
    tile: Image.Image, boxes: torch.Tensor, labels: torch.Tensor, names: tuple[str, ...] | None
) -> None:
    draw = ImageDraw.Draw(tile)
    for box, label in zip(boxes.tolist(), labels.tolist(), strict=True):
        if label >= 0:
            edges = [edge * (side - 1) for edge, side in zip(box, tile.size * 2, strict=True)]
            draw.rectangle(edges, outline="yellow")
            name = names[label] if names else str(label)
            draw.text((edges[0] + 2, edges[1] + 1), name, fill="yellow", stroke_width=1, stroke_fill="black")
