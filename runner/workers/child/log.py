"""Send what a worker prints to its log, so that a full disk loses the log and not the measurement."""

import io
import os
import sys
from pathlib import Path
from typing import Any

from runner.benchmarks.harness.artifacts import not_saved
from runner.masking import Secrets
from runner.result import Section
from runner.workers.messages import LOG


class WorkerLog:
    """Takes over this process's standard output and standard error."""

    def __init__(self, folder: Path, secrets: Secrets) -> None:
        self._secrets = secrets
        self._errors: list[OSError] = []
        try:
            descriptor = os.open(folder / LOG, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666)
        except OSError as error:
            self._errors.append(error)
            descriptor = os.open(os.devnull, os.O_WRONLY)
        for number, stream in ((1, sys.stdout), (2, sys.stderr)):
            os.dup2(descriptor, number)
            # The streams stay the same objects, because libraries' log handlers already refer to them.
            raw: Any = getattr(stream.buffer, "raw", stream.buffer)
            raw.write = self._writer(number)
        os.close(descriptor)

    def warnings(self) -> Section:
        """Return a section with a warning if any output has been lost."""
        return Section(warnings=[not_saved(LOG, error) for error in self._errors])

    def _writer(self, number: int) -> Any:
        file = io.FileIO(number, "w", closefd=False)

        def write(data: bytes) -> int:
            text = self._secrets.removed(bytes(data).decode(errors="surrogateescape"))
            left = text.encode(errors="surrogateescape")
            try:
                while left:
                    left = left[file.write(left) :]
            except OSError as error:
                self._errors[:] = [error]
            return len(data)

        return write
