import pytest

from runner.runtime.hardware import cgroups, host


@pytest.fixture
def limits(tmp_path, monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(host.os, "sched_getaffinity", lambda pid: range(16))
    monkeypatch.setattr(host.psutil, "cpu_count", lambda logical: 64)
    monkeypatch.setattr(cgroups, "ROOT", tmp_path)
    monkeypatch.setattr(cgroups, "MEMBERSHIP", tmp_path / "membership")

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    return write


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "400000 100000"}, 4),
        ({"cpu.max": "50000 100000"}, 1),
        ({"cpu.max": "max 100000"}, 16),
        ({"cpu/cpu.cfs_quota_us": "200000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 2),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 16),
        ({"membership": "0::/slurm/job_7/step_0\n", "slurm/job_7/cpu.max": "300000 100000"}, 3),
    ],
)
def test_threads_follow_the_quota_and_the_affinity(limits, files, cores):
    limits(files)
    assert host.usable_cores() == cores


def test_a_containers_limit_counts_its_own_memory_and_not_the_page_cache(limits):
    limits({"memory.max": "1000\n", "memory.stat": "anon 300\nfile 700\nshmem 50\n"})
    assert host.available_memory_bytes() == 650
    limits({"memory.max": "max\n"})
    assert host.available_memory_bytes() > 10**6


@pytest.mark.parametrize(
    ("membership", "job", "limit", "used"),
    [
        ("0::/slurm/job_7/step_0/user/task_0", "slurm/job_7", "memory.max", "anon"),
        (
            "5:cpuset:/\n4:memory:/slurm/job_7/step_0",
            "memory/slurm/job_7",
            "memory.limit_in_bytes",
            "total_rss",
        ),
    ],
)
def test_slurms_limit_on_the_job_holds_for_a_task_below_it(limits, membership, job, limit, used):
    limits({"membership": membership, f"{job}/{limit}": "1000", f"{job}/memory.stat": f"{used} 300"})
    limits({f"{job}/step_0/{limit}": "5000", f"{job}/step_0/memory.stat": f"{used} 100"})
    assert host.available_memory_bytes() == 700
