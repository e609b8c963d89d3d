"""Read a file of object annotations in COCO's JSON format."""

from pathlib import Path
from typing import Annotated, NotRequired

from pydantic import Field, FiniteFloat, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from runner import text_files
from runner.errors import InputError

MAX_MIB = 2048
Id = int | str
Length = Annotated[FiniteFloat, Field(ge=0)]


class CocoImage(TypedDict):
    id: Id
    file_name: str
    width: NotRequired[Length | None]
    height: NotRequired[Length | None]


class CocoObject(TypedDict):
    image_id: Id
    category_id: int
    bbox: tuple[FiniteFloat, FiniteFloat, Length, Length]
    """Left, top, width and height, in pixels."""
    area: NotRequired[Length | None]
    iscrowd: NotRequired[bool | None]


class CocoCategory(TypedDict):
    id: int
    name: str


class CocoFile(TypedDict):
    """The parts of the file that detection uses."""

    images: Annotated[list[CocoImage], Field(min_length=1)]
    annotations: list[CocoObject]
    categories: list[CocoCategory]


def read(path: Path) -> CocoFile:
    try:
        found = TypeAdapter(CocoFile).validate_json(
            text_files.read(path, MAX_MIB, "It should be COCO's JSON.")
        )
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        where = ".".join(map(str, first["loc"]))
        problem = f"{where}: {first['msg']}" if where else first["msg"]
        raise InputError(
            f"{path} is not in COCO's format: {problem}. "
            "It needs images, annotations and categories, as instances_val2017.json has."
        ) from error
    _check_ids(
        path, "image", [each["id"] for each in found["images"]], {o["image_id"] for o in found["annotations"]}
    )
    used = {each["category_id"] for each in found["annotations"]}
    _check_ids(path, "category", [each["id"] for each in found["categories"]], {*used})
    return found


def _check_ids(path: Path, kind: str, listed: list[Id], used: set[Id]) -> None:
    seen: set[Id] = set()
    for each in listed:
        if each in seen:
            raise InputError(f"{path} lists {kind} id {each!r} twice. Give each {kind} its own.")
        seen.add(each)
    if unknown := used - seen:
        raise InputError(
            f"{path}: an annotation has {kind}_id {min(unknown, key=str)!r}, which is not listed."
        )
