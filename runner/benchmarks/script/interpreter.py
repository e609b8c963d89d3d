"""Run a command of the form `python SCRIPT` in this process, which has imported torch already.

Paired timing needs many fresh processes, and a new interpreter spends seconds on its imports.
"""

import atexit
import gc
import os
import pkgutil
import runpy
import shutil
import sys
import threading
import traceback
from pathlib import Path
from typing import NoReturn

import numpy as np
import torch

from runner.script_hooks import frames

STARTUP = Path(frames.HOOKS) / "startup"


def can_run(words: list[str]) -> bool:
    """Whether the command is this very interpreter with a script or a module, and would import the same."""
    found, arguments = shutil.which(words[0]), _arguments(words)
    if not (found and arguments and Path(found).samefile(sys.executable)):
        return False
    # A virtual environment's interpreter is the same file as its base's.
    if Path(found).absolute().parent != Path(sys.executable).parent:
        return False
    if not (len(arguments) > 1 if arguments[0] == "-m" else Path(arguments[0]).is_file()):
        return False
    return not any(map(_is_imported_from_elsewhere, pkgutil.iter_modules([str(_first_on_path(arguments))])))


def _is_imported_from_elsewhere(module: pkgutil.ModuleInfo) -> bool:
    return module.name in sys.modules and module.name not in ("runner", "__main__")


def _arguments(words: list[str]) -> list[str]:
    return words[2:] if words[1:2] == ["-u"] else words[1:]


def _first_on_path(arguments: list[str]) -> Path:
    return Path.cwd() if arguments[0] == "-m" else Path(arguments[0]).resolve().parent


def run(words: list[str], environ: dict[str, str]) -> NoReturn:
    arguments = _arguments(words)
    os.environ.clear()
    os.environ.update(environ)
    sys.path[:] = _search_path(arguments, environ)
    sys.stdout, sys.stderr = (open(n, "w", closefd=False, errors="backslashreplace") for n in (1, 2))  # noqa: SIM115
    if gc.get_freeze_count():  # A collection must cost what it does in a new interpreter.
        gc.unfreeze()
        gc.collect()  # The first one copies every inherited page, so it must not fall on a step.
    torch.seed()
    np.random.seed()
    atexit._clear()
    startup = runpy.run_path(str(STARTUP / "sitecustomize.py"))
    startup["take_modules"]("runner")
    startup["install_hooks"]()
    status = _run_main(arguments)
    for thread in threading.enumerate():
        if not thread.daemon and thread is not threading.current_thread():
            thread.join(timeout=1)
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def _search_path(arguments: list[str], environ: dict[str, str]) -> list[str]:
    """The worker's own path has the working directory, which a script's has not."""
    given = [str(Path(each).absolute()) for each in environ["PYTHONPATH"].split(os.pathsep)[1:]]
    installed = [each for each in sys.path if each not in ("", str(Path.cwd()))]
    return list(dict.fromkeys([str(_first_on_path(arguments)), *given, *installed]))


def _run_main(arguments: list[str]) -> int:
    try:
        if arguments[0] == "-m":
            sys.argv = arguments[1:]
            runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
        else:
            sys.argv = arguments
            runpy.run_path(str(Path(arguments[0]).absolute()), run_name="__main__")
    except SystemExit as end:
        if isinstance(end.code, int | None):
            return end.code or 0
        print(end.code, file=sys.stderr)
        return 1
    except BaseException:
        traceback.print_exc()
        return 1
    return 0
