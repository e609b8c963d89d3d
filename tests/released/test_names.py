"""Today's results have every metric, table column and MLflow tag that a release's had.

test_ab.py and test_tune.py, in tests/workflows, check those of `ab` and `tune`, on their own runs.
"""

import csv
import re
import shutil
import sys
from dataclasses import asdict
from functools import partial

import pytest

import runner
from runner.benchmarks.harness import multi_rank
from tests.fakes import Time
from tests.released import cases
from tests.servers import local_uri, runs_at
from tests.support import HANG_S, measured

pytestmark = pytest.mark.slow


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    """The working directory holds the user's model and datasets, and no results."""
    cases.restore(cases.RELEASES[0], tmp_path)
    (tmp_path / "outputs").rename(tmp_path / "earlier")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    sys.modules.pop("mine", None)


@pytest.mark.usefixtures("fixed_ceilings")
@pytest.mark.parametrize(
    "case", [pytest.param(name, marks=[pytest.mark.simulated_gpu] * (name == "gpu")) for name in cases.NAMED]
)
def test_a_benchmark_gives_every_name_that_it_gave(inputs, case, monkeypatch):
    # An interval needs three steps, so each step spends of the budget only what the model sleeps.
    monkeypatch.setattr(multi_rank, "measure", partial(multi_rank.measure, now=Time(tick=0.03)))
    assert cases.missing_from(asdict(measured(inputs, *cases.NAMED[case])), case) == []


def test_a_sweep_gives_every_name_column_parameter_and_tag_that_it_gave(
    inputs, tmp_path_factory, _empty_store
):
    def logged(run):
        kinds = {"param": run.data.params, "metric": run.data.metrics, "tag": run.data.tags}
        return {(kind, name) for kind, names in kinds.items() for name in cases.lasting(names)}

    def columns(folder):
        with (folder / "outputs/sweep/comparison.csv").open(newline="") as file:
            # Unpaired jobs have no speeds if other work took the CPU. test_stored.py checks those columns.
            return {name for name in next(csv.reader(file)) if not re.search("/(speed|fastest)", name)}

    (inputs / "outputs").mkdir()
    shutil.copy(_empty_store, inputs / "outputs")
    results = runner.sweep([*cases.SWEEP, f"budget_s={HANG_S}", "hydra.sweep.dir=outputs/sweep"])
    assert cases.missing_from(asdict(results[-1]), "sweep") == []
    today = {run.info.run_name: logged(run) for run in runs_at(local_uri(inputs))}
    for release in cases.RELEASES:
        cases.restore(release, folder := tmp_path_factory.mktemp("released"))
        cases.load_mlflow_store(folder)
        then = {run.info.run_name: logged(run) for run in runs_at(local_uri(folder))}
        assert [(name, lost) for name in today for lost in then[name] - today[name]] == []
        assert len(today) == 3 and columns(folder) <= columns(inputs)
