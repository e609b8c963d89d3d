"""Generation in ONNX Runtime GenAI, and with quantized weights, on a GPU."""

from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from runner.errors import Unsupported
from runner.runtime.devices.cuda import CudaDevice
from tests.gpu.support import GPU
from tests.gpu.test_engines import CUDA, needs
from tests.support import measured

pytestmark = pytest.mark.usefixtures("fixed_ceilings")
KL = "generate/kl_divergence"


@pytest.fixture
def run(tmp_path, shared_engine_cache, language_model):
    chosen = *language_model.overrides, GPU, shared_engine_cache, "benchmark.quality_tokens=32"
    return lambda *overrides: measured(tmp_path, *chosen, *overrides)


@pytest.mark.gpu
def test_onnx_runtime_generates_on_the_card_or_the_run_is_refused(run):
    needs("onnxruntime-genai")
    import onnxruntime_genai

    if not onnxruntime_genai.is_cuda_available():
        with pytest.raises(Unsupported, match=r"has no CUDA provider.*onnxruntime-genai-gpu"):
            run("engine=onnxruntime")
        return
    for settings, limit in ((["precision=fp16"], 1e-3), (["precision=fp16", "quantize=int4"], 0.1)):
        found = run("engine=onnxruntime", *settings)
        assert found.environment["provider"] == CUDA and found.metrics[KL] < limit


@pytest.mark.gpu
def test_openvino_does_not_generate_on_the_cpu_in_place_of_the_card(run):
    needs("openvino-genai")
    with pytest.raises(Unsupported, match="does not run on an NVIDIA GPU"):
        run("engine=openvino", "gpu=auto")


@pytest.mark.gpu
def test_the_fp32_model_goes_to_the_host_if_the_card_has_no_room(run, monkeypatch):
    on_the_card = run("weights_dtype=bf16").metrics
    monkeypatch.setattr(CudaDevice, "free_memory_mb", lambda *_: 0.0)
    on_the_host = run("weights_dtype=bf16").metrics
    assert 0 < on_the_card[KL] == pytest.approx(on_the_host[KL], rel=0.05)


@pytest.mark.gpu
def test_torchao_generates_with_int8_weights_and_asks_for_bf16_with_int4(run):
    needs("torchao")
    found = run("quantize=int8")
    assert found.metrics["engine/weight_share/int8"] == 1 and 0 < found.metrics[KL] < 0.01
    with pytest.raises(Unsupported, match="Pass weights_dtype=bf16"):
        run("quantize=int4")


@pytest.mark.gpu
@pytest.mark.real_gpu("int4 kernels")
def test_torchao_generates_with_int4_weights(run):
    needs("torchao")
    found = run("quantize=int4", "weights_dtype=bf16")
    assert (
        found.metrics["engine/weight_share/int4"] == 1
        and found.metrics["generate/arithmetic_share/bf16"] > 0.9
    )
    assert 0 < found.metrics[KL] < 0.1


@pytest.fixture
def cuda_build(monkeypatch):
    """Models that claim the CUDA provider and take memory on the card, and run the CUDA graph on the CPU."""
    import onnxruntime_genai as genai

    state = SimpleNamespace(options={}, devices=[], device_type="CUDA", taken=0)
    real_config, real_model, memory = genai.Config, genai.Model, torch.cuda.mem_get_info

    class Config(real_config):
        def __init__(self, folder):
            super().__init__(folder)
            self.is_for_cuda = '"cuda"' in Path(folder, "genai_config.json").read_text()

        def set_provider_option(self, provider, name, value):
            state.options[provider, name] = value

    class Model(real_model):
        def __init__(self, config):
            config.clear_providers()
            super().__init__(config)
            self.is_for_cuda = config.is_for_cuda
            state.taken += 30 * 10**6 * self.is_for_cuda

        device_type = property(lambda self: state.device_type if self.is_for_cuda else "CPU")

    stand_ins = {"Config": Config, "Model": Model, "is_cuda_available": lambda: True}
    for name, value in (stand_ins | {"set_current_gpu_device_id": state.devices.append}).items():
        monkeypatch.setattr(genai, name, value)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda *a: (memory(*a)[0] - state.taken, memory(*a)[1]))
    return state


@pytest.mark.simulated_gpu
def test_the_cuda_provider_gets_the_card_and_the_types_and_its_memory_counts(run, cuda_build):
    found = run("engine=onnxruntime", "precision=fp16", "quantize=int4")
    assert cuda_build.devices == [0] and cuda_build.options["cuda", "device_id"] == "0"
    assert found.environment["provider"] == CUDA and found.environment["quantization"] == "weight-only"
    assert found.metrics["generate/arithmetic_share/fp16"] == found.metrics["engine/weight_share/int4"] == 1
    assert found.metrics["generate/kv_cache_mb"] * 1e6 == pytest.approx(17 * 2 * 2 * 32 * 2)
    assert found.metrics["engine/gpu_memory_mb"] == 30 < found.metrics["generate/peak_memory_mb"] + 1e-9
    assert 0 < found.metrics[KL] < 0.1


@pytest.mark.simulated_gpu
def test_what_the_cuda_provider_would_not_do_is_refused(run, cuda_build):
    for setting in ("precision=fp32", "precision=tf32", "quantize=int8"):
        with pytest.raises(Unsupported, match="Pass precision=fp16"):
            run("engine=onnxruntime", setting)
    with pytest.raises(MemoryError, match="over memory_limit_gb"):
        run("engine=onnxruntime", "precision=fp16", "memory_limit_gb=0.025")
    cuda_build.device_type = "CPU"
    with pytest.raises(Unsupported, match="has put the model on the CPU"):
        run("engine=onnxruntime", "precision=fp16")
