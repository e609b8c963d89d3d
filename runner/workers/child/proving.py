"""The line to the parent of a worker with `ref`, which lets no figure through without proof."""

import os
import sys
from multiprocessing.connection import Connection
from typing import Any

from runner.refs import evidence
from runner.refs.imports import Checkout
from runner.result import Section
from runner.runtime import checked_out
from runner.spec.run import RunSpec
from runner.workers.messages import Reply


class ProvingConnection(Connection):
    """Before a figure, it checks any modules that have been imported since the last one."""

    def __init__(self, events: Connection, spec: RunSpec, checkout: Checkout) -> None:
        super().__init__(os.dup(events.fileno()))
        self._spec, self._checkout, self._modules_checked = spec, checkout, 0

    def send(self, message: Any) -> None:
        has_figures = isinstance(message, Reply) or (isinstance(message, Section) and message.metrics)
        if has_figures and self._modules_checked != len(sys.modules):
            found = evidence.gather(self._checkout)
            super().send(Section(environment=checked_out.proof(self._spec, self._checkout, found)))
            self._modules_checked = len(sys.modules)
        super().send(message)
