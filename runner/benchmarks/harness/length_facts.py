"""What a result says about its samples' lengths: their range, and what truncation left out."""

import numpy as np

from runner import kinds
from runner.data.feed import Feed
from runner.data.lengths import Lengths
from runner.data.loaders.text import TextFeed
from runner.result import Section


def describe(phase: str, feed: Feed, known: Lengths) -> Section:
    section = _truncation(phase, feed) if isinstance(feed, TextFeed) else Section()
    if not kinds.named(phase).takes_many_batches:
        if known.vary:
            section.notes.append(f"{phase}: lengths vary, and this is the batch with the longest sample.")
    elif np.ptp(known.tokens) or known.vary:
        section.model["lengths"] = str(known)
        if phase == "train":  # A test that follows may have other texts.
            section.model["train_lengths"] = str(known)
    return section


def _truncation(phase: str, feed: TextFeed) -> Section:
    texts, tokens = int(np.count_nonzero(feed.cut)), int(feed.cut.sum())
    section = Section({f"{phase}/truncated_samples": texts, f"{phase}/truncated_tokens": tokens})
    if texts:
        section.notes.append(
            f"{phase}: {texts:,} of {feed.records:,} texts were truncated to {feed.max_length:,} tokens, "
            f"which left out {tokens:,} of {tokens + feed.lengths.tokens.sum():,}."
        )
    return section
