"""The errors that are shown to users, and helpers for writing their messages."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy; the command exits with status 2."""


class Unsupported(InputError):
    """Settings that are each valid, but cannot run together or on this device. A sweep skips the job."""


class MissingExtra(InputError, ImportError):
    """The run needs one of Runner's optional extras, which is not installed."""


class WrongFigure(Exception):
    """What was measured would give a wrong figure, and its cause could not be removed. The job fails."""


class ScriptFailed(Exception):
    """The user's script failed, or had no steps. The message has the end of its output."""


def suggest(typed: str, choices: Iterable[str]) -> str:
    """Return a "Did you mean ...?" sentence to append to a message, or "" if no choice is close."""
    near = difflib.get_close_matches(typed.lower(), list(choices), n=3)
    return f" Did you mean {' or '.join(near)}?" if near else ""


def shortened(text: str, limit: int = 400) -> str:
    """Return a library's message on one line, without its full stop.

    A message longer than `limit` is cut at the end of a sentence or a word.
    """
    text = " ".join(text.split()).rstrip(".")
    if len(text) <= limit:
        return text
    sentences, words = (text[: limit + len(end)].rpartition(end)[0] for end in (". ", " "))
    return sentences if len(sentences) > limit / 2 else f"{words or text[:limit]} [...]"


def first_line(error: BaseException, limit: int = 400) -> str:
    return shortened(str(error).strip().partition("\n")[0], limit)
