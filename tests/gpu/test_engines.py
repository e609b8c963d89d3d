"""Engines and int8 on a GPU. On the simulated card, a stand-in plays ONNX Runtime's CUDA build."""

import importlib.util
import statistics
from collections import defaultdict
from pathlib import Path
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
    assert found.metrics["latency/arithmetic_share/fp32"] == 1
    with pytest.raises(Unsupported, match="back into constants in fp32"):
        run(*wide, "quantize=int8", "benchmark=latency", "compile=true", "freeze=true")
    with pytest.raises(Unsupported, match=r"only nn\.Linear layers"):
        run(*SMALL, "quantize=int8", "benchmark=latency")


@pytest.fixture
def cuda_build(monkeypatch):
    """Sessions that claim the providers they are given, and compute on the simulated card's host memory."""
    import onnxruntime

    state = SimpleNamespace(
        loads=True, on_cpu=[], calls=[], asked=[], devices=set(), shapes=defaultdict(set), arena_mb=0, held=[]
    )
    real_binding, real_session = onnxruntime.IOBinding, onnxruntime.InferenceSession

    class Binding(real_binding):
        def bind_input(self, name, device, index, *rest):
            state.devices.add((device, index))
            state.shapes[self.session].add(rest[1])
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
            (binding := Binding(self)).session = self
            return binding

        def run_with_iobinding(self, binding):
            state.calls.append("run")
            self.runs = getattr(self, "runs", 0) + 1
            if TENSORRT in self.wanted:  # It builds its engine as it first runs, unless it finds the file.
                file = Path(self.wanted[TENSORRT]["trt_engine_cache_path"], "model.engine")
                assert file.read_text() == "an engine" if file.exists() else file.write_text("an engine")
            if self.runs <= 2 and state.arena_mb:  # Its arena is not PyTorch's, and grows twice.
                state.held.append(state.arena_mb * 10**6)
            super().run_with_iobinding(binding)

    synchronize, memory = torch.cuda.synchronize, torch.cuda.mem_get_info
    monkeypatch.setattr(
        torch.cuda, "mem_get_info", lambda *a: (memory(*a)[0] - sum(state.held), memory(*a)[1])
    )
    monkeypatch.setattr(torch.cuda, "synchronize", lambda *a: (state.calls.append("wait"), synchronize(*a)))
    monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [TENSORRT, CUDA, CPU])
    return state


@pytest.mark.simulated_gpu
def test_every_run_is_on_device_memory_and_between_two_waits(run, cuda_build):
    cuda_build.on_cpu = ["node_Shape_0"]
    found = run(*ORT)
    calls, (providers, more) = cuda_build.calls, cuda_build.asked[0]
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
    with pytest.raises(Unsupported, match=r"libnvinfer\.so\.10.*\[tensorrt\]"):
        run(*ORT, "provider=tensorrt", "precision=fp16")
    assert "run" not in cuda_build.calls


@pytest.mark.simulated_gpu
def test_fp16_is_a_converted_file_for_cuda_and_int8_goes_to_tensorrt(run, cuda_build):
    half = run(*ORT, "precision=fp16")
    assert half.environment["precision"] == "fp16" and 1e-6 < half.metrics["engine/output_error"] < 0.01
    assert cuda_build.asked[-1][0][CUDA]["use_tf32"] == half.metrics["test/arithmetic_share/fp16"] == 1
    int8 = run(*ORT, "precision=fp16", "quantize=int8")
    assert int8.environment["precision_unobserved"]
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
    assert "no_kernel_times" in codes(found) and not found.tables and found.metrics["layers/forward_ms"] > 0


@pytest.mark.simulated_gpu
def test_no_session_changes_its_shape_and_the_memory_is_that_of_a_grown_arena(run, cuda_build):
    cuda_build.arena_mb = 100
    found = run(*ORT)
    assert sorted(map(list, cuda_build.shapes.values())) == [[(6, 3, 16, 16)], [(8, 3, 16, 16)]]
    assert found.metrics["engine/gpu_memory_mb"] == pytest.approx(200, abs=5)


@pytest.fixture
def _limit_lifted_afterwards():
    yield
    torch.cuda.set_per_process_memory_fraction(1.0)


@pytest.mark.simulated_gpu
@pytest.mark.usefixtures("_limit_lifted_afterwards")
def test_the_memory_limit_reaches_the_engine(run, cuda_build):
    cuda_build.arena_mb = 300
    with pytest.raises(MemoryError, match="over memory_limit_gb"):
        run(*ORT, "memory_limit_gb=0.5")
    assert 0 < cuda_build.asked[0][0][CUDA]["gpu_mem_limit"] <= 0.5e9


@pytest.fixture
def with_cuda(run):
    """ResNet-18 in ONNX Runtime's real CUDA build."""
    needs("onnxruntime")
    import onnxruntime

    if CUDA not in onnxruntime.get_available_providers():
        pytest.skip("an optional extra is not installed")
    return lambda *more: run(
        "model=torchvision", "model.name=resnet18", "engine=onnxruntime", "benchmark=test", *more
    )


@pytest.mark.gpu
@pytest.mark.real_gpu("timing")
def test_fp16_has_the_tensor_cores_and_a_partial_batch_plans_nothing_on_the_clock(with_cuda):
    plain, half = (
        with_cuda("batch_size=64", "benchmark.images=1000", f"precision={p}") for p in ("fp32", "fp16")
    )
    assert half.metrics["test/images_per_s"] > 1.5 * plain.metrics["test/images_per_s"]
    *full, last = half.samples["test"].seconds
    assert max(full[0], last) < 2 * statistics.median(full)


@pytest.mark.gpu
@pytest.mark.real_gpu("cuDNN")
@pytest.mark.usefixtures("_limit_lifted_afterwards")
def test_a_limit_below_the_engines_own_memory_ends_the_run(with_cuda):
    step = "batch_size=256", "benchmark.images=1024"
    own_gb = with_cuda(*step).metrics["engine/gpu_memory_mb"] / 1000
    with pytest.raises(MemoryError):
        with_cuda(*step, f"memory_limit_gb={0.25 + own_gb / 4}")


@pytest.mark.gpu
@pytest.mark.real_gpu("cuDNN")
def test_tensorrt_loads_from_its_wheel(with_cuda):
    if not importlib.util.find_spec("tensorrt_libs"):
        pytest.skip("an optional extra is not installed")
    found = with_cuda("batch_size=2", "benchmark.images=8", "provider=tensorrt", "precision=fp16")
    assert found.environment["provider"] == TENSORRT


@pytest.mark.simulated_gpu
def test_an_engine_that_tensorrt_has_written_is_reused_and_a_cut_one_is_built_anew(run, cuda_build):
    given = *ORT, "provider=tensorrt", "precision=fp16"
    run(*given)
    assert run(*given).metrics["engine/cache_misses"] == 0
    Path(cuda_build.asked[-1][0][TENSORRT]["trt_engine_cache_path"], "model.engine").write_text("an")
    assert any("was damaged" in note for note in run(*given).notes)
