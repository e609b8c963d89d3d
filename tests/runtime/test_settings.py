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
