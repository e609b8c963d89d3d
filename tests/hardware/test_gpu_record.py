import os
import subprocess

import pynvml
import pytest

from runner.hardware import host
from runner.hardware.gpu import Card
from runner.hardware.monitor import Monitor
from tests.fakes import Nvml, Time, processes
from tests.support import codes


def test_the_card_is_found_by_uuid_and_read_in_plain_units():
    record = Card("aaaa", Nvml()).describe()
    assert (record["driver"], record["ecc"], record["power_limit_w"]) == ("470.82", True, 235)
    assert (record["sm_clock_mhz"], record["max_sm_clock_mhz"], record["temperature_c"]) == (745, 875, 61)
    assert (record["throttle_reasons"], record["other_processes"]) == ((), 0)
    with pytest.raises(pynvml.NVMLError):
        Card("bbbb", Nvml())


def test_a_mig_instance_is_read_through_its_parent():
    assert Card("cccc", Nvml("MIG-cccc")).read().sm_clock_mhz == 745


def test_unsupported_fields_are_unknown_not_zero():
    record = Card(
        "aaaa", Nvml(EccMode=None, ComputeRunningProcesses=None, CurrentClocksEventReasons=None)
    ).describe()
    assert record["ecc"] is record["other_processes"] is record["throttle_reasons"] is None


def test_old_drivers_give_throttle_reasons_by_the_old_name():
    nvml = Nvml(
        CurrentClocksEventReasons=None, CurrentClocksThrottleReasons=pynvml.nvmlClocksEventReasonHwSlowdown
    )
    assert Card("aaaa", nvml).read().throttle_reasons == ("hardware slowdown",)


@pytest.mark.parametrize(
    ("compute", "graphics", "others"),
    [((os.getpid(),), (), 0), ((0, 0), (), 1), ((), (), 0), ((os.getpid(), 7), (7, 8), 2)],
)
def test_other_users_are_counted_inside_and_outside_containers(compute, graphics, others):
    nvml = Nvml(ComputeRunningProcesses=processes(*compute), GraphicsRunningProcesses=processes(*graphics))
    assert Card("aaaa", nvml).other_processes() == others


def watch(nvml, seconds, **later):
    time = Time()
    with Monitor(Card("aaaa", nvml), time) as monitor:
        time.spend(seconds)
        nvml.fields.update(later)
    return monitor.findings("train", 100)


def test_energy_comes_from_the_counter_else_from_power():
    found = watch(Nvml(TotalEnergyConsumption=1_000_000), 2, TotalEnergyConsumption=1_500_000)
    assert (found.metrics["train/joules_per_image"], found.warnings) == (5, [])
    assert watch(Nvml(), 2).metrics["train/joules_per_image"] == 3


def test_energy_on_a_mig_instance_is_said_to_be_the_whole_cards():
    found = watch(Nvml("MIG-aaaa", ComputeRunningProcesses=None), 2)
    assert codes(found) == ["gpu_shared"] and "whole card" in found.warnings[0].message


def test_a_phase_too_short_for_nvml_gets_no_energy_figure():
    found = watch(Nvml(TotalEnergyConsumption=0), 0.3, TotalEnergyConsumption=90_000)
    assert "train/joules_per_image" not in found.metrics
    assert "no energy figure" in found.notes[0]


def test_throttling_and_company_are_warned_of():
    reason = pynvml.nvmlClocksEventReasonSwPowerCap
    found = watch(Nvml(), 2, CurrentClocksEventReasons=reason, ComputeRunningProcesses=processes(1, 2))
    assert codes(found) == ["throttled", "gpu_shared"]
    assert found.environment["train_throttle_reasons"] == ["power cap"]


def test_the_commit_and_uncommitted_changes_are_recorded(tmp_path):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=tmp_path, text=True).strip()

    assert host.git_state(tmp_path) is None
    git("init", "-q")
    (tmp_path / "model.py").write_text("1")
    git("add", ".")
    git("commit", "-qm", "first")
    assert host.git_state(tmp_path) == {"commit": git("rev-parse", "HEAD"), "dirty": False}
    (tmp_path / "model.py").write_text("2")
    assert host.git_state(tmp_path)["dirty"]


def test_only_variables_that_change_speed_are_recorded(monkeypatch):
    monkeypatch.setenv("OMP_PROC_BIND", "true")
    monkeypatch.setenv("MLFLOW_TRACKING_PASSWORD", "hunter2")
    record = host.describe()
    assert record["variables"]["OMP_PROC_BIND"] == "true"
    assert "hunter2" not in str(record)
