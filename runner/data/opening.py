"""Open the feed that a dataset's spec describes."""

import os
from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from runner.data.feed import Feed, FeedRequest
from runner.data.images import processor_check
from runner.data.images.decode import interleave
from runner.data.images.image_transform import ImageTransform
from runner.data.loaders import custom, text
from runner.data.loaders.custom import CustomFeed
from runner.data.loaders.fast_loader import FastFeed
from runner.data.loaders.opened_split import OpenedSplit
from runner.data.loaders.synthetic import SyntheticFeed
from runner.data.loaders.targets import Targets
from runner.data.sources import splits
from runner.data.sources.coco import open_coco
from runner.data.sources.datum import read_mean
from runner.data.sources.folders import open_folder
from runner.data.sources.lists import open_list
from runner.data.sources.lmdb_source import LmdbSource, locate
from runner.data.sources.source import Source
from runner.data.sources.voc import open_voc
from runner.errors import Unsupported
from runner.inputs import Preprocess
from runner.spec.dataset import (
    CocoSpec,
    CustomDatasetSpec,
    DatasetSpec,
    FolderSpec,
    ListSpec,
    LmdbSpec,
    StoredSpec,
    SyntheticSpec,
    TextSpec,
)

if TYPE_CHECKING:
    from runner.data.loaders.torch_loader import TorchLoaderFeed


def open_feed(spec: DatasetSpec, request: FeedRequest) -> Feed:
    if isinstance(spec, SyntheticSpec):
        return SyntheticFeed(request)
    if isinstance(spec, CustomDatasetSpec):
        return CustomFeed(spec, request)
    if isinstance(spec, TextSpec):
        return text.TextFeed(spec, request)
    return make_feed(open_split(spec, request), spec.loader)


def also_tested(
    spec: DatasetSpec, training: Feed, records: Collection[int]
) -> tuple[dict[int, list[int]], int]:
    """Return the test split's records for each of these training records that has any, and its length."""
    if isinstance(spec, CustomDatasetSpec):
        shared, length = custom.also_tested(spec, records)
        return {index: [index] for index in shared}, length
    if isinstance(spec, TextSpec):
        return text.also_tested(spec, records)
    assert not isinstance(spec, SyntheticSpec)
    trained, tested = cast("FastFeed", training).split.source, open_source(spec, training=False)
    files = {index: os.path.realpath(trained.name(index)) for index in records}
    copies: dict[str, list[int]] = {file: [] for file in files.values()}  # A list may name a file twice.
    for index in range(len(tested)):
        if (file := os.path.realpath(tested.name(index))) in copies:
            copies[file].append(index)
    return {index: copies[file] for index, file in files.items() if copies[file]}, len(tested)


def make_feed(split: OpenedSplit, loader: str) -> "FastFeed | TorchLoaderFeed":
    if loader == "fast":
        return FastFeed(split)
    from runner.data.loaders.torch_loader import TorchLoaderFeed  # torchvision takes seconds to import.

    return TorchLoaderFeed(split)


def open_split(spec: StoredSpec, request: FeedRequest) -> OpenedSplit:
    if not request.signature.takes_image:
        raise Unsupported(
            f"dataset={spec.kind} gives images, and this model takes other inputs. "
            "Pass dataset=text, dataset=custom with a Dataset of your own, or dataset=synthetic."
        )
    transform, note = _transform(spec, request.preprocess)
    source = open_source(spec, request.training)
    if request.signature.has_channels_last:  # In this layout, the network's order of axes needs no copy.
        request = replace(request, channels_last=True)
    if request.signature.processor and not request.training and not note:
        processor_check.check(source, transform, request.signature.processor)
    workers = request.threads if spec.workers == "auto" else spec.workers
    return OpenedSplit(source, transform, Targets(source, request), request, workers, spec.prefetch, note)


def open_source(spec: StoredSpec, training: bool) -> Source:
    if isinstance(spec, FolderSpec):
        return open_folder(spec.path, spec.split, training)
    if isinstance(spec, LmdbSpec):
        return LmdbSource(*locate(spec.path, spec.split, training))
    if isinstance(spec, CocoSpec):
        return open_coco(spec, training)
    if not isinstance(spec, ListSpec):
        return open_voc(spec.path, spec.split, training)
    if spec.train_list is None:
        return open_list(spec.path, spec.list, splits.SINGLE_SET_NOTE)
    if training:
        return open_list(spec.train_path or spec.path, spec.train_list, "the training list")
    return open_list(spec.path, spec.list, "the test list")


def _transform(spec: StoredSpec, preprocess: Preprocess) -> tuple[ImageTransform, str]:
    as_stored = preprocess.crop_as_stored in ("always", spec.kind)
    transform = ImageTransform(preprocess, crop_as_stored=as_stored)
    notes = ["cropped without resizing, as in Caffe"] if as_stored else []
    if isinstance(spec, LmdbSpec) and spec.mean_file:
        image = interleave(read_mean(spec.mean_file), transform.colours)
        transform = replace(transform, mean_image=image)
        notes.append(f"mean image {spec.mean_file.name}")
    elif isinstance(spec, LmdbSpec) and spec.mean_values:
        mean = spec.mean_values if preprocess.bgr else spec.mean_values[::-1]
        transform = replace(transform, preprocess=replace(preprocess, mean=mean))
        notes.append(f"mean values {list(spec.mean_values)}")
    return transform, ", ".join(notes)
