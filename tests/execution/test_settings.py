import pytest
import torch

from runner import worker
from runner.errors import InputError
from runner.execution import device as devices
from runner.execution import settings
from runner.hardware import host
from tests.support import codes, run_spec

CPU = devices.Device(torch.device("cpu"))
CUDA = devices.Device(torch.device("cuda", 0))


@pytest.fixture(autouse=True)
def _restore():
    yield
    settings.apply(run_spec("threads=1"), CPU)


@pytest.fixture
def fake_cuda(monkeypatch):
    def install(capability=(9, 0), count=2):
        chosen = []
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: count)
        monkeypatch.setattr(torch.cuda, "set_device", chosen.append)
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device=None: capability)
        monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: capability >= (8, 0))
        monkeypatch.setattr(torch.backends.cudnn, "version", lambda: 90100)
        return chosen

    return install


@pytest.mark.parametrize(("precision", "mode"), [("fp32", "ieee"), ("tf32", "tf32"), ("bf16", "ieee")])
def test_tf32_is_set_for_both_products_and_convolutions(fake_cuda, precision, mode):
    fake_cuda()
    found = settings.apply(run_spec(f"precision={precision}"), CUDA)
    assert found.environment["fp32_precision"] == {"matmul": mode, "conv": mode}
    assert found.warnings == []


def test_cudnn_flags_are_read_back(fake_cuda):
    fake_cuda()
    found = settings.apply(
        run_spec("cudnn.enabled=false", "cudnn.benchmark=false", "cudnn.deterministic=true"), CUDA
    )
    assert found.environment["cudnn"] == {
        "enabled": False,
        "benchmark": False,
        "deterministic": True,
        "version": 90100,
    }


def test_an_old_gpu_refuses_bf16_and_says_that_tf32_is_fp32(fake_cuda):
    fake_cuda(capability=(7, 0))
    with pytest.raises(InputError, match="no bfloat16"):
        settings.apply(run_spec("precision=bf16"), CUDA)
    found = settings.apply(run_spec("precision=tf32"), CUDA)
    assert (found.environment["precision"], codes(found)) == ("fp32", ["no_effect"])


@pytest.mark.parametrize("flag", ["precision=tf32", "cudnn.enabled=false", "cuda_graphs=true"])
def test_a_gpu_flag_on_a_cpu_is_reported_as_idle(flag):
    found = settings.apply(run_spec(flag, "threads=1"), CPU)
    assert codes(found) == ["no_effect"]
    assert flag in found.warnings[0].message
    assert (found.environment["precision"], found.environment["cuda_graphs"]) == ("fp32", False)


def test_gpu_0_is_a_gpu_and_never_the_cpu(fake_cuda, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert not devices.select(run_spec()).is_cuda
    with pytest.raises(InputError, match="gpu=cpu"):
        devices.select(run_spec("gpu=0"))
    chosen = fake_cuda()
    picked = [str(devices.select(run_spec(f"gpu={gpu}")).torch) for gpu in ("0", "auto", "[1]", "cpu")]
    assert (picked, chosen) == (["cuda:0", "cuda:0", "cuda:1", "cpu"], [0, 0, 1])
    with pytest.raises(InputError, match="0 to 1"):
        devices.select(run_spec("gpu=2"))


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


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB"), "oom"),
        (RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling cublasCreate"), "oom"),
        (MemoryError(), "oom"),
        (RuntimeError("CUDA error: an illegal memory access was encountered"), "failed"),
    ],
)
def test_running_out_of_memory_is_told_from_other_failures(error, status):
    assert worker.failure(error).status == status
