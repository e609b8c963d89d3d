"""One line of progress. It is drawn by the parent while the worker is timing, so it does next to nothing."""

import shutil
import sys
import time

from runner.report.formats import plain

LOG_PERIOD_S = 15.0


class ProgressLine:
    def __init__(self, silent: bool = False) -> None:
        """`silent`: only what is said is written."""
        self._silent = silent
        self._live = sys.stderr.isatty() and not silent
        self._label = ""
        self._began = self._logged = time.monotonic()

    def show(self, label: str, done: int = 0, total: int | None = None) -> None:
        now = time.monotonic()
        if label != self._label:
            self._label, self._began = label, now
        text = plain(label)
        if total and done:
            text += f" {done:,}/{total:,} ({done / total:.0%}), {now - self._began:.0f} s"
        if self._live:
            width = shutil.get_terminal_size().columns - 1
            self._write(f"\r\x1b[K{text[-width:]}")
        elif now - self._logged > LOG_PERIOD_S and not self._silent:
            self._logged = now
            self._write(f"{text}\n")

    def say(self, text: str) -> None:
        """A line that stays."""
        self.clear()
        self._write(f"{plain(text)}\n")

    def clear(self) -> None:
        if self._live:
            self._write("\r\x1b[K")

    def _write(self, text: str) -> None:
        try:
            print(text, end="", file=sys.stderr, flush=True)
        except OSError:  # The terminal has closed; the run must still be recorded.
            self._live = False
