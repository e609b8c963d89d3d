"""A result's labels say what ran: its settings, its weights and the keys that took effect."""

import pytest
import torch
from torch import nn

from runner.config import compose, unused_keys
from runner.reporting import heading
from runner.runtime import switches
from tests.support import TINY, codes, make_result, measured
from tests.toys import tiny

pytestmark = pytest.mark.slow

QUICK = (*TINY, "benchmark=latency", "benchmark.iterations=3", "warmup.iterations=1")
SEEN = []


@pytest.fixture(autouse=True)
def _switches_restored():
    before = switches.read()
    yield
    switches.restore(before)


def meddle():
    torch.set_num_threads(2)
    torch.set_float32_matmul_precision("medium")
    torch.backends.cudnn.deterministic = True


def meddling(when):
    module = tiny()
    module.register_forward_hook(lambda *_: SEEN.append(switches.read()))
    if when == "built":
        meddle()
    else:
        module.register_forward_pre_hook(lambda *_: meddle())
    return module


def changed(dtype="float32", value=None, frozen=False):
    module = tiny().to(getattr(torch, dtype))
    if value:
        nn.init.constant_(module[0].weight, value)
    module[0].requires_grad_(not frozen)
    return module


def run(folder, target, *overrides, **arguments):
    given = (f"+model.args.{name}={value}" for name, value in arguments.items())
    return measured(folder, *QUICK, f"model.target={__name__}.{target}", *given, *overrides)


def test_settings_that_the_model_changes_as_it_is_built_are_set_back(tmp_path):
    found = run(tmp_path, "meddling", when="built")
    timed = SEEN[-1]
    assert (timed["threads"], timed["CPU matmul precision"], timed["cudnn.deterministic"]) == (
        1,
        "ieee",
        False,
    )
    assert found.environment["threads"] == 1 and any("set threads=2" in note for note in found.notes)


def test_settings_that_the_model_changes_as_it_runs_are_reported(tmp_path):
    found = run(tmp_path, "meddling", when="running")
    assert found.environment["threads"] == 2 and "settings_changed" in codes(found)


@pytest.mark.parametrize(("dtype", "label"), [("bfloat16", "bf16"), ("float64", "fp64")])
def test_the_precision_is_that_of_the_weights(tmp_path, dtype, label):
    found = run(tmp_path, "changed", dtype=dtype)
    assert found.environment["precision"] == label and "weight_type" in codes(found)


def test_denormal_weights_get_a_warning_unless_they_are_flushed(tmp_path):
    assert "denormals" in codes(run(tmp_path, "changed", value=1e-40))
    assert "denormals" not in codes(run(tmp_path, "changed", value=0.01))
    assert "denormals" not in codes(run(tmp_path, "changed", "flush_denormals=true", value=1e-40))


def dead_channels():
    module = tiny(norm=True)
    module[1].running_mean.fill_(1e-40)
    return module


def test_denormal_running_statistics_get_no_warning(tmp_path):
    assert "denormals" not in codes(run(tmp_path, "dead_channels"))


def test_a_frozen_model_is_headed_with_both_counts(tmp_path):
    found = run(tmp_path, "changed", frozen=True)
    text = heading.heading(make_result(model=found.model, environment=found.environment))
    assert "132 parameters" in text and "20 trainable" in text


def unused(*overrides, **model):
    (job,) = compose.plan(overrides).jobs
    return " ".join(warning.message for warning in unused_keys.warnings(job, model))


@pytest.mark.parametrize(
    "overrides",
    [
        "benchmark=loader precision=bf16",
        "benchmark=loader compile=true",
        "benchmark=operators model=vgg16_ssd",
        "benchmark=operators batch_size=4 benchmark.tier=nightly",
        "benchmark=test model.optimizer.lr=0.5",
        "benchmark=latency fused_optimizer=true",
        "benchmark=train model.protocol.test_images=9",
        "batch_size=4 model.protocol.cpu_batch_size=2",
        "benchmark=test roofline.refresh=true",
        "benchmark=layers benchmark.backward=false benchmark.force_backward=true",
        "model=custom model.target=a.b model.crop_share=0.5",
        "model.class_names=[a,b]",
        "model.name=resnet50",
    ],
)
def test_a_key_that_is_not_read_is_named(tmp_path, monkeypatch, overrides):
    monkeypatch.chdir(tmp_path)
    *others, last = overrides.split()
    assert last.partition("=")[0] in unused(*others, last) and not unused(*others)


def test_the_keys_that_a_factory_s_network_ignores_are_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = {"input_size": [3, 64, 64], "own_preprocessing": True}
    found = unused(*TINY, "model.mean=[0]", **model)
    assert "model.input_size" in found and "model.mean" in found
    assert not unused("model=custom", "model.target=a.b", **model)
