"""The base class and field types that all specs share."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field


class Spec(BaseModel):
    """The base of every config section. It is immutable, and rejects unknown keys, infinities and NaN."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


def _absolute(value: Any) -> Any:
    # YAML reads a folder named 2012 as a number.
    return Path(str(value)).expanduser().absolute() if isinstance(value, str | int | Path) else value


def _file(path: Path) -> Path:
    if not path.is_file():
        raise ValueError(f"{path} is a folder, not a file" if path.is_dir() else f"there is no file {path}")
    return path


def _present(path: Path) -> Path:
    if not path.exists():
        raise ValueError(f"{path} does not exist")
    return path


Count = Annotated[int, Field(strict=True, gt=0)]
Tokens = Annotated[Count, Field(le=2**24)]
"""The length of a sequence or a prompt."""
Natural = Annotated[int, Field(strict=True, ge=0)]
Positive = Annotated[float, Field(strict=True, gt=0)]
NonNegative = Annotated[float, Field(strict=True, ge=0)]
AnyPath = Annotated[Path, BeforeValidator(_absolute)]
File = Annotated[AnyPath, AfterValidator(_file)]
ExistingPath = Annotated[AnyPath, AfterValidator(_present)]
