"""Mask secrets whose values are known, wherever they appear: in an error, for one, or in a log."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from runner.masking import text, trees
from runner.masking.names import SHORTEST

LONGEST_START = 64
"""A message may cut a long secret short, so this much of its start is enough."""


class Secrets:
    """The secrets in some configs and environments."""

    def __init__(self, *sources: Any) -> None:
        values = {value for source in sources for _, value in trees.secrets_of(source) if not _is_path(value)}
        forms = {form for value in values for form in _forms(value) if len(form) >= SHORTEST}
        patterns = [re.escape(form) for form in sorted(forms, key=len, reverse=True)]
        patterns += [rf"{re.escape(form[:LONGEST_START])}\S*" for form in forms if len(form) > LONGEST_START]
        self._pattern = re.compile("|".join(patterns)) if patterns else None

    def removed(self, message: str) -> str:
        """Mask these secrets alone."""
        return self._pattern.sub(text.MASK, message) if self._pattern else message

    def masked(self, message: str) -> str:
        """Mask these secrets, and any others that the text gives away."""
        return text.masked(self.removed(message))

    def masked_bytes(self, data: bytes) -> bytes:
        return self.masked(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def mask_file(self, path: Path) -> None:
        """Mask a text file in place, so that a process that is appending to it can go on."""
        with path.open("rb") as file:
            if all(self.masked_bytes(line) == line for line in file):
                return
        with path.open("r+b") as file, tempfile.TemporaryFile() as spare:
            spare.writelines(map(self.masked_bytes, file))
            for each in (file, spare):
                each.seek(0)
            shutil.copyfileobj(spare, file)
            file.truncate()


def _is_path(value: str) -> bool:
    """As in GOOGLE_APPLICATION_CREDENTIALS, which names the file that has the secret."""
    try:
        return value.startswith("/") and Path(value).exists()
    except (OSError, ValueError):
        return False


def _forms(value: str) -> Iterator[str]:
    """Yield the ways in which a program may print the value."""
    yield from (value, " ".join(value.split()), repr(value)[1:-1], json.dumps(value)[1:-1])
    yield from (unquote(value), quote(value, safe="", errors="replace"))
    yield from (line.strip() for line in value.splitlines())
