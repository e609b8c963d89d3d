"""What Runner relies on in Hydra and OmegaConf beyond their documented interfaces."""

import sys
from pathlib import Path

import pytest
from hydra._internal.sources_registry import SourcesRegistry
from hydra.core import utils as core_utils
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.plugins import Plugins
from hydra.plugins.sweeper import Sweeper

from runner.config import compose, overrides
from runner.errors import InputError

REPLACED = [
    (SourcesRegistry, "resolve"),
    (core_utils, "_save_config"),
    (Plugins, "instantiate_launcher"),
    (Sweeper, "validate_batch_is_legal"),
]


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_byte_order_mark_does_not_hide_the_package_line():
    Path("experiment").mkdir()
    Path("experiment/e.yaml").write_text("# @package _global_\nseed: 7\n", "utf-8-sig")
    assert compose.plan(["--config-dir", ".", "experiment=e"]).jobs[0].spec.seed == 7


def test_a_jobs_config_files_are_kept_in_memory():
    (job,) = compose.plan(["seed=7", "hydra.output_subdir=saved"]).jobs
    assert sorted(job.files) == ["saved/config.yaml", "saved/hydra.yaml", "saved/overrides.yaml"]
    assert job.files["saved/config.yaml"]["seed"] == 7 and not list(Path().rglob("*.yaml"))


def test_a_sweep_for_a_cluster_is_composed_here_and_not_submitted():
    pytest.importorskip("submitit")
    plan = compose.plan(["-m", "hydra/launcher=submitit_local", "seed=1,2"])
    assert [job.spec.seed for job in plan.jobs] == [1, 2] and plan.cluster.is_local
    assert [path.name for path in Path().rglob("*") if path.is_file()] == [compose.SWEEP_CONFIG]


def test_each_job_of_a_sweep_is_composed_once(monkeypatch):
    from hydra._internal.config_loader_impl import ConfigLoaderImpl

    load, loads = ConfigLoaderImpl.load_sweep_config, []
    monkeypatch.setattr(
        ConfigLoaderImpl, "load_sweep_config", lambda *a, **named: loads.append(1) or load(*a, **named)
    )
    assert len(compose.plan(["-m", "benchmark=train,test"]).jobs) == len(loads) == 2


def test_hydra_is_left_as_it_was_after_an_error():
    def state():
        return [vars(owner)[name] for owner, name in REPLACED], sys.argv, GlobalHydra.instance().hydra

    before = state()
    with pytest.raises(InputError):
        compose.plan(["model=typo"])
    assert state() == before


@pytest.mark.parametrize(("owner", "name"), REPLACED)
def test_a_hydra_without_a_replaced_function_is_refused(monkeypatch, owner, name):
    monkeypatch.delattr(owner, name)
    with pytest.raises(InputError, match=f"cannot use Hydra .*{name}"):
        compose.plan([])


@pytest.mark.parametrize("text", ["été (1)", "a,b", "it's", "a\\", "[1]"])
def test_quoted_text_is_parsed_as_itself(text):
    (parsed,) = OverridesParser.create().parse_overrides([f"key={overrides.quoted(text)}"])
    assert parsed.value() == text


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("cudnn.enable=false", "There is no key cudnn.enable in this config. Did you mean cudnn.enabled"),
        ("seed=1,2", "seed=1,2 has several values"),
        ("model=caffenut", "There is no model caffenut. Did you mean caffenet"),
        ("seed=[", r"Cannot read seed=\["),
    ],
)
def test_hydras_errors_are_recognised(argument, message):
    with pytest.raises(InputError, match=message):
        compose.plan([argument])
