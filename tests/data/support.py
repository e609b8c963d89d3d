"""Builders of small datasets and of feeds over them."""

import io

import lmdb
import numpy as np
import torch
from hypothesis import HealthCheck, settings
from PIL import Image
from pydantic import TypeAdapter

from runner.data.feed import FeedRequest
from runner.data.opening import open_feed
from runner.inputs import Preprocess, Task
from runner.spec.dataset import DatasetSpec

CLASSIFIER = Task("classification", 1000)
KEYS = {
    "folder": {"split": "auto"},
    "voc": {"split": "auto"},
    "list": {"train_list": None, "train_path": None},
    "lmdb": {"split": "auto", "mean_file": None, "mean_values": None},
}

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)


def plain(size=16, resize=None, channels=3, fit="short_side", **changes):
    """Preprocessing that leaves pixel values as they are."""
    fields = {"mean": (0.0,) * channels, "std": (1.0,) * channels, **changes}
    return Preprocess((channels, size, size), fit, (resize or size,) * 2, **fields)


def dataset(kind, path, **keys):
    fields = {"kind": kind, "path": path, "loader": "fast", "workers": 2, "prefetch": 2, **KEYS[kind], **keys}
    return TypeAdapter(DatasetSpec).validate_python(fields)


def feed(spec, preprocess=None, task=CLASSIFIER, batch=4, training=False, seed=0, last=False, device="cpu"):
    request = FeedRequest(training, preprocess or plain(), task, batch, torch.device(device), last, seed, 2)
    return open_feed(spec, request)


def drain(opened, images=None):
    """Images, labels and indices of a whole pass."""
    kept = [(b.inputs.clone(), b.target, b.indices) for b in opened.batches(images or opened.records)]
    pixels, labels, indices = zip(*kept, strict=True)
    return torch.cat(pixels), torch.cat(labels).tolist(), [index for part in indices for index in part]


def noise(seed, height=24, width=20):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 3), dtype=np.uint8)


def encoded(pixels, form="PNG", **options):
    file = io.BytesIO()
    (pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)).save(file, form, **options)
    return file.getvalue()


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def tree(root, classes=("a", "b"), each=5):
    for label, name in enumerate(classes):
        for number in range(each):
            write(root / name / f"{number}.png", encoded(noise(label * each + number)))
    return root


def database(path, values, **options):
    path.mkdir(parents=True, exist_ok=True)
    with (
        lmdb.open(str(path), lock=False, sync=False, **options) as environment,
        environment.begin(write=True) as txn,
    ):
        for number, value in enumerate(values):
            txn.put(b"%08d" % number, value)
    return path


def voc_tree(root, images=5):
    """A PASCAL VOC year whose images have none, one or two dogs in turn."""
    for index in range(images):
        box = "<bndbox><xmin>{}</xmin><ymin>3</ymin><xmax>18</xmax><ymax>20</ymax></bndbox>"
        dogs = "".join(f"<object><name>dog</name>{box.format(2 + 6 * n)}</object>" for n in range(index % 3))
        write(root / f"Annotations/{index}.xml", f"<annotation>{dogs}</annotation>".encode())
        write(root / f"JPEGImages/{index}.jpg", encoded(noise(index), "JPEG"))
    write(root / "ImageSets/Main/val.txt", "\n".join(map(str, range(images))).encode())
    return root
