"""Engines and int8 on a GPU. On the simulated card, a stand-in plays ONNX Runtime's CUDA build."""

from types import SimpleNamespace

import pytest
import torch

from runner.errors import Unsupported
from runner.spec import extras
from tests.engines.toys import PATCHES, QUICK, SMALL
from tests.gpu.support import GPU
from tests.support import codes, measured

CPU, CUDA, TENSORRT = "CPUExecutionProvider", "CUDAExecutionProvider", "TensorrtExecutionProvider"
ORT = (*SMALL, *PATCHES, "engine=onnxruntime", "benchmark=test", "batch_size=8")


@pytest.fixture
def run(tmp_path, shared_engine_cache):
    return lambda *overrides: measured(tmp_path, GPU, shared_engine_cache, *QUICK, *overrides)


def needs(extra):
    if not extras.is_installed(extra):
        pytest.skip("an optional extra is not installed")


@pytest.mark.gpu
def test_onnx_runtime_uses_the_card_or_the_run_is_refused(run):
    needs("onnxruntime")
    import onnxruntime

    if CUDA not in onnxruntime.get_available_providers():
        with pytest.raises(Unsupported, match=r"has no CUDAExecutionProvider.*onnxruntime-gpu"):
            run(*ORT)
        return
    for precision, error in (("fp32", 1e-5), ("fp16", 0.01)):
        found = run(*ORT, f"precision={precision}")
        assert found.environment["provider"] == CUDA and found.metrics["test/top1"] == 1
        assert found.metrics["engine/output_error"] < error and found.metrics["engine/gpu_memory_mb"] > 0


@pytest.mark.gpu
def test_openvino_does_not_take_the_cpu_in_place_of_the_card(run):
    needs("openvino")
    with pytest.raises(Unsupported, match="does not run on an NVIDIA GPU"):
        run(*SMALL, "engine=openvino", "benchmark=latency", "gpu=auto")


@pytest.mark.gpu
def test_torchao_quantizes_linear_layers_and_refuses_a_convolutional_network(run):
    needs("torchao")
    wide = "model=custom", "model.target=torch.nn.Linear", "model.input_size=[512]"
    wide += "+model.args.in_features=512", "+model.args.out_features=256"
    found = run(*wide, "quantize=int8", "benchmark=latency", "benchmark.iterations=3")
    assert (
        found.environment["quantization"] == "weight-only" and 0 < found.metrics["engine/output_error"] < 0.02
    )
    assert found.metrics["engine/model_mb"] < 0.3 * found.metrics["engine/unquantized_model_mb"]
    with pytest.raises(Unsupported, match=r"only nn\.Linear layers"):
        run(*SMALL, "quantize=int8", "benchmark=latency")


@pytest.fixture
def cuda_build(monkeypatch):
    """Sessions that claim the providers they are given, and compute on the simulated card's host memory."""
    import onnxruntime

    state = SimpleNamespace(loads=True, on_cpu=[], calls=[], asked=[], devices=set())
    real_binding, real_session = onnxruntime.IOBinding, onnxruntime.InferenceSession

    class Binding(real_binding):
        def bind_input(self, name, device, index, *rest):
            state.devices.add((device, index))
            super().bind_input(name, "cpu", 0, *rest)

        def bind_output(self, name, device, index, *rest):
            state.devices.add((device, index))
            super().bind_output(name, "cpu", 0, *rest)

        def synchronize_outputs(self):
            state.calls.append("wait for the engine")

    class Session(real_session):
        def __init__(self, path, sess_options=None, providers=None, **more):
            self.wanted = dict(each for each in providers or [] if isinstance(each, tuple))
            state.asked += [(self.wanted, more)] * bool(self.wanted)
            super().__init__(path, sess_options, [CPU])

        def get_providers(self):
            return [*(self.wanted if state.loads else []), CPU]

        def get_provider_options(self):
            return self.wanted

        def get_provider_graph_assignment_info(self):
            left = [SimpleNamespace(name=name, op_type="Shape") for name in state.on_cpu]
            parts = {CPU: left, next(iter(self.wanted)): [SimpleNamespace(name="conv", op_type="Conv")]}
            return [SimpleNamespace(ep_name=name, get_nodes=nodes.copy) for name, nodes in parts.items()]

        def io_binding(self):
            return Binding(self)

        def run_with_iobinding(self, binding):
            state.calls.append("run")
            super().run_with_iobinding(binding)

    synchronize = torch.cuda.synchronize
    monkeypatch.setattr(torch.cuda, "synchronize", lambda *a: (state.calls.append("wait"), synchronize(*a)))
    monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [TENSORRT, CUDA, CPU])
    return state


@pytest.mark.simulated_gpu
def test_every_run_is_on_device_memory_and_between_two_waits(run, cuda_build):
    cuda_build.on_cpu = ["node_Shape_0"]
    found = run(*ORT)
    calls, ((providers, more),) = cuda_build.calls, cuda_build.asked
    around = {tuple(calls[at - 1 : at + 2]) for at, call in enumerate(calls) if call == "run"}
    assert around == {("wait", "run", "wait for the engine")} and cuda_build.devices == {("cuda", 0)}
    assert found.metrics["test/top1"] == 1 and more == {"enable_fallback": 0}
    assert providers[CUDA]["use_tf32"] == found.environment["provider_options"]["use_tf32"] == 0
    assert found.tables["nodes_on_cpu"][0]["name"] == "node_Shape_0" and "nodes_on_cpu" in codes(found)


@pytest.mark.simulated_gpu
def test_a_provider_that_does_not_load_is_refused(run, cuda_build):
    cuda_build.loads = False
    with pytest.raises(Unsupported, match="could not load its CUDAExecutionProvider"):
        run(*ORT)
    assert "run" not in cuda_build.calls


@pytest.mark.simulated_gpu
def test_fp16_is_a_converted_file_for_cuda_and_int8_goes_to_tensorrt(run, cuda_build):
    half = run(*ORT, "precision=fp16")
    assert half.environment["precision"] == "fp16" and 1e-6 < half.metrics["engine/output_error"] < 0.01
    int8 = run(*ORT, "precision=fp16", "quantize=int8")
    options = cuda_build.asked[-1][0][TENSORRT]
    assert options["trt_int8_enable"] and options["trt_fp16_enable"] and options["trt_engine_cache_path"]
    assert int8.environment["provider"] == TENSORRT and int8.metrics["engine/accuracy_drop"] == 0


@pytest.mark.simulated_gpu
@pytest.mark.parametrize(
    ("settings", "reason"),
    [("provider=tensorrt", "would not be in fp32"), ("provider=cuda quantize=int8", "cannot apply quantize")],
)
def test_a_provider_is_not_asked_for_what_it_would_ignore(run, cuda_build, settings, reason):
    with pytest.raises(Unsupported, match=reason):
        run(*ORT, *settings.split())


@pytest.mark.simulated_gpu
def test_rows_without_kernel_times_are_not_passed_off_as_the_gpus(run, cuda_build):
    found = run(*SMALL, "engine=onnxruntime", "benchmark=layers", "benchmark.iterations=3")
    assert "no_kernel_times" in codes(found) and found.tables["layers"]
