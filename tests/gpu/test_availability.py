"""A GPU that is there but cannot be used, or not for everything."""

import importlib.util

import pytest
import torch

from runner import cli
from runner.errors import InputError
from runner.runtime.devices import availability
from runner.spec import validation
from runner.workers.warm_worker import WarmWorker
from tests.gpu.support import GPU
from tests.support import TINY, codes, measured, run_spec

QUICK = (*TINY, "threads=1", "benchmark=latency", "benchmark.iterations=2")
CUDA_12_8 = 12080


@pytest.mark.simulated_gpu
def test_with_an_old_driver_auto_warns_and_an_index_gives_the_cause(card, workers):
    card.set(driver_version=CUDA_12_8)
    auto, named = workers.result("gpu=auto", *QUICK), workers.result(GPU, *QUICK)
    assert (auto.status, auto.environment["device"]) == ("ok", "cpu")
    (warning,) = (each for each in auto.warnings if each.code == "gpu_unusable")
    assert named.status == "failed" and not named.metrics
    for text in (warning.message, named.error):
        assert f"too old (found version {CUDA_12_8})" in text and "Update the driver" in text
    assert "gpu_unusable" not in codes(workers.result("gpu=cpu", *QUICK))
    assert "too old" in workers.check(run_spec("gpu_pool=[0]", *QUICK)).error


@pytest.mark.simulated_gpu
def test_an_older_card_refuses_bf16_and_has_no_tf32(card, workers):
    card.set(capability=75)
    for setting in ("precision=bf16", "weights_dtype=bf16"):
        error = workers.result(GPU, *QUICK, setting).error
        assert "no bfloat16" in error and setting in error
    asked, plain = (workers.result(GPU, *QUICK, f"precision={name}") for name in ("tf32", "fp32"))
    assert asked.environment["precision"] == "fp32" and "no_effect" in codes(asked)
    assert not any("TF32" in note for note in plain.notes)


@pytest.mark.simulated_gpu
def test_only_fp32_weights_get_the_note_that_tf32_is_off(workers):
    plain, half = (workers.result(GPU, *QUICK, f"weights_dtype={name}") for name in ("fp32", "bf16"))
    assert "TF32" in " ".join(plain.notes) and "TF32" not in " ".join(half.notes)


@pytest.mark.simulated_gpu
def test_an_index_names_that_card_and_no_other(card, workers):
    card.set(cards=2)
    second = workers.result("gpu=1", *QUICK).environment
    assert second["device"] == "cuda:1" and second["gpu"]["uuid"].endswith("2")
    assert "0 to 1" in workers.result("gpu=2", *QUICK).error


@pytest.mark.simulated_gpu
def test_an_exclusive_card_that_is_taken_says_so_and_a_check_leaves_it_alone(card, workers):
    card.set(exclusive=True)
    holder = WarmWorker(workers.job(GPU, *QUICK), workers.launchers[1], lambda _: None)
    try:
        holder.start()
        assert "EXCLUSIVE_PROCESS" in workers.result(GPU, *QUICK).error
        assert workers.check(holder.job.spec).status == "ok"
    finally:
        holder.stop()


def test_a_rocm_build_is_refused_by_name_before_torch_is_imported(tmp_path, monkeypatch, capsys):
    (tmp_path / "version.py").write_text("hip = '7.2.1'\ncuda = None\n")
    package = importlib.util.spec_from_file_location("torch", tmp_path / "__init__.py")
    real = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda n, *a: package if n == "torch" else real(n, *a))
    monkeypatch.setattr(validation, "_rocm_version", validation._rocm_version.__wrapped__)
    monkeypatch.chdir(tmp_path)
    assert cli.main([GPU]) == 2
    assert "built for ROCm 7.2.1" in (said := capsys.readouterr().err) and "no NVIDIA driver" not in said


@pytest.mark.parametrize(("build", "words"), [({"hip": "7.2.1"}, "ROCm 7.2.1"), ({}, "without CUDA")])
def test_auto_says_when_the_build_of_torch_keeps_it_from_a_gpu(tmp_path, monkeypatch, build, words):
    for name, value in ({"cuda": None} | build).items():
        monkeypatch.setattr(torch.version, name, value)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: bool(build))  # ROCm calls its GPUs `cuda`.
    monkeypatch.setattr(availability, "has_cuda_driver", lambda: not build)
    found = measured(tmp_path, "gpu=auto", *QUICK)
    assert found.environment["device"] == "cpu" and words in found.warnings[0].message
    with pytest.raises(InputError, match=words):
        measured(tmp_path, GPU, *QUICK)


@pytest.mark.skipif(validation.has_cuda_driver(), reason="this machine has a driver")
def test_a_machine_without_a_driver_gets_no_warning(tmp_path):
    assert "gpu_unusable" not in codes(measured(tmp_path, "gpu=auto", *QUICK))
