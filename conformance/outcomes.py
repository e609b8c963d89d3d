"""Run the checks of one architecture, and say how each ended."""

import tempfile
import traceback
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Literal, NamedTuple
from unittest import mock

from huggingface_hub import constants

from conformance import architectures, checks
from conformance.checks import Disagrees, NoOracle, Subject
from runner.errors import WrongFigure, first_line
from runner.workers.child.failures import ending_of

Verdict = Literal["right", "refused", "no oracle", "not built", "too slow", "wrong", "traceback"]
FAULTS = ("wrong", "traceback")


class Outcome(NamedTuple):
    """How one check of one model ended."""

    architecture: str
    task: str
    check: str
    verdict: Verdict
    cause: str = ""


def of_architecture(name: str, wanted: Collection[str]) -> Iterator[Outcome]:
    """`inference` always runs, because it shows which of the small configs is a working model."""
    others, has_run = [check for check in checks.CHECKS if check in wanted and check != "inference"], False
    for task in architectures.tasks(name):
        if has_run and "inference" not in wanted and "training" not in wanted:
            return
        # Some default configs name a backbone on the Hub.
        with tempfile.TemporaryDirectory() as folder, mock.patch.object(constants, "HF_HUB_OFFLINE", True):
            subject, first = _working_model(name, task, Path(folder))
            yield first
            if subject is None:
                continue
            for check in others:
                is_due = not has_run or check in checks.FOR_EVERY_TASK
                if is_due and checks.applies(check, subject.model):
                    yield _outcome(name, check, subject)
            has_run = True


def _working_model(name: str, task: str, folder: Path) -> tuple[Subject | None, Outcome]:
    tried: list[Outcome] = []
    try:
        for model in architectures.candidates(name, task, folder):
            tried.append(_outcome(name, "inference", subject := Subject(model, folder)))
            if tried[-1].verdict in ("right", "no oracle", "wrong"):
                return subject, tried[-1]
            if tried[-1].cause.startswith("Runner "):  # Another size of model would be refused too.
                break
    except Exception as error:
        tried.append(Outcome(name, task, "inference", "not built", first_line(error, 200) or repr(error)))
    return None, next((each for each in tried if each.verdict in FAULTS), tried[0])


def _outcome(name: str, check: str, subject: Subject) -> Outcome:
    found = Outcome(name, subject.model.task, check, "right")
    try:
        checks.CHECKS[check](subject)
    except Disagrees as error:
        return found._replace(verdict="wrong", cause=str(error))
    except NoOracle as error:
        return found._replace(verdict="no oracle", cause=str(error))
    except Exception as error:
        if (ending := ending_of(error)).refused or isinstance(error, WrongFigure):
            return found._replace(verdict="refused", cause=str(ending.error))
        return found._replace(verdict="traceback", cause="".join(traceback.format_exception(error, limit=-4)))
    return found
