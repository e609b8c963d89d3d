"""`benchmark=generate`, on tiny configs."""

import itertools
import json

import pytest
import torch
from torch._dynamo.utils import counters

from runner import models
from runner.benchmarks.harness.block_timer import block_timers
from runner.benchmarks.harness.context import Context
from runner.errors import InputError, Unsupported
from runner.result import Section
from runner.runtime import roofline
from runner.runtime.clocks import HostClock
from runner.runtime.devices import select
from runner.runtime.devices.cpu import CpuDevice
from tests.models.tiny_transformers import SHORT, tiny
from tests.support import codes, measured, run_spec

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("fixed_ceilings")]

REQUEST = (
    "benchmark=generate",
    "benchmark.prompt_tokens=6",
    "benchmark.new_tokens=5",
    "benchmark.iterations=3",
)


def generate(folder, kind, *overrides, **changes):
    return measured(folder, *tiny(folder, kind, 0, **changes), *REQUEST, *overrides)


def test_the_first_token_is_timed_apart_from_the_rest(tmp_path, monkeypatch):
    """On a clock that moves only when the model runs: by a second for each token that it reads."""
    now, build = [0.0], models.build

    def advance(module, arguments, named):
        now[0] += named["input_ids"].shape[1]

    def watched(*arguments):
        (network := build(*arguments)).module.register_forward_pre_hook(advance, with_kwargs=True)
        return network

    monkeypatch.setattr(models, "build", watched)
    for name in ("clock", "latency_clock"):
        monkeypatch.setattr(CpuDevice, name, lambda self: HostClock(now=lambda: now[0]))
    found = generate(tmp_path, "gpt2", "batch_size=3").metrics
    names = (
        "ttft_ms",
        "ttft_p99_ms",
        "tpot_ms",
        "tpot_p90_ms",
        "request_ms",
        "decode_tokens_per_s",
        "tokens_per_s",
    )
    assert [found[f"generate/{name}"] for name in names] == [6000, 6000, 1000, 1000, 10_000, 3, 1.5]

    # Two layers of 12 x 16 x 16 weights, and an output layer that sees only the last token.
    flops = 3 * 2 * (6 * 2 * 12 * 16 * 16 + 16 * 50)
    assert flops < found["generate/prefill_gflop_per_s"] * 6e9 < 1.35 * flops
    assert found["generate/prefill_compute_share"] == pytest.approx(
        found["generate/prefill_gflop_per_s"] / 100
    )
    weights = 4 * (2 * (12 * 16 * 16 + 13 * 16) + 2 * 16 + 16 * 50)
    cache = 3 * 2 * 2 * 16 * 4 * (7 + 10) / 2
    assert found["generate/decode_gb_per_s"] * 1e9 == pytest.approx(weights + cache)
    assert found["generate/decode_bandwidth_share"] == pytest.approx(found["generate/decode_gb_per_s"] / 10)


@pytest.mark.parametrize(
    ("kind", "settings", "values"),
    [
        ("gpt2", "seed=0", 2 * 2 * 16 * 10),
        ("llama", "seed=0", 2 * 2 * 8 * 10),
        ("llama", "weights_dtype=bf16", 2 * 8 * 10),
        ("llama", "benchmark.cache=static", 2 * 2 * 8 * 10),
        ("t5", "seed=0", 2 * 16 * (5 + 6)),
    ],
)
def test_the_kv_cache_has_keys_and_values_for_every_token_read(tmp_path, kind, settings, values):
    found = generate(tmp_path, kind, "batch_size=2", settings)
    assert found.metrics["generate/kv_cache_mb"] * 1e6 == pytest.approx(2 * 4 * values)


def test_the_models_own_settings_neither_end_a_request_nor_sample(tmp_path):
    overrides = tiny(tmp_path, "gpt2", 0)
    models.build(run_spec(*overrides, "model.sequence_length=8").model).module.save_pretrained(
        tmp_path / "tiny gpt2"
    )
    own = {"eos_token_id": list(range(50)), "do_sample": True, "num_beams": 3, "max_new_tokens": 2}
    (tmp_path / "tiny gpt2/generation_config.json").write_text(json.dumps(own))
    spec = run_spec(*overrides, *REQUEST, "model.pretrained=true", "gpu=cpu")
    with block_timers(Context(spec, select(spec), tmp_path), Section(), trial=True) as timers:
        timer = timers["generate"]
        ((batch, _),) = itertools.islice(timer.batches, 1)
        ids, module = batch.inputs["input_ids"], timer.timed.workload.network.module
        for _ in range(5):
            ids = torch.cat([ids, module(ids).logits[:, -1:].argmax(2)], dim=1)
        assert torch.equal(timer.timed.step(batch), ids[:, 6:])
        assert timer.block() > 0 and set(timer.last_others) == {"generate/ttft_ms", "generate/tpot_ms"}


def test_one_token_has_no_time_per_token(tmp_path):
    found = generate(tmp_path, "gpt2", "benchmark.new_tokens=1").metrics
    assert found["generate/ttft_ms"] > 0 and "generate/tpot_ms" not in found


def test_a_mixture_of_experts_gets_no_share_of_the_bandwidth(tmp_path):
    found = generate(tmp_path, "mixtral")
    assert "generate/tpot_ms" in found.metrics and "generate/decode_bandwidth_share" not in found.metrics


def test_decoding_compiles_once_with_a_static_cache(tmp_path, monkeypatch):
    compile_with = torch.compile
    monkeypatch.setattr(
        torch, "compile", lambda function, **_: compile_with(function, backend="eager", dynamic=False)
    )
    found = generate(tmp_path, "llama", "compile=true", num_hidden_layers=1)
    assert "static KV cache, decoding compiled" in found.scopes["generate"]
    assert "graph_breaks" not in codes(found) and not any("timed again" in note for note in found.notes)


@pytest.mark.parametrize(("kind", "factor"), [("llama", 1.0), ("llama", 1.1), ("t5", 1.1)])
def test_the_output_check_sees_what_compiled_decoding_gives(tmp_path, monkeypatch, kind, factor):
    def miscompiled(function, **_):
        counters["stats"]["unique_graphs"] += 1

        def decode(*arguments, **named):
            (output := function(*arguments, **named)).logits.mul_(factor)
            return output

        return decode

    monkeypatch.setattr(torch, "compile", miscompiled)
    spec, section = run_spec(*tiny(tmp_path, kind, 0), *REQUEST, "compile=true", "gpu=cpu"), Section()
    with block_timers(Context(spec, select(spec), tmp_path), section, trial=True):
        assert section.metrics["generate/output_error"] == pytest.approx(factor - 1, abs=1e-4)


def language_model():
    from transformers import GPT2Config, GPT2LMHeadModel

    return GPT2LMHeadModel(GPT2Config(n_embd=8, n_layer=1, n_head=1, vocab_size=20))


def test_a_language_model_from_the_users_own_factory_generates(tmp_path):
    found = measured(tmp_path, "model=custom", f"model.target={__name__}.language_model", *REQUEST, *SHORT)
    assert found.metrics["generate/kv_cache_mb"] * 1e6 == pytest.approx(2 * 8 * 10 * 4)


def test_what_cannot_generate_is_refused(tmp_path):
    with pytest.raises(Unsupported, match="does not generate text"):
        generate(tmp_path, "bert")
    with pytest.raises(Unsupported, match=r"at most 24 tokens.* plus new_tokens is 25"):
        generate(tmp_path, "gpt2", "benchmark.prompt_tokens=20")
    with pytest.raises(InputError, match="new_tokens"):
        generate(tmp_path, "gpt2", "benchmark.new_tokens=0")


def test_a_model_without_a_kv_cache_is_not_said_to_have_one(tmp_path):
    found = generate(tmp_path, "openai-gpt")
    assert found.metrics["generate/kv_cache_mb"] == 0 and "no KV cache" in found.scopes["generate"]


def test_ceilings_that_were_measured_under_contention_give_no_share(tmp_path, monkeypatch):
    too_low = roofline.Ceilings("fp32", 1e-6, 1e-6, "a test", "2026-01-01", contended=True)
    monkeypatch.setattr(roofline, "ceilings", lambda *_: too_low)
    found = generate(tmp_path, "gpt2")
    assert {"generate/prefill_gflop_per_s", "generate/decode_gb_per_s"} <= found.metrics.keys()
    assert not {"generate/prefill_compute_share", "generate/decode_bandwidth_share"} & found.metrics.keys()
    assert "passes the memory ceiling" not in " ".join(found.notes)
