"""Paths and small builders that many tests use."""

import contextlib
import functools
import json
import os
import pickle
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import pytest
from hydra import compose, initialize_config_dir
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra.core.override_parser.overrides_parser import OverridesParser
from omegaconf import OmegaConf

from runner.config.parsing import parse_run
from runner.kinds.common import catalogue
from runner.result import SCHEMA, Result, Section, environment, flattened
from runner.runtime import engine_cache
from runner.spec.shapes import with_shape_set
from runner.workers.messages import Measure
from tests import warm_python

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
GROUPS = ("model", "dataset", "benchmark", "experiment")
HANG_S = 400
"""Every wait gives up after this long. It is there to end a hang, and says nothing of speed."""

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference data in ../shared is absent")


def config(*overrides):
    """The composed config as plain data. Composing is slow, so each choice of files is composed once."""
    choices = tuple(each for each in overrides if each.partition("=")[0] in GROUPS)
    composed = pickle.loads(_composed(choices))
    values = OverridesParser.create().parse_overrides([each for each in overrides if each not in choices])
    ConfigLoaderImpl._apply_overrides_to_config(values, composed)
    return OmegaConf.to_container(composed, resolve=True)


@functools.cache
def _composed(choices):
    with initialize_config_dir(str(ROOT / "conf"), version_base="1.3"):
        return pickle.dumps(compose("config", list(choices)))


TINY = ("model=custom", "model.target=tests.toys.tiny", "model.input_size=[3,16,16]")
TINY += ("warmup.seconds=0", f"warmup.limit_s={HANG_S}")  # Counts alone end its warm-up.


def run_spec(*overrides):
    return parse_run(with_shape_set(config(*overrides), [ROOT / "conf"]))


def measured(folder, *overrides):
    """Everything that a benchmark finds, measured in this process and on the CPU unless told otherwise."""
    from runner.workers.child import main

    spec = run_spec("gpu=cpu", "threads=1", f"roofline.cache='{folder}/roofline'", *overrides)
    found = Section()
    try:
        main.measure(
            Measure(spec, folder), lambda event: found.add(event) if isinstance(event, Section) else None
        )
    finally:
        engine_cache.release()  # As the end of a worker does.
    assert [name for name in found.metrics if not catalogue.find(name)] == [], "undeclared metrics"
    assert [name for name in flattened(found.environment) if not environment.find(name)] == [], "undeclared"
    return found


def codes(found):
    return [warning.code for warning in found.warnings]


def child_environ(**more):
    environ = {name: value for name, value in os.environ.items() if not name.startswith("MLFLOW_")}
    search_path = os.pathsep.join(filter(None, [str(ROOT), environ.get("PYTHONPATH")]))
    return environ | {"PYTHONPATH": search_path} | more


@contextlib.contextmanager
def started(folder, *arguments, module="runner", **environ):
    """Yield the process of `python -m runner`, and a function that reads its output and its errors."""
    arguments, environ = list(map(str, arguments)), child_environ(**environ)
    with contextlib.ExitStack() as stack:
        nothing, out, errors = (stack.enter_context(tempfile.TemporaryFile("w+")) for _ in range(3))
        if warm_python.can_start(environ):
            descriptors = [file.fileno() for file in (nothing, out, errors)]
            process = warm_python.WarmProcess("parent", module, arguments, folder, environ, descriptors)
        else:
            streams = {"stdin": nothing, "stdout": out, "stderr": errors, "start_new_session": True}
            process = subprocess.Popen(
                [sys.executable, "-m", module, *arguments], cwd=folder, env=environ, **streams
            )
        stack.callback(process.kill)
        yield process, lambda: [Path(f"/proc/self/fd/{file.fileno()}").read_text() for file in (out, errors)]


def command(folder, *arguments, module="runner", **environ):
    """`python -m runner` as a user runs it."""
    with started(folder, *arguments, module=module, **environ) as (process, printed):
        return subprocess.CompletedProcess(arguments, process.wait(HANG_S), *printed())


def command_with_a_hang(folder, *arguments):
    """The job that hangs times out, and leaves its processes' ids in `folder`/pids."""
    return command(folder, folder / "pids", *arguments, module="tests.timeout_on_hang")


def results_in(folder):
    files = [path for path in (folder / "outputs").rglob("result.json") if "artifacts" not in path.parts]
    return sorted((json.loads(path.read_text()) for path in files), key=lambda result: result["started"])


def make_result(**fields):
    """A finished run's result, without the run."""
    moment = "2026-01-01T00:00:00.000+00:00"
    empty = {"environment": {}, "model": {}, "metrics": {}, "scopes": {}, "tables": {}, "samples": {}}
    empty |= {"warnings": [], "notes": [], "artifacts": [], "processes": [], "error": None, "sweep": None}
    known = {"schema": SCHEMA, "id": uuid.uuid4().hex, "name": "a run", "status": "ok"}
    known |= {"started": moment, "finished": moment, "command": "python -m runner"}
    known["config"] = {"tracking": {"uri": None, "experiment": "runner"}}
    # Unless it is given, the kind is the config's, or else that of the first metric.
    phase = next(iter(fields.get("metrics", ())), "test").partition("/")[0]
    phase = {"train": "standard", "test": "standard"}.get(phase, phase)
    known["kind"] = (fields.get("config", {}).get("benchmark") or {}).get("kind", phase)
    return Result(**empty | known | fields)
