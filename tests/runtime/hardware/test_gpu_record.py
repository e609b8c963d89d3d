"""The card's record, through the real pynvml."""

import pynvml
import pytest
import torch

from runner.runtime.hardware import inventory, monitor
from runner.runtime.hardware.gpu import NVML_ERROR_DEPRECATED, Card
from runner.runtime.hardware.monitor import Monitor
from tests.fakes import Time
from tests.servers import wait_until
from tests.support import TINY, codes, measured

pytestmark = [pytest.mark.simulated_gpu, pytest.mark.usefixtures("card")]

BEING_REMOVED = ("ApplicationsClock", "Temperature", "CurrentClocksThrottleReasons")


def found_card():
    return Card(str(torch.cuda.get_device_properties(0).uuid))


class UnpolledMonitor(Monitor):
    """Reads the card once, at the end, however long a test takes to get there."""

    def _poll(self):
        pass


def watch(card, seconds, **later):
    clock = Time()
    with UnpolledMonitor(found_card(), clock) as watching:
        clock.spend(seconds)
        card.set(**later)
    return watching.findings("train", 100)


def test_the_card_is_found_by_uuid_and_read_in_plain_units(card):
    card.set(sm_clock_mhz=745, exclusive=True)
    record = found_card().describe()
    assert (record["driver"], record["ecc"], record["power_limit_w"]) == ("615.0", True, 700)
    assert (record["sm_clock_mhz"], record["max_sm_clock_mhz"], record["temperature_c"]) == (745, 1980, 60)
    assert (record["throttle_reasons"], record["other_processes"]) == ((), 0)
    assert record["compute_mode"] == "exclusive process"
    with pytest.raises(pynvml.NVMLError):
        Card("00000000-0000-0000-0000-000000000007")


def test_a_mig_instance_is_read_through_its_parent_and_has_no_energy_of_its_own(card):
    card.set(mig=True)
    assert found_card().read().sm_clock_mhz == 1980
    found = watch(card, 2)
    assert "whole card" in found.notes[0] and not [name for name in found.metrics if "joules" in name]


def test_unsupported_fields_are_unknown_and_no_fault(card):
    fields = ("EccMode", "ComputeRunningProcesses_v3", "CurrentClocksEventReasons")
    card.set(**{f"nvmlDeviceGet{field}": pynvml.NVML_ERROR_NOT_SUPPORTED for field in fields})
    card.set(nvmlDeviceGetClock=NVML_ERROR_DEPRECATED)
    record = (read := found_card()).describe()
    assert record["ecc"] is record["other_processes"] is record["throttle_reasons"] is None
    assert record["application_sm_clock_mhz"] is None and read.new_faults() == {}


def test_a_fault_is_reported_once(card):
    card.set(nvmlDeviceGetEccMode=pynvml.NVML_ERROR_TIMEOUT)
    (read := found_card()).describe()
    assert (list(read.new_faults()), read.new_faults()) == (["nvmlDeviceGetEccMode"], {})


def test_the_record_is_whole_without_the_calls_that_nvidia_is_removing(card, monkeypatch):
    for field in BEING_REMOVED:
        monkeypatch.delattr(pynvml, f"nvmlDeviceGet{field}", raising=False)
    assert None not in found_card().describe().values()


def test_an_old_driver_is_read_by_the_old_names(card):
    absent = {"nvmlDeviceGetCurrentClocksEventReasons", "nvmlDeviceGetTemperatureV"}
    card.set(clock_reasons=0x8, **dict.fromkeys(absent, pynvml.NVML_ERROR_FUNCTION_NOT_FOUND))
    reading = found_card().read()
    assert (reading.throttle_reasons, reading.temperature_c) == (("hardware slowdown",), 60)


@pytest.mark.parametrize(
    "fault",
    [
        {"nvmlDeviceGetComputeRunningProcesses_v3": pynvml.NVML_ERROR_FUNCTION_NOT_FOUND},  # A mismatch.
        {"nvmlInit": pynvml.NVML_ERROR_LIB_RM_VERSION_MISMATCH},
        {"nvmlSystemGetDriverVersion": pynvml.NVML_ERROR_UNKNOWN},
        {"nvmlDeviceGetClockInfo": pynvml.NVML_ERROR_GPU_IS_LOST},
    ],
    ids=lambda fault: min(fault),
)
def test_no_fault_of_nvml_loses_the_measurement(card, tmp_path, fault):
    card.set(**fault)
    found = measured(tmp_path, "gpu=0", *TINY, "benchmark=test", "benchmark.images=8", "batch_size=4")
    assert found.metrics["test/images"] == 8 and "no_nvml" in codes(found)


def test_nvml_may_fail_in_the_middle_of_a_phase(card):
    found = watch(card, 2, nvml_error=pynvml.NVML_ERROR_GPU_IS_LOST)
    assert codes(found) == ["no_nvml"] and found.metrics == {}


def test_the_list_of_cards_survives_any_error(monkeypatch):
    def mismatch():
        raise pynvml.NVMLLibraryMismatchError

    assert inventory.installed_gpus() == ["Simulated GPU", "615.0"]
    monkeypatch.setattr(pynvml, "nvmlDeviceGetCount", mismatch)
    assert inventory.installed_gpus() == []


@pytest.mark.parametrize(
    ("users", "others"),
    [
        ({}, 0),
        ({"in_container": True}, 0),
        ({"in_container": True, "computing_strangers": 1}, 1),
        ({"computing_strangers": 1, "drawing_strangers": 2}, 2),
    ],
)
def test_other_users_are_counted_inside_and_outside_containers(card, users, others):
    card.set(**users)
    assert found_card().other_processes() == others
    assert codes(found := watch(card, 2)) == ["gpu_shared"] * bool(others)
    assert any("joules" in name for name in found.metrics) != bool(others)


@pytest.mark.parametrize(
    ("later", "joules"),
    [
        ({"energy_mj": 1_500_000}, 500),
        ({"energy_mj": 3}, 1000),  # Reset, so the power stands in.
        ({"nvmlDeviceGetTotalEnergyConsumption": pynvml.NVML_ERROR_NOT_SUPPORTED}, 1000),
    ],
)
def test_energy_comes_from_the_counter_else_from_power(card, later, joules):
    card.set(energy_mj=1_000_000)
    assert watch(card, 2, **later).metrics["train/joules_per_image"] == joules / 100


@pytest.mark.parametrize(("seconds", "steps_read"), [(1.01, 11), (1.09, 10), (30.01, 301)])
def test_the_energy_s_interval_holds_the_truth_however_the_counter_s_steps_fall(card, seconds, steps_read):
    card.set(energy_mj=0)
    metrics = watch(card, seconds, energy_mj=50_000 * steps_read).metrics  # At 500 W.
    low, high = metrics["train/gpu_power_w_low"], metrics["train/gpu_power_w_high"]
    assert low < 500 < high and (high - low) / 500 == pytest.approx(0.2 / seconds, rel=0.11)
    assert metrics["train/joules_per_image_low"] < 5 * seconds < metrics["train/joules_per_image_high"]


def test_a_phase_too_short_for_nvml_gets_no_energy_figure(card):
    found = watch(card, 0.3)
    assert "train/joules_per_image" not in found.metrics
    assert "no energy figure" in found.notes[0]


@pytest.mark.parametrize(
    ("bits", "mhz", "reasons", "warned"),
    [
        (0x400, 1980, ["reliability limit"], False),
        (0x4, 1980, ["power cap"], False),
        (0x801, 1980, ["0x800", "idle"], False),
        (0x4, 1400, ["power cap"], True),
        (0x40, 1980, ["hardware thermal slowdown"], True),
    ],
)
def test_every_reason_is_recorded_and_only_a_real_slowdown_warns(card, bits, mhz, reasons, warned):
    found = watch(card, 2, clock_reasons=bits, sm_clock_mhz=mhz)
    assert (found.environment["train_throttle_reasons"], codes(found)) == (reasons, ["throttled"] * warned)


def test_the_card_is_sampled_while_the_phase_runs(card, monkeypatch):
    monkeypatch.setattr(monitor, "PERIOD_S", 0.001)
    with Monitor(found_card()) as watching:
        for mhz in (1980, 1200):
            card.set(sm_clock_mhz=mhz)
            wanted = 2 * len(watching._readings) + 3
            wait_until(lambda wanted=wanted: len(watching._readings) >= wanted)
    (warning,) = watching.findings("train", None).warnings
    assert "1,200 MHz from 1,980" in warning.message
