"""The one error that users are meant to see."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy; the command exits with status 2."""


class Unsupported(InputError):
    """Settings that are each valid, but cannot run together or on this device. A sweep skips the job."""


def suggest(typed: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message, offering the choices nearest to what was typed."""
    near = difflib.get_close_matches(typed.lower(), list(choices), n=3)
    return f" Did you mean {' or '.join(near)}?" if near else ""
