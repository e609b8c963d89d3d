import gc
import itertools
import os
import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from runner.spec.extras import disable_telemetry
from tests import warm_python, yaml_cache
from tests.simulated_gpu.settings import VARIABLE, SimulatedCard, is_simulated
from tests.support import ROOT, child_environ

pytest_plugins = ["pytester", "tests.expected_skips"]

# Tests run two at a time, and an idle OpenMP thread would spin on the other's core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
disable_telemetry()
yaml_cache.install()
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
_modules_begun = itertools.count()


def pytest_collection_modifyitems(items):
    # Whole commands go first, so that no worker is left alone with one at the end.
    items.sort(key=lambda item: "ready_store" not in item.fixturenames)
    # Compiling is the slowest, so it is what `make gpu` leaves out if its time runs out.
    items.sort(key=lambda item: any("Triton" in marker.args for marker in item.iter_markers("real_gpu")))
    for item in items:
        if is_simulated() and (marker := item.get_closest_marker("real_gpu")):
            item.add_marker(pytest.mark.skip(f"the simulated card has no {marker.args[0]}"))
        if not is_simulated() and item.get_closest_marker("simulated_gpu"):
            item.add_marker(pytest.mark.skip("it runs under `python -m tests.simulated_gpu`"))


@pytest.fixture(scope="session", autouse=True)
def _simulated_card(tmp_path_factory):
    """This process has a card to itself, and the processes that its tests start share another."""
    if not is_simulated():
        return None
    import torch

    os.environ[VARIABLE] = str(tmp_path_factory.mktemp("own card"))
    torch.zeros(1, device="cuda")
    os.environ[VARIABLE] = str(tmp_path_factory.mktemp("card"))
    return SimulatedCard(os.environ[VARIABLE])


@pytest.fixture(scope="session")
def _templates(_simulated_card):
    with tempfile.TemporaryDirectory() as folder:  # The path of a socket must be short.
        processes = warm_python.start_templates(Path(folder), child_environ())
        yield folder
        for process in processes:
            process.communicate()


@pytest.fixture(autouse=True)
def _warm_python(request, monkeypatch):
    """Slow tests share the imports of the commands and fork servers that they start."""
    if request.node.get_closest_marker("cold_start"):
        return
    if request.node.get_closest_marker("slow") or is_simulated():
        monkeypatch.setenv(warm_python.VARIABLE, request.getfixturevalue("_templates"))
        warm_python.use_for_fork_servers(monkeypatch.setattr)


@pytest.fixture(scope="session", autouse=True)
def _shared_font_cache(tmp_path_factory):
    """Each test has a cache folder of its own, in which matplotlib would list the fonts again."""
    os.environ.setdefault("MPLCONFIGDIR", str(tmp_path_factory.mktemp("matplotlib")))


@pytest.fixture(scope="session", autouse=True)
def _toys_hashed_alone():
    """The toy models are in the package `tests`, all of which a run would read to identify their code."""
    from runner.runtime import model_code

    def files(package, import_path, real=model_code.source_files):
        return [ROOT / "tests/toys.py"] if package == "tests" else real(package, import_path)

    with mock.patch.object(model_code, "source_files", files):
        yield


@pytest.fixture
def card(_simulated_card):
    """The simulated card's settings, which hold for this process and for those that it starts."""
    yield _simulated_card
    _simulated_card.reset()


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder := tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("RUNNER_LOCK_DIR", str(folder / "locks"))
    return folder


@pytest.fixture(scope="module", autouse=True)
def _quick_collections():
    """Each phase collects garbage, and walking all that pytest and torch have imported takes 0.3 s."""
    if next(_modules_begun) % 10 == 0:  # What earlier modules left frozen would otherwise never be freed.
        gc.unfreeze()
    gc.collect()
    gc.freeze()
    with mock.patch("runner.benchmarks.harness.phase.gc", SimpleNamespace(freeze=bool, unfreeze=bool)):
        yield


@pytest.fixture(autouse=True)
def _no_outside_tracking(monkeypatch):
    monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)


@pytest.fixture(autouse=True)
def _whatever_the_terminal_and_the_load(monkeypatch, request):
    monkeypatch.delenv("COLUMNS", raising=False)
    if not request.module.__name__.endswith("test_contention"):  # Tests run beside each other.
        monkeypatch.setattr("runner.runtime.hardware.contention.Contention.is_notable", False)


@pytest.fixture
def fixed_ceilings(monkeypatch):
    """Spares a test the seconds that measuring them takes."""
    from runner.runtime import roofline

    def ceilings(device, precision, settings, say):
        return roofline.Ceilings(precision, 100.0, 10.0, "a test", "2026-01-01")

    monkeypatch.setattr(roofline, "ceilings", ceilings)


@pytest.fixture(scope="session")
def _empty_store(tmp_path_factory):
    """One for all of pytest's processes."""
    from runner.reporting.mlflow import sqlite_store

    own = tmp_path_factory.getbasetemp()
    (folder := (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "store").mkdir(exist_ok=True)
    with sqlite_store.lock(database := folder / "mlflow.db"):
        if not database.exists():
            sqlite_store.prepare(database)
    return database


@pytest.fixture
def ready_store(tmp_path, _empty_store):
    """Spares a command in `tmp_path` the two seconds that creating its MLflow store takes."""
    (tmp_path / "outputs/mlflow-artifacts").mkdir(parents=True)
    shutil.copy(_empty_store, tmp_path / "outputs")


@pytest.fixture(scope="session")
def shared_engine_cache(tmp_path_factory):
    """The override for a cache that lasts from test to test, since an export takes seconds."""
    return f"engine_cache='{tmp_path_factory.mktemp('engines')}'"


@pytest.fixture(scope="session")
def language_model(tmp_path_factory):
    """A tiny trained Llama, and the overrides that generate with it."""
    from tests.engines import language_models

    model, folder = language_models.trained(), tmp_path_factory.mktemp("llama")
    return SimpleNamespace(model=model, folder=folder, overrides=language_models.saved(model, folder))
