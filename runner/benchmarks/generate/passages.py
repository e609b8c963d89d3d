"""Choose the texts on which a run is compared with fp32."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from runner.data import order
from runner.data.loaders import tokenizing
from runner.formats import printable
from runner.spec.run import RunSpec

BUILT_IN = Path(__file__).with_name("passages.txt")
"""Passages of several kinds, with a blank line between them. A model wrote them for this project."""
PROMPT_TOKENS = SCORED_TOKENS = 32


class Passage(NamedTuple):
    """The start of a text: a prompt, and the tokens that follow it, which are scored."""

    prompt: list[int]
    tokens: list[int]


def choose(
    spec: RunSpec, wanted: int, limit: int | None, engine_limit: int | None
) -> tuple[list[Passage], str]:
    """Return passages with up to `wanted` scored tokens in all, and their source.

    `limit` is the most tokens that the model takes, and `engine_limit` the most that its conversion does.
    """
    texts: Sequence[Sequence[int]]
    if spec.dataset.kind == "text":
        path, length = (
            spec.dataset.file(training=False),
            tokenizing.limit(spec.dataset, spec.tokenizer, limit),
        )
        ids = tokenizing.tokenized(spec.dataset, path, spec.tokenizer, length).ids
        texts = [ids[at].tolist() for at in order.sample_order(len(ids), spec.seed)[:wanted]]
        source = printable(path.name)
    else:
        read = tokenizing.tokenizer(spec.tokenizer)(
            BUILT_IN.read_text("utf-8").strip().split("\n\n"), verbose=False
        )
        texts, source = [each[:limit] for each in read["input_ids"]], "the built-in text"
    most, chosen = max(SCORED_TOKENS, math.ceil(wanted / len(texts))), []
    for text in (each[:engine_limit] for each in texts):
        if wanted and (split := min(PROMPT_TOKENS, len(text) // 2)):
            chosen.append(Passage(list(text[:split]), list(text[split : split + min(most, wanted)])))
            wanted -= len(chosen[-1].tokens)
    return chosen, source
