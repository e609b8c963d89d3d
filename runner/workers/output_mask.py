"""Mask the secrets in all that comes from a worker. Only there does code run that may print them.

The temporary paths of a checkout become those of the work tree too.
"""

import contextlib
from collections.abc import Mapping
from dataclasses import replace

from runner.masking import masked_tree
from runner.masking.trees import with_text_changed
from runner.refs.imports import Checkout
from runner.result import Section
from runner.workers.messages import LOG, Ending, Measure, TimeBlocks, WorkerTask, secrets_of


class OutputMask:
    """Knows the secrets in one worker's task and environment."""

    def __init__(
        self, task: WorkerTask, environ: Mapping[str, str], checkout: Checkout | None = None
    ) -> None:
        self._checkout = checkout
        self._secrets = secrets_of(task, environ)
        self._log = task.folder / LOG if isinstance(task, Measure | TimeBlocks) else None

    def _masked(self, text: str) -> str:
        return self._secrets.masked(self._in_work_tree(text))

    def _in_work_tree(self, text: str) -> str:
        return text.replace(self._checkout.root, "") if self._checkout else text

    def section(self, sent: Section) -> Section:
        masked = self._masked
        for name in ("environment", "model", "tables") if self._checkout else ():
            sent = replace(sent, **{name: with_text_changed(getattr(sent, name), self._in_work_tree)})
        return replace(
            sent,
            scopes=with_text_changed(sent.scopes, masked),
            warnings=[replace(w, message=masked(w.message), remedy=masked(w.remedy)) for w in sent.warnings],
            notes=list(map(masked, sent.notes)),
            timing_notes=with_text_changed(sent.timing_notes, masked),
            model=masked_tree(sent.model),
        )

    def ending(self, sent: Ending) -> Ending:
        error = sent.error and self._masked(sent.error)
        return replace(sent, error=error, cause=self._masked(sent.cause))

    def mask_log(self) -> None:
        """The worker masks what Python prints, but not what its libraries and children write themselves."""
        with contextlib.suppress(OSError):
            if self._log and self._log.is_file():
                self._secrets.mask_file(self._log)
