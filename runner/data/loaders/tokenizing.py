"""Turn a file's texts into token ids, with a tokenizer from transformers."""

import functools
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from runner.data.sources import text_tables
from runner.data.sources.text_tables import Columns, TextRow
from runner.errors import InputError, first_line
from runner.inputs.sequences import SEGMENTS
from runner.spec.dataset import TextSpec

CHUNK = 1000
NO_LIMIT = 10**9
"""A tokenizer that knows of no limit gives one above this."""


@dataclass(frozen=True)
class Tokenized:
    """The ids of each row of a file."""

    ids: list[np.ndarray]
    segments: list[np.ndarray] | None
    cut: np.ndarray
    """How many tokens each row lost to truncation."""


@functools.cache
def rows(spec: TextSpec, path: Path) -> list[TextRow]:
    texts = (spec.text,) if isinstance(spec.text, str) else spec.text
    return text_tables.read(path, Columns(texts, spec.label))


@functools.cache
def tokenizer(name: str) -> Any:
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")  # Its threads would not survive a fork.
    import transformers

    remedy = "Set dataset.tokenizer to a Hub id or a folder that has one."
    try:
        found = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except Exception as error:  # The Hub's client, JSON and each tokenizer all have their own.
        raise InputError(
            f"Could not load the tokenizer of {name}: {first_line(error, 200)}. {remedy}"
        ) from error
    # From a config alone, transformers makes a tokenizer that knows only its special tokens.
    if len(found) <= len(set(found.all_special_ids)) + 1:
        raise InputError(f"{name} has no tokenizer. {remedy}")
    return found


def limit(spec: TextSpec, name: str, of_model: int | None) -> int | None:
    """Return the length at which texts are truncated."""
    if spec.max_length == "auto":
        own = tokenizer(name).model_max_length
        return min(filter(None, [of_model, own if own < NO_LIMIT else None]), default=None)
    if of_model and spec.max_length > of_model:
        raise InputError(f"dataset.max_length={spec.max_length}: the model has room for {of_model:,} tokens.")
    return spec.max_length


@functools.cache
def tokenized(spec: TextSpec, path: Path, name: str, max_length: int | None) -> Tokenized:
    every, ids, segments, cut = rows(spec, path), [], [], []
    for start in range(0, len(every), CHUNK):
        chunk = every[start : start + CHUNK]
        whole = found = encoded(name, chunk, None)
        if max_length and max(map(len, whole["input_ids"])) > max_length:
            found = encoded(name, chunk, max_length)
        for row, own, before in zip(chunk, found["input_ids"], whole["input_ids"], strict=True):
            if not 0 < len(own) <= (max_length or NO_LIMIT):
                cause = "has no tokens" if not own else f"cannot be cut to {max_length} tokens"
                raise InputError(f"{path}, row {row.number}: with the tokenizer of {name}, its text {cause}.")
            ids.append(np.array(own, np.int32))
            cut.append(len(before) - len(own))
        segments += [np.array(each, np.int8) for each in found.get(SEGMENTS, ())]
    return Tokenized(ids, segments or None, np.array(cut))


def encoded(name: str, chunk: list[TextRow], max_length: int | None) -> Any:
    columns = map(list, zip(*(row.texts for row in chunk), strict=True))
    try:
        return tokenizer(name)(*columns, truncation=bool(max_length), max_length=max_length, verbose=False)
    except (TypeError, UnicodeError) as error:  # JSON can hold half of a surrogate pair.
        raise InputError(
            f"The tokenizer refuses one of rows {chunk[0].number} to {chunk[-1].number}: {first_line(error)}."
        ) from error
