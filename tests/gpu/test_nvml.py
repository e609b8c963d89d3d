"""The card's record against CUDA's own and nvidia-smi's."""

import shutil
import subprocess
import time

import pytest
import torch

from runner.runtime.hardware.gpu import Card
from tests.gpu.support import GPU
from tests.simulated_gpu.settings import is_simulated
from tests.support import TINY, measured

pytestmark = pytest.mark.gpu


def test_a_run_records_the_card_its_clocks_and_its_energy(tmp_path):
    began = time.perf_counter()
    found = measured(tmp_path, GPU, *TINY, "benchmark=test", "benchmark.images=1000000000", "budget_s=1.5")
    whole_run_s = time.perf_counter() - began
    gpu, metrics = found.environment["gpu"], found.metrics
    assert gpu["name"] == torch.cuda.get_device_name() and gpu["driver"] and gpu["cudnn"]
    assert 0 < metrics["test/gpu_min_sm_clock_mhz"] <= metrics["test/gpu_sm_clock_mhz"]
    assert metrics["test/gpu_sm_clock_mhz"] <= gpu["max_sm_clock_mhz"]
    assert 0 < metrics["test/gpu_memory_clock_mhz"] <= gpu["max_memory_clock_mhz"]
    assert 10 < metrics["test/gpu_max_temperature_c"] < 110
    assert isinstance(found.environment["test_throttle_reasons"], list)
    watched_s = metrics["test/joules_per_image"] * metrics["test/images"] / metrics["test/gpu_power_w"]
    assert metrics["test/seconds"] < watched_s < whole_run_s and metrics["test/gpu_power_w"] > 10
    if not is_simulated():  # A stall of the host can break these.
        watts = metrics["test/joules_per_image"] * metrics["test/images_per_s"]
        assert watts == pytest.approx(metrics["test/gpu_power_w"], rel=0.1)
        assert 10 < watts < 1.2 * gpu["power_limit_w"]


@pytest.mark.real_gpu("nvidia-smi")
@pytest.mark.parametrize(
    ("field", "query", "parse"),
    [
        ("driver", "driver_version", str),
        ("ecc", "ecc.mode.current", "Enabled".__eq__),
        ("mig", "mig.mode.current", "Enabled".__eq__),
        ("max_sm_clock_mhz", "clocks.max.sm", int),
        ("max_memory_clock_mhz", "clocks.max.memory", int),
        ("power_limit_w", "enforced.power.limit", float),
    ],
)
def test_each_fixed_field_is_what_nvidia_smi_says(field, query, parse):
    if not shutil.which("nvidia-smi"):
        pytest.skip("nvidia-smi is absent")
    card = Card(uuid := str(torch.cuda.get_device_properties(0).uuid))
    if card.partitioned:
        pytest.skip("nvidia-smi does not find a card by its instance's UUID")
    arguments = [f"--id=GPU-{uuid}", f"--query-gpu={query}", "--format=csv,noheader,nounits"]
    said = subprocess.check_output(["nvidia-smi", *arguments], text=True).strip()
    assert card.describe()[field] == (None if said.startswith(("[", "N/A")) else parse(said))
