"""The `dataset` config group."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from runner.spec.base import Count, ExistingPath, File, Natural, Spec, Tokens


def _folder(path: Path) -> Path:
    if not path.is_dir():
        raise ValueError(f"{path} is a file, not a folder")
    return path


Folder = Annotated[ExistingPath, AfterValidator(_folder)]
SplitName = Annotated[str, Field(min_length=1)]
Column = Annotated[str, Field(min_length=1)]
Workers = Annotated[Natural, Field(le=1024)]


class SyntheticSpec(Spec):
    """`dataset=synthetic`: random data generated on the device."""

    kind: Literal["synthetic"]


class _StoredDataset(Spec):
    """The loader settings that every dataset on disk has."""

    loader: Literal["fast", "torch"]
    workers: Workers | Literal["auto"]
    prefetch: Annotated[Count, Field(le=64)]


class FolderSpec(_StoredDataset):
    """`dataset=folder`: images in one folder for each class."""

    kind: Literal["folder"]
    path: Folder
    split: SplitName


class ListSpec(_StoredDataset):
    """`dataset=list`: images named by a file of `file label` lines."""

    kind: Literal["list"]
    path: Folder
    list: File
    train_list: File | None
    train_path: Folder | None

    @model_validator(mode="after")
    def _path_has_a_list(self) -> Self:
        if self.train_path and not self.train_list:
            raise ValueError("dataset.train_path is the folder of dataset.train_list; pass that too")
        return self


class LmdbSpec(_StoredDataset):
    """`dataset=lmdb`: an LMDB database of Caffe's Datum records."""

    kind: Literal["lmdb"]
    path: ExistingPath
    split: SplitName
    mean_file: File | None
    mean_values: tuple[float, ...] | None

    @field_validator("mean_values", mode="before")
    @classmethod
    def _one_or_three(cls, value: Any) -> Any:
        if isinstance(value, int | float):
            return (value,)
        if isinstance(value, list | tuple) and len(value) not in (1, 3):
            raise ValueError("give one value, or three as [B,G,R]")
        return value

    @model_validator(mode="after")
    def _one_mean(self) -> Self:
        if self.mean_file and self.mean_values:
            raise ValueError("dataset.mean_file and dataset.mean_values both give a mean; keep one")
        return self


class VocSpec(_StoredDataset):
    """`dataset=voc`: PASCAL VOC images and boxes."""

    kind: Literal["voc"]
    path: Folder
    split: SplitName


class CocoSpec(_StoredDataset):
    """`dataset=coco`: images, and their boxes in COCO's JSON format."""

    kind: Literal["coco"]
    path: Folder
    split: SplitName
    annotations: File | None
    train_annotations: File | None


class CustomDatasetSpec(Spec):
    """`dataset=custom`: the user's own torch `Dataset`, made by the function or class that `target` names."""

    kind: Literal["custom"]
    target: str
    args: dict[str, Any]
    workers: Workers | Literal["auto"]
    prefetch: Annotated[Count, Field(le=64)]


class TextSpec(Spec):
    """`dataset=text`: texts in a table, in JSON Lines or one on each line, with or without labels."""

    kind: Literal["text"]
    path: File
    train_path: File | None
    text: Column | tuple[Column, Column]
    label: Column | None
    tokenizer: Annotated[str, Field(min_length=1)] | None
    max_length: Tokens | Literal["auto"]

    def file(self, training: bool) -> Path:
        return self.train_path if training and self.train_path else self.path


StoredSpec = FolderSpec | ListSpec | LmdbSpec | VocSpec | CocoSpec
DatasetSpec = Annotated[
    SyntheticSpec | StoredSpec | CustomDatasetSpec | TextSpec, Field(discriminator="kind")
]
