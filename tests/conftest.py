import os

import pytest
from hypothesis import settings

# Tests run two at a time, and an idle OpenMP thread would spin on the other's core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder := tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("RUNNER_LOCK_DIR", str(folder / "locks"))
    return folder


@pytest.fixture(autouse=True)
def _no_outside_tracking(monkeypatch):
    monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)


@pytest.fixture
def fixed_ceilings(monkeypatch):
    """Spares a test the seconds that measuring them takes."""
    from runner.profiling import roofline

    def ceilings(device, precision, settings):
        return roofline.Ceilings(precision, 100.0, 10.0, "a test", "2026-01-01")

    monkeypatch.setattr(roofline, "ceilings", ceilings)
