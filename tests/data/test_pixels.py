import numpy as np
import pytest
import torch
from huggingface_hub import try_to_load_from_cache
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from safetensors.torch import load_file
from torchvision.models import resnet18

from runner.data.images import decode
from runner.data.images.resample import crop_resized
from runner.data.sources.source import BadImage
from runner.errors import InputError
from tests.data.support import dataset, drain, encoded, feed, noise, plain, seeded, write
from tests.support import SHARED, needs_shared

COLOUR = Image.new("RGB", (40, 30), (200, 100, 50))
GREY = (124, 124, 124)
FILES = {
    "baseline": (encoded(COLOUR, "JPEG"), (200, 100, 50)),
    "progressive": (encoded(COLOUR, "JPEG", progressive=True), (200, 100, 50)),
    "junk before a marker": (encoded(COLOUR, "JPEG").replace(b"\xff\xda", b"\0\0\xff\xda"), (200, 100, 50)),
    "grey": (encoded(COLOUR.convert("L"), "JPEG"), GREY),
    "cmyk": (encoded(COLOUR.convert("CMYK"), "JPEG"), (200, 100, 50)),
    "alpha": (encoded(Image.new("RGBA", (40, 30), (200, 100, 50, 9))), (200, 100, 50)),
    "palette": (encoded(COLOUR.quantize(), transparency=b"\x80"), (200, 100, 50)),
    "16-bit": (encoded(np.full((30, 40), 124 * 257, np.uint16)), GREY),
    "one pixel": (encoded(COLOUR.resize((1, 1))), (200, 100, 50)),
    "a strip": (encoded(COLOUR.resize((900, 1))), (200, 100, 50)),
    "large": (encoded(COLOUR.resize((999, 701)), "JPEG"), (200, 100, 50)),
}
loaders = pytest.mark.parametrize("loader", ["fast", "torch"])


@loaders
@pytest.mark.parametrize("kind", FILES)
def test_ordinary_files_give_their_colour(tmp_path, loader, kind):
    data, colour = FILES[kind]
    write(tmp_path / "x.JPEG", data)
    spec = dataset("folder", tmp_path, loader=loader, workers=0)
    cases = [(plain(), colour), (plain(bgr=True), colour[::-1]), (plain(channels=1), GREY[:1])]
    for preprocess, expected in cases:
        images = drain(feed(spec, preprocess, training=True), 4)[0]
        assert images.shape == (4, *preprocess.size)
        assert (images - torch.tensor(expected).view(-1, 1, 1)).abs().max() < 2.5


@loaders
@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "is empty"), (b"<html>", "not an image"), (encoded(noise(0, 99, 99), "JPEG")[:2000], "corrupt")],
    ids=["empty", "text", "truncated"],
)
def test_a_bad_file_is_named(tmp_path, loader, data, cause):
    write(tmp_path / "bad one.jpg", data)
    with pytest.raises(InputError, match=f"^{tmp_path}/bad one.jpg: .*{cause}"):
        drain(feed(dataset("folder", tmp_path, loader=loader, workers=1)))


@pytest.mark.parametrize("side", [9_200, 60_000])
def test_an_image_past_the_pixel_limit_is_refused_from_its_header(side):
    data = encoded(COLOUR, "JPEG")
    at = data.index(b"\xff\xc0") + 5
    claimed = data[:at] + side.to_bytes(2) * 2 + data[at + 4 :]
    with pytest.raises(BadImage, match="limit of 80,000,000 pixels"):
        decode.decode(claimed, "RGB", lambda size: (8, 8))
    with pytest.raises(BadImage, match="limit of 80,000,000 pixels"):
        decode.open_image(claimed, grey=False)


@pytest.mark.parametrize(("needed", "shape"), [(200, (301, 403)), (150, (151, 202)), (37, (38, 51))])
def test_a_jpeg_is_decoded_no_larger_than_needed(needed, shape):
    pixels, stored = decode.decode(encoded(noise(0, 301, 403), "JPEG"), "RGB", lambda size: (needed, needed))
    assert (pixels.shape[:2], stored) == (shape, (301, 403))


@seeded
@given(st.sampled_from(["baseline", "progressive", "alpha"]), st.integers(0, 700), st.binary(max_size=3))
def test_a_damaged_file_decodes_or_is_refused(kind, at, damage):
    data = bytearray(FILES[kind][0])
    data[at % len(data) : at % len(data) + 2] = damage
    try:
        assert decode.decode(bytes(data), "RGB", lambda size: (8, 8))[0].shape[2] == 3
    except BadImage as error:
        assert str(error).endswith(".")


SIDES = st.tuples(st.integers(1, 200), st.integers(1, 200))


@seeded
@given(SIDES, SIDES, st.floats(0, 1), st.floats(0, 1), st.booleans())
def test_a_crop_is_that_part_of_the_whole_resized_image(stored, resized, share, place, cubic):
    rows, columns = np.meshgrid(*((np.arange(side) + 0.5) / side for side in stored), indexing="ij")
    ramps = np.dstack([rows, columns, rows]).astype(np.float32)
    crop = tuple(max(int(share * side), 1) for side in resized)
    corner = tuple(int(place * (side - length)) for side, length in zip(resized, crop, strict=True))
    found = crop_resized(ramps, resized, corner, crop, cubic)
    assert found.shape == (*crop, 3)
    for axis, line in enumerate((found[:, 0, 0], found[0, :, 1])):
        expected = (corner[axis] + np.arange(crop[axis]) + 0.5) / resized[axis]
        assert np.abs(line - expected).max() <= 0.75 / min(stored[axis], resized[axis]) + 1e-6


@pytest.mark.parametrize("cubic", [False, True])
@pytest.mark.parametrize("side", [110, 170, 330])
def test_shrinking_suppresses_detail_too_fine_to_keep(cubic, side):
    stripes = np.zeros((side, side, 3), np.uint8)
    stripes[:, ::2] = 255
    assert crop_resized(stripes, (60, 60), (5, 5), (50, 50), cubic).std() < 20


@needs_shared
@pytest.mark.parametrize("interpolation", ["bilinear", "bicubic"])
@pytest.mark.slow
def test_the_fast_loader_is_close_to_pillow_on_photos(interpolation):
    photos, preprocess = SHARED / "imagenet", plain(224, 235, interpolation=interpolation)
    specs = [dataset("list", photos / "images", list=photos / "val.txt", loader=x) for x in ("fast", "torch")]
    fast, stock = (drain(feed(spec, preprocess, training=True), 24) for spec in specs)
    assert fast[1:] == stock[1:]
    assert (fast[0] - stock[0]).abs().mean() < 2
    assert abs((fast[0] - stock[0]).mean()) < 0.3


@needs_shared
@pytest.mark.slow
def test_the_fast_loader_keeps_a_pretrained_model_s_accuracy():
    weights = try_to_load_from_cache("timm/resnet18.a1_in1k", "model.safetensors")
    if not isinstance(weights, str):
        pytest.skip("timm/resnet18.a1_in1k has not been downloaded")
    model = resnet18().eval()
    model.load_state_dict(load_file(weights))
    scale = {"mean": (123.675, 116.28, 103.53), "std": (58.395, 57.12, 57.375)}
    spec = dataset("list", SHARED / "imagenet/images", list=SHARED / "imagenet/val.txt")
    with torch.inference_mode():
        batches = feed(spec, plain(224, 235, interpolation="bicubic", **scale), last=True).batches(100)
        hits = torch.cat([model(b.inputs).topk(5).indices == b.target[:, None] for b in batches])
    assert abs(hits[:, 0].sum() - 84) <= 1 and abs(hits.sum() - 97) <= 1
