"""A run's KL divergence from fp32, against computations that share no code with Runner's."""

import copy
import functools
import json
import math
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from runner.benchmarks.generate import divergence
from runner.runtime.devices.cpu import CpuDevice
from tests.engines.language_models import PASSAGES, REQUEST, ids_of, saved, untrained

pytestmark = pytest.mark.usefixtures("fixed_ceilings")
slow = pytest.mark.slow
KL = "generate/kl_divergence"
FIGURES = (KL, "generate/top_token_agreement", "generate/perplexity", "generate/fp32_perplexity")


def by_scipy(fp32, logits_of, texts):
    """Each text's first half, up to 32 tokens, is the prompt. Up to 32 more are scored."""
    rows = []
    for ids in map(ids_of, texts):
        split = min(32, len(ids) // 2)
        ids = ids[: split + 32]
        expected = fp32(torch.tensor([ids])).logits[0].detach().numpy()
        p, q = (special.softmax(each[split - 1 : -1].astype(float), 1) for each in (expected, logits_of(ids)))
        for fp32_row, own, token in zip(p, q, ids[split:], strict=True):
            losses = -math.log(own[token]), -math.log(fp32_row[token])
            rows.append([stats.entropy(fp32_row, own), own.argmax() == fp32_row.argmax(), *losses])
    kl, agreement, *losses = np.mean(rows, axis=0)
    return [kl, agreement, *map(math.exp, losses)]


def plain_session(found):
    import onnxruntime

    session = onnxruntime.InferenceSession(Path(found.environment["engine_files"][0]).with_name("model.onnx"))
    empty = {each.name: np.zeros((1, 1, 0, 32), np.float32) for each in session.get_inputs()[2:]}
    return lambda ids: session.run(
        ["logits"], {"input_ids": [ids], "attention_mask": [[1] * len(ids)]} | empty
    )[0][0]


def plain_openvino(found):
    from runner.runtime.engines.openvino.settings import core

    exact = {"INFERENCE_PRECISION_HINT": "f32", "KV_CACHE_PRECISION": "f32"}
    compiled = core().compile_model(found.environment["engine_files"][0], "CPU", exact)

    def logits(ids):
        inputs = [[ids], [[1] * len(ids)], [list(range(len(ids)))], np.zeros(1, np.int32)]
        return compiled.create_infer_request().infer(list(map(np.array, inputs)))["logits"][0]

    return logits


@slow
@pytest.mark.parametrize("engine", ["onnxruntime", "openvino", "torch"])
def test_the_figures_are_those_of_the_file_that_runs(run, language_model, engine):
    found = run(
        *language_model.overrides, f"engine={engine}", "quantize=int4", "benchmark.quality_tokens=128"
    )
    if engine == "torch":
        own = copy.deepcopy(language_model.model)
        own.load_state_dict(torch.load(found.environment["engine_files"][0], weights_only=False), assign=True)
        logits = lambda ids: own(torch.tensor([ids])).logits[0].detach().numpy()  # noqa: E731
    else:
        logits = {"onnxruntime": plain_session, "openvino": plain_openvino}[engine](found)
    expected = by_scipy(language_model.model, logits, PASSAGES[:4])
    assert [found.metrics[name] for name in FIGURES] == pytest.approx(expected, rel=0.02)
    assert expected[0] > 1e-6 and "128 tokens from 4 passages of the built-in text" in found.scopes[KL]
    assert all(found.metrics[f"{n}_low"] < found.metrics[n] <= found.metrics[f"{n}_high"] for n in FIGURES)


@slow
def test_rounded_weights_are_compared_with_unrounded_ones_on_the_users_texts(run, language_model, tmp_path):
    texts = [PASSAGES[0][:9], "a", PASSAGES[1][:50].strip(), PASSAGES[3][:21].strip()]
    (tmp_path / "mine.jsonl").write_text("\n".join(json.dumps({"text": each}) for each in texts))
    found = run(
        *language_model.overrides,
        "weights_dtype=bf16",
        "dataset=text",
        f"dataset.path='{tmp_path}/mine.jsonl'",
    )
    texts.remove("a")
    expected = by_scipy(language_model.model, lambda ids: np.zeros((len(ids), 96)), texts)
    assert found.metrics["generate/fp32_perplexity"] == pytest.approx(expected[3], rel=1e-5)
    assert found.metrics[KL] > 1e-6 and "41 tokens from 3 passages of mine.jsonl" in found.scopes[KL]
    assert f"{KL}_low" not in found.metrics


@slow
def test_eager_fp32_is_the_reference_and_needs_no_figure(run, language_model):
    found = run(*language_model.overrides)
    assert KL not in found.metrics and KL not in found.scopes


@slow
def test_random_weights_get_no_figure_and_the_reason(run, language_model, tmp_path):
    found = run(*language_model.overrides, "precision=bf16", "model.pretrained=false")
    assert KL not in found.metrics and "the weights are random" in found.scopes[KL]
    found = run(
        *saved(untrained("llama"), tmp_path / "random"), "precision=bf16", "benchmark.quality_tokens=32"
    )
    assert KL not in found.metrics and "no better than random weights" in found.scopes[KL]


def in_bf16():
    return untrained("llama").bfloat16()


def pruned_at_random():
    (model := untrained("llama")).lm_head.weight.data *= torch.tensor(
        np.random.default_rng().random(64) > 0.2
    )
    return model


base = functools.cache(lambda: untrained("llama"))


def around_one_base():
    return copy.copy(base())


@slow
@pytest.mark.parametrize(
    ("target", "setting", "reason"),
    [
        ("in_bf16", "precision=fp32", "returns bf16 weights"),
        ("pruned_at_random", "precision=bf16", "returns other weights at each call"),
        ("around_one_base", "weights_dtype=bf16", "shares its weights between calls"),
    ],
)
def test_a_model_that_cannot_be_built_again_in_fp32_gets_no_figure(
    run, language_model, tmp_path, target, setting, reason
):
    (tmp_path / "texts.txt").write_text(PASSAGES[0][:40])
    data = (
        "dataset=text",
        f"dataset.path='{tmp_path}/texts.txt'",
        f"dataset.tokenizer='{language_model.folder}'",
    )
    found = run("model=custom", f"model.target={__name__}.{target}", *REQUEST, *data, setting)
    assert KL not in found.metrics and reason in found.scopes[KL]


@slow
def test_a_conversion_is_scored_only_up_to_the_length_that_it_serves(run, language_model, tmp_path):
    (model := untrained("mistral", sliding_window=20)).load_state_dict(language_model.model.state_dict())
    found = run(*saved(model, tmp_path / "m"), "engine=onnxruntime", "benchmark.quality_tokens=64")
    assert found.environment["engine_max_length"] == 20 and found.metrics[KL] < 1e-9


@slow
def test_a_model_too_large_for_fp32_keeps_its_times(run, language_model, monkeypatch):
    monkeypatch.setattr(CpuDevice, "free_memory_mb", lambda *_: 0.1)
    found = run(*language_model.overrides, "weights_dtype=bf16")
    assert "generate/tpot_ms" in found.metrics and "no room for the model in fp32" in found.scopes[KL]


@slow
def test_the_comparison_does_not_lengthen_a_trials_static_cache(language_model, tmp_path):
    from runner.benchmarks.harness.block_timer import block_timers
    from runner.benchmarks.harness.context import Context
    from runner.result import Section
    from runner.runtime.devices import select
    from tests.support import run_spec

    settings = "benchmark.cache=static", "precision=bf16", "benchmark.quality_tokens=32", "gpu=cpu"
    spec, section = run_spec(*language_model.overrides, *settings), Section()
    with block_timers(Context(spec, select(spec), tmp_path), section, trial=True) as timers:
        timer = timers["generate"]
        timer.block()
        logits, cache_bytes = timer.timed.generation.inspect(next(timer.batches)[0])
    assert KL in section.metrics and cache_bytes <= 16 * 2 * 2 * 32 * 4 and len(logits) == 5


@given(st.integers(0, 2**32 - 1), st.floats(0, 3), st.floats(-50, 50))
def test_each_tokens_divergence_is_scipys_whatever_the_logits_offset(seed, noise, offset):
    generator = np.random.default_rng(seed)
    expected = 3 * generator.normal(size=(4, 20))
    own = expected + offset + noise * generator.normal(size=(4, 20))
    expected[:, 0] = -np.inf
    found = divergence.by_token(torch.tensor(own), torch.tensor(expected), torch.arange(1, 5))
    p, q = special.softmax(expected, 1), special.softmax(own, 1)
    assert found[:, 0] == pytest.approx(stats.entropy(p, q, axis=1), abs=1e-9)
    assert found[:, 2] == pytest.approx(-np.log(q[range(4), range(1, 5)]))


def test_the_intervals_hold_the_truth_although_a_texts_tokens_are_alike():
    generator, held = np.random.default_rng(0), []
    truth = [math.exp(-5 + 0.4**2 / 2), 0.8, math.exp(3), math.exp(3)]
    for _ in range(400):
        texts = []
        for _ in range(16):
            kl = generator.lognormal(-5, 0.4) * generator.exponential(size=32)
            loss = generator.gamma(9, 1 / 3) * generator.exponential(size=32)
            texts.append(np.stack([kl, generator.random(32) < generator.beta(8, 2), loss, loss], axis=1))
        found = divergence.metrics(texts)
        held.append(
            [found[f"{n}_low"] <= t <= found[f"{n}_high"] for n, t in zip(FIGURES, truth, strict=True)]
        )
    assert np.mean(held, axis=0).min() > 0.91
