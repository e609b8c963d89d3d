import pytest

from runner.runtime import devices, settings
from runner.runtime.hardware import host
from tests.support import codes, run_spec

CPU = devices.CpuDevice()


@pytest.fixture(autouse=True)
def _restore():
    yield
    settings.apply(run_spec("threads=1"), CPU)


@pytest.mark.parametrize("flag", ["precision=tf32", "cudnn.enabled=false", "cuda_graphs=true"])
def test_a_gpu_flag_on_a_cpu_is_reported_as_idle(flag):
    found = settings.apply(run_spec(flag, "threads=1"), CPU)
    assert codes(found) == ["no_effect"]
    assert flag in found.warnings[0].message
    assert (found.environment["precision"], found.environment["cuda_graphs"]) == ("fp32", False)


@pytest.mark.parametrize("key", ["precision", "weights_dtype"])
@pytest.mark.parametrize("native", [False, True])
def test_a_type_that_the_cpu_emulates_gets_a_warning_that_names_its_key(monkeypatch, key, native):
    monkeypatch.setattr(host, "cpu_has", lambda precision: native)
    found = settings.apply(run_spec(f"{key}=bf16", "threads=1"), CPU)
    expected = [] if native else [("emulated_precision", f"Use {key}=fp32 on this CPU.")]
    assert [(each.code, each.remedy) for each in found.warnings] == expected


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "400000 100000"}, 4),
        ({"cpu.max": "50000 100000"}, 1),
        ({"cpu.max": "max 100000"}, 16),
        ({"cpu/cpu.cfs_quota_us": "200000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 2),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 16),
    ],
)
def test_threads_follow_the_quota_and_the_affinity(tmp_path, monkeypatch, files, cores):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(host.os, "sched_getaffinity", lambda pid: range(16))
    monkeypatch.setattr(host.psutil, "cpu_count", lambda logical: 64)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert host.usable_cores(tmp_path) == cores
