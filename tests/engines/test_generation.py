"""`benchmark=generate` in ONNX Runtime GenAI and OpenVINO GenAI, and with torchao's quantized weights."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from runner.benchmarks import generate
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase
from runner.config.conflicts import conflict
from runner.data.loaders import tokenizing
from runner.errors import MissingExtra, Unsupported
from runner.reporting import settings
from runner.runtime.devices import select
from runner.runtime.hardware.host import cpu_flags, cpu_has
from runner.spec import extras
from tests.engines.language_models import PASSAGES, REQUEST, greedy, ids_of, saved, untrained
from tests.support import child_environ, codes, make_result, run_spec

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("fixed_ceilings")]
ENGINES = ["onnxruntime", "openvino"]
NO_QUALITY = "benchmark.quality_tokens=0"
WEIGHTS = 2 * (64 * (64 + 32 + 32 + 64) + 3 * 64 * 128) + 64 * 96
TOKEN_BYTES = 2 * 2 * 32 * 4


@pytest.fixture
def llama(run, language_model):
    return lambda *overrides: run(*language_model.overrides, NO_QUALITY, *overrides)


def label(found):
    return ", ".join(settings.describe(make_result(metrics=found.metrics, environment=found.environment)))


def decoded_bytes(found):
    return found.metrics["generate/decode_gb_per_s"] * found.metrics["generate/tpot_ms"] * 1e6


@pytest.mark.parametrize("engine", ["torch", *ENGINES])
def test_each_prompt_of_a_padded_batch_gets_its_own_greedy_tokens(
    tmp_path, shared_engine_cache, language_model, engine
):
    """The prompts hold the padding token, and an end token would come up."""
    texts = [PASSAGES[0][:9], PASSAGES[1][:30], PASSAGES[3][:17]]
    (tmp_path / "texts.txt").write_text("\n".join(texts))
    data = "dataset=text", f"dataset.path='{tmp_path}/texts.txt'", "batch_size=3", "benchmark.new_tokens=8"
    spec = run_spec(*language_model.overrides, *data, f"engine={engine}", "gpu=cpu", shared_engine_cache)
    phase = Phase(Context(spec, select(spec), tmp_path), "generate")
    workload = generate.load(phase)
    timed = generate.build_step(phase, workload, batch := phase.first_batch(*workload))
    expected = [greedy(language_model.model, ids_of(texts[at]), 8) for at in batch.indices]
    assert any(2 in each[:-1] for each in expected)
    if engine == "onnxruntime":
        expected = [greedy(language_model.model, ids_of(texts[at]), 8, never=[2]) for at in batch.indices]
    for _ in range(2):
        timed.reset()
        assert timed.step(batch).tolist() == expected
        (seconds,) = timed.generation.token_seconds
        assert len(seconds) == 8 and min(seconds) > 0


@pytest.mark.parametrize("engine", ENGINES)
def test_a_request_is_its_tokens_times_and_the_sizes_are_the_models(llama, engine):
    found = llama(f"engine={engine}", "batch_size=2")
    requests, first, later = (found.samples[f"generate{name}"].seconds for name in ("", "/ttft", "/tpot"))
    assert all(0 < a + 4 * b <= whole for whole, a, b in zip(requests, first, later, strict=True))
    assert (
        found.metrics["engine/output_error"] < 1e-5 and found.metrics["generate/arithmetic_share/fp32"] == 1
    )
    slots = {"onnxruntime": 17, "openvino": 16}[engine]  # One has room for the last token too.
    assert found.metrics["generate/kv_cache_mb"] * 1e6 == pytest.approx(2 * slots * TOKEN_BYTES)
    assert decoded_bytes(found) == pytest.approx(4 * WEIGHTS + 2 * 14.5 * TOKEN_BYTES)
    eager = llama("batch_size=2").metrics
    flops = (
        each["generate/prefill_gflop_per_s"] * each["generate/ttft_ms"] for each in (found.metrics, eager)
    )
    assert next(flops) == pytest.approx(next(flops))
    again = llama(f"engine={engine}", "benchmark.prompt_tokens=3", "benchmark.new_tokens=1").metrics
    assert again["engine/cache_misses"] == 0 and "generate/tpot_ms" not in again


@pytest.mark.parametrize(
    ("engine", "kind", "named", "bytes_each"),
    [
        ("onnxruntime", "int8", "ONNX Runtime, dynamic int8", 1 + 4 / 32),
        ("onnxruntime", "int4", "dynamic int8 with int4 weights", 0.5 + 4 / 32),
        ("openvino", "int8", "int8", 1.07),
        ("openvino", "int4", "92% int4 and 8% int8", 0.67),
        ("torch", "int8", "fp32 with int8 weights", 1.07),
        ("torch", "int4", "fp32 with int4 weights", 0.5 + 8 / 32),
    ],
)
def test_a_quantized_run_is_named_by_its_weights_and_reads_their_bytes(
    llama, engine, kind, named, bytes_each
):
    found = llama(f"engine={engine}", f"quantize={kind}")
    assert named in label(found) and found.environment["quantize"] == kind
    assert decoded_bytes(found) - 14.5 * TOKEN_BYTES == pytest.approx(bytes_each * WEIGHTS, rel=0.04)
    assert found.metrics["engine/output_error"] > 0 and "output_mismatch" not in codes(found)
    if engine == "onnxruntime":  # The ceiling is fp32's.
        assert "generate/prefill_compute_share" not in found.metrics


def test_openvino_in_bf16_reads_two_bytes_a_weight_or_is_refused(llama):
    if not cpu_has("bf16") and "avx512f" not in cpu_flags():  # With AVX-512, OpenVINO emulates it.
        with pytest.raises(Unsupported, match="no bf16 on this CPU"):
            llama("engine=openvino", "precision=bf16")
        return
    found = llama("engine=openvino", "precision=bf16")
    assert decoded_bytes(found) == pytest.approx(2 * WEIGHTS + 14.5 * TOKEN_BYTES / 2)


def test_other_weights_of_the_same_config_are_converted_anew(llama):
    first, second = (llama("engine=onnxruntime", "model.pretrained=false", f"seed={seed}") for seed in (1, 2))
    assert first.environment["engine_files"] != second.environment["engine_files"]


@pytest.mark.parametrize(
    ("kind", "changes", "overrides", "message"),
    [
        ("gpt_neox", {}, ["engine=onnxruntime"], "lacks the architecture GPTNeoXForCausalLM"),
        ("olmo", {}, ["engine=onnxruntime", "quantize=int4"], "does not convert OlmoForCausalLM faithfully"),
        ("mistral", {"sliding_window": 10}, ["engine=onnxruntime", "quantize=int8"], "only up to 10 tokens"),
        ("mamba", {}, ["engine=openvino"], "another kind of state"),
        ("gpt2", {}, ["quantize=int8"], r"only \d+% of the weights"),
    ],
)
def test_an_architecture_that_an_engine_lacks_is_unsupported(
    run, tmp_path, kind, changes, overrides, message
):
    with pytest.raises(Unsupported, match=message):
        run(*saved(untrained(kind, **changes), tmp_path / kind), *overrides)


def test_openvino_keeps_a_sliding_window(run, tmp_path):
    found = run(*saved(untrained("mistral", sliding_window=4), tmp_path / "m"), "engine=openvino", NO_QUALITY)
    assert found.metrics["engine/output_error"] < 1e-5 and not found.environment["paged_attention"]


class Doubled(torch.nn.SiLU):
    def forward(self, x):
        return 2 * super().forward(x)


def edited():
    (model := untrained("llama")).model.layers[0].mlp.act_fn = Doubled()
    return model


def test_a_users_own_layer_is_traced_or_refused_and_needs_no_tokenizer(run):
    own = "model=custom", f"model.target={__name__}.edited", *REQUEST
    found = run(*own, "engine=openvino")
    assert found.metrics["engine/output_error"] < 1e-5
    assert "no tokenizer" in found.scopes["generate/kl_divergence"]
    with pytest.raises(Unsupported, match="would leave out the code of Doubled"):
        run(*own, "engine=onnxruntime")


def steered():
    strength = float(os.environ["STEERING"])
    (model := untrained("llama")).model.norm.register_forward_hook(lambda _, inputs, out: out + strength)
    return model


def test_the_same_weights_with_other_behaviour_are_converted_anew(run, monkeypatch):
    for strength in ("0", "0.3"):
        monkeypatch.setenv("STEERING", strength)
        found = run("model=custom", f"model.target={__name__}.steered", *REQUEST, "engine=openvino")
        assert found.metrics["engine/output_error"] < 1e-5


def test_an_edited_tokenizer_reaches_the_converted_folder(run, tmp_path):
    own = *saved(untrained("llama"), tmp_path / "m"), "engine=onnxruntime", NO_QUALITY
    run(*own)
    path = tmp_path / "m/tokenizer.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"normalizer": {"type": "Lowercase"}}))
    tokenizing.tokenizer.cache_clear()  # A real run has a new process.
    converted = Path(run(*own).environment["engine_files"][0]).with_name("tokenizer.json")
    assert json.loads(converted.read_text())["normalizer"] == {"type": "Lowercase"}


def quantized_by_its_owner():
    from torchao.quantization import Int8WeightOnlyConfig, quantize_

    quantize_(model := untrained("llama"), Int8WeightOnlyConfig(set_inductor_config=False))
    return model


def test_weights_that_the_user_quantized_count_with_their_own_bytes(run):
    own = "model=custom", f"model.target={__name__}.quantized_by_its_owner", *REQUEST
    assert decoded_bytes(run(*own)) < 1.3 * WEIGHTS
    for setting in ("engine=openvino", "quantize=int4"):
        with pytest.raises(Unsupported, match="fp32 weights"):
            run(*own, setting)


def test_the_converted_model_keeps_its_own_end_tokens(run, tmp_path):
    (model := untrained("llama")).generation_config.eos_token_id = [2, 7]
    found = run(*saved(model, tmp_path / "chat"), "engine=onnxruntime", NO_QUALITY)
    assert json.loads(Path(found.environment["engine_files"][0]).read_text())["model"]["eos_token_id"] == [
        2,
        7,
    ]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["engine=openvino", "benchmark.cache=static"], "cannot apply benchmark.cache"),
        (["engine=onnxruntime", "model.attention=eager"], "cannot apply model.attention"),
        (["engine=onnxruntime", "compile=true"], "cannot apply compile"),
        (["engine=onnxruntime", "weights_dtype=bf16"], "cannot apply weights_dtype"),
        (["engine=onnxruntime", "provider=tensorrt", "gpu=0"], "not TensorRT"),
        (["engine=openvino", "gpu=0"], "does not run on an NVIDIA GPU"),
        (["quantize=int4", "precision=bf16"], "weights_dtype=bf16 in place of"),
        (["quantize=int4", "benchmark=latency"], "int4 is for benchmark=generate"),
    ],
)
def test_a_setting_that_cannot_apply_is_refused(overrides, message):
    chosen = [] if "benchmark=latency" in overrides else ["benchmark=generate"]
    assert message in conflict(run_spec("model=transformers", "model.name=any", *chosen, *overrides))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_missing_library_names_its_extra(monkeypatch, engine):
    monkeypatch.setitem(sys.modules, f"{engine}_genai", None)
    with pytest.raises(MissingExtra, match=rf"\[{engine}-genai\]"):
        extras.check(
            run_spec("model=transformers", "model.name=any", "benchmark=generate", f"engine={engine}")
        )


def test_telemetry_is_off_before_either_library_is_imported():
    code = """
import os, sys
class Watch:
    def find_spec(self, name, *_):
        if name in ("onnxruntime_genai", "openvino_genai"):
            print(os.environ.get("ORT_DISABLE_TELEMETRY"), sys.modules.get("openvino_telemetry", "on"))
            sys.stdout.flush(), os._exit(0)
sys.meta_path.insert(0, Watch())
import runner.runtime.engines.{}.genai.generation
"""
    environ = child_environ()
    environ.pop("ORT_DISABLE_TELEMETRY")
    started = [
        subprocess.Popen(
            [sys.executable, "-c", code.format(each)], env=environ, stdout=subprocess.PIPE, text=True
        )
        for each in ENGINES
    ]
    assert [each.communicate()[0] for each in started] == ["1 None\n"] * 2
