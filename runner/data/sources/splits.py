"""Choose which of a dataset's splits to use for training, and which for testing."""

from collections.abc import Collection
from pathlib import Path

from runner.errors import InputError, suggest

TRAINING = ("train", "training")
TESTING = ("val", "valid", "validation", "test")
SINGLE_SET_NOTE = "the one set for both training and testing"


def choose(asked: str, training: bool, present: Collection[str], where: Path) -> tuple[str, str]:
    """Return the split to use out of those `present`, and a note that describes the choice."""
    if asked != "auto":
        if asked not in present:
            offer = f"It has {', '.join(sorted(present)[:10])}." if present else "It is a single set."
            raise InputError(
                f"{where} has no split '{asked}'. {offer}{suggest(asked, present)} "
                "Change dataset.split, or leave it at auto."
            )
        return asked, f"split {asked}"
    by_name = {name.lower(): name for name in present}
    train = next((by_name[name] for name in TRAINING if name in by_name), None)
    test = next((by_name[name] for name in TESTING if name in by_name), None)
    if train and test:
        return (train, f"split {train}") if training else (test, f"split {test}")
    if only := train or test or (next(iter(present)) if len(present) == 1 else None):
        return only, f"split {only}, {SINGLE_SET_NOTE}"
    raise InputError(
        f"Cannot tell which split of {where} to use: it has {', '.join(sorted(present)[:10])}. "
        "Name one with dataset.split."
    )
