"""The progress line. The parent draws it while a worker is timing, so it must use very little CPU."""

import shutil
import sys
import time

from runner.formats import fitted, printable

LOG_PERIOD_S = 15.0


class ProgressLine:
    """Shows progress on standard error: redrawn in place on a terminal, and as occasional lines in a log."""

    def __init__(self, silent: bool = False) -> None:
        """Pass `silent` to show no progress, so that only `say` writes anything."""
        self._silent = silent
        self._live = sys.stderr.isatty() and not silent
        self._label = ""
        self._began = self._logged = time.monotonic()

    def show(self, label: str, done: int = 0, total: int | None = None) -> None:
        now = time.monotonic()
        if label != self._label:
            self._label, self._began = label, now
        text = printable(label)
        if total and done:
            text += f" {done:,}/{total:,} ({done / total:.0%}), {now - self._began:.0f} s"
        if self._live:
            width = shutil.get_terminal_size().columns - 1
            self._write(f"\r\x1b[K{text[-width:]}")
        elif now - self._logged > LOG_PERIOD_S and not self._silent:
            self._logged = now
            self._write(f"{fitted(text)}\n")

    def say(self, text: str) -> None:
        """Print a permanent line, which later progress does not overwrite."""
        self.clear()
        self._write(f"{fitted(printable(text))}\n")

    def clear(self) -> None:
        if self._live:
            self._write("\r\x1b[K")

    def _write(self, text: str) -> None:
        try:
            print(text, end="", file=sys.stderr, flush=True)
        except OSError:  # The terminal has closed; the run must still be recorded.
            self._live = False
