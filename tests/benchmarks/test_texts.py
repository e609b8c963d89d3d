"""Samples of different lengths: padding changes no answer, and is counted apart."""

import contextlib
import statistics
from unittest import mock

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from runner.benchmarks.harness.block_timer import block_timers
from runner.benchmarks.harness.context import Context
from runner.data.lengths import Lengths
from runner.errors import InputError, Unsupported
from runner.result import Section
from runner.runtime.clocks import HostClock
from runner.runtime.devices import CpuDevice
from tests import toys
from tests.models.tiny_transformers import as_lines, random_texts, with_tokenizer
from tests.support import codes, measured, run_spec

TEXTS = random_texts(30)
TOKENS = sum(len(ids) for _, ids in TEXTS)
NAMES = {"id2label": {"0": "GOOD", "1": "BAD", "2": "UGLY"}, "initializer_range": 1.0}
CUSTOM = "dataset=custom", "dataset.target=tests.benchmarks.sequence_toys.texts", "dataset.workers=0"
BY_LENGTH = "model=custom", "model.target=tests.benchmarks.sequence_toys.ByLength"


def alone(model):
    """Each text's class, with no padding anywhere."""
    with torch.no_grad():
        return [model(torch.tensor([ids])).logits.argmax().item() for _, ids in TEXTS]


@pytest.mark.parametrize(("kind", "architecture"), [("bert", "Bert"), ("gpt2", "GPT2")])
def test_a_classifier_gets_the_accuracy_that_each_text_has_alone(tmp_path, kind, architecture):
    model, chosen = with_tokenizer(
        tmp_path, kind, architectures=[f"{architecture}ForSequenceClassification"], **NAMES
    )
    classes = alone(model)
    assert len(set(classes)) > 1
    labels = [["good", "bad", "ugly"][(each + (at < 6)) % 3] for at, each in enumerate(classes)]
    rows = (f"{label};{text}" for label, (text, _) in zip(labels, TEXTS, strict=True))
    (tmp_path / "a.csv").write_text("\n".join(["Label;Text", *rows]))
    found = measured(tmp_path, *chosen, f"dataset.path='{tmp_path}/a.csv'", "benchmark=test", "batch_size=8")
    assert found.scored["test"][6:] == "1" * 24 and found.metrics["test/top1"] == 24 / 30
    assert found.metrics["test/tokens"] == TOKENS and "test/gflop_per_s" not in found.metrics
    assert found.metrics["test/tokens_per_s"] == pytest.approx(TOKENS / found.metrics["test/seconds"])


def test_padding_and_truncation_are_counted(tmp_path):
    _, chosen = with_tokenizer(tmp_path, "bert")
    overrides = as_lines(tmp_path, TEXTS), "dataset.max_length=12", "benchmark=test", "batch_size=30"
    found, lengths = measured(tmp_path, *chosen, *overrides), np.array([len(ids) for _, ids in TEXTS])
    kept = np.minimum(lengths, 12).sum()
    assert found.metrics["test/padding_share"] == pytest.approx(1 - kept / (30 * 12))
    assert found.metrics["test/truncated_samples"] == (lengths > 12).sum()
    assert found.metrics["test/truncated_tokens"] == TOKENS - kept == TOKENS - found.metrics["test/tokens"]


@pytest.mark.parametrize("padding", [[], ["+dataset.args.padded_to=22"]])
def test_a_custom_dataset_is_masked_and_counted_in_the_same_way(tmp_path, padding):
    model, chosen = with_tokenizer(tmp_path, "bert", **NAMES)
    labels = f"+dataset.args.labels={alone(model)}"
    found = measured(tmp_path, *chosen[:-2], *CUSTOM, labels, *padding, "benchmark=test", "batch_size=30")
    assert found.metrics["test/top1"] == 1 and found.metrics["test/tokens"] == TOKENS
    assert found.metrics["test/padding_share"] == pytest.approx(1 - TOKENS / 30 / (22 if padding else 20))


@pytest.mark.parametrize("batch_size", [1, 4])
def test_a_model_whose_answers_padding_changes_has_no_accuracy(tmp_path, batch_size):
    labels = f"+dataset.args.labels={[0] * 30}"
    found = measured(tmp_path, *BY_LENGTH, *CUSTOM, labels, "benchmark=test", f"batch_size={batch_size}")
    assert ("test/top1" in found.metrics) == ("padding_matters" not in codes(found)) == (batch_size == 1)


@pytest.mark.parametrize("batch_size", [1, 4])
def test_images_of_different_sizes_are_not_padded(tmp_path, batch_size):
    data = "dataset=custom", "dataset.target=tests.benchmarks.sequence_toys.images"
    with pytest.raises(InputError, match="differ in shape"):
        measured(
            tmp_path,
            "model=custom",
            "model.target=tests.toys.tiny",
            *data,
            "benchmark=test",
            f"batch_size={batch_size}",
        )


def test_a_language_model_s_loss_leaves_out_the_padding(tmp_path):
    model, chosen = with_tokenizer(
        tmp_path, "gpt2", initializer_range=1.0, resid_pdrop=0, embd_pdrop=0, attn_pdrop=0
    )
    steps = "benchmark=train", "benchmark.iterations=1", "batch_size=30", "model.optimizer.lr=1e-12"
    found = measured(tmp_path, *chosen, as_lines(tmp_path, TEXTS), *steps)
    losses = [model(ids := torch.tensor([each]), labels=ids).loss.item() for _, each in TEXTS]
    expected = np.average(losses, weights=[len(ids) - 1 for _, ids in TEXTS])
    assert found.metrics["train/loss"] == pytest.approx(expected, rel=1e-4)


def test_prompts_are_padded_on_the_left_and_cut_to_leave_room_for_the_answer(tmp_path, fixed_ceilings):
    model, chosen = with_tokenizer(tmp_path, "gpt2")
    masks, real = [], type(model).generate

    def generate(self, **given):
        masks.append(given["attention_mask"])
        return real(self, **given)

    requests = "benchmark=generate", "benchmark.iterations=10", "benchmark.new_tokens=8", "batch_size=3"
    with mock.patch.object(type(model), "generate", generate):
        found = measured(tmp_path, *chosen, as_lines(tmp_path, TEXTS), *requests)
    assert all(mask[:, -1].all() for mask in masks) and not all(mask.all() for mask in masks)
    assert found.metrics["generate/prompt_tokens"] == statistics.fmean(min(len(ids), 16) for _, ids in TEXTS)
    assert "generate/prefill_gflop_per_s" not in found.metrics


def test_layers_and_memory_describe_the_longest_batch(tmp_path):
    _, chosen = with_tokenizer(tmp_path, "bert")
    found = measured(tmp_path, *chosen, as_lines(tmp_path, TEXTS), "benchmark=memory", "batch_size=2")
    assert found.model["sequence_length"] == 20 and "lengths" not in found.model
    predicted = measured(
        tmp_path,
        *chosen,
        as_lines(tmp_path, TEXTS),
        "benchmark=memory",
        "batch_size=2",
        "benchmark.predict=true",
    )
    assert predicted.model["sequence_length"] == 20
    assert predicted.metrics["memory/predicted_peak_mb"] == pytest.approx(
        found.metrics["memory/peak_mb"], rel=0.02
    )


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["onnxruntime", "openvino"])
def test_an_embedder_s_agreement_is_that_of_its_pooled_outputs(tmp_path, shared_engine_cache, engine):
    import onnxruntime

    model, chosen = with_tokenizer(tmp_path, "bert", architectures=["BertModel"], initializer_range=0.5)
    (pooling := tmp_path / "tiny bert/1_Pooling").mkdir()
    (pooling / "config.json").write_text(
        '{"pooling_mode_mean_tokens": true, "pooling_mode_cls_token": false}'
    )
    settings = f"engine={engine}", shared_engine_cache, "benchmark=latency", "benchmark.iterations=30"
    if engine == "openvino":
        found = measured(tmp_path, *chosen, as_lines(tmp_path, TEXTS), *settings)
        assert (
            found.metrics["engine/output_error"] < 1e-4
            and found.metrics["latency/arithmetic_share/fp32"] == 1
        )
        return
    found = measured(tmp_path, *chosen, as_lines(tmp_path, TEXTS), *settings, "quantize=int8")
    session, cosines = onnxruntime.InferenceSession(found.environment["engine_files"][0]), []
    for ids in (np.array([ids]) for _, ids in TEXTS):
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        a, b = session.run(None, given)[0][0].mean(0), model(torch.tensor(ids))[0][0].mean(0).detach().numpy()
        cosines.append(a @ b / np.linalg.norm(a) / np.linalg.norm(b))
    assert 1 - found.metrics["engine/cosine"] == pytest.approx(1 - np.mean(cosines), rel=0.02)
    assert found.metrics["engine/min_cosine"] == pytest.approx(min(cosines), abs=1e-4) != 1


def test_new_lengths_are_not_compiled_on_the_clock(tmp_path):
    real = torch.compile
    with mock.patch(
        "torch.compile", lambda module, mode, dynamic: real(module, backend="eager", dynamic=dynamic)
    ):
        model = "model=custom", "model.target=tests.engines.toys.Bag"
        found = measured(
            tmp_path, *model, *CUSTOM, "compile=true", "benchmark=latency", "benchmark.iterations=30"
        )
    assert found.metrics["latency/shapes_warmed_up"] == len({len(ids) for _, ids in TEXTS}) > 8
    assert not any("timed again" in note for note in found.notes) and "noisy" not in codes(found)


@pytest.mark.parametrize(
    ("benchmark", "statistic"), [("test", statistics.fmean), ("latency", statistics.median)]
)
def test_every_block_of_paired_timing_stands_for_the_whole_set(tmp_path, benchmark, statistic):
    args = "+model.args.fixed=0.01", "+model.args.each=0.001", "+model.args.planted=true"
    spec = run_spec(*BY_LENGTH, *args, *CUSTOM, f"benchmark={benchmark}", "batch_size=1", "warmup.seconds=0")
    with contextlib.ExitStack() as stack:
        for name in ("clock", "latency_clock"):
            stack.enter_context(
                mock.patch.object(CpuDevice, name, lambda _: HostClock(now=toys._planted_time))
            )
        timer = stack.enter_context(block_timers(Context(spec, CpuDevice(), tmp_path), Section()))[benchmark]
        blocks = [timer.block(seconds) for seconds in (0, 0.05, 0.3, 0)]
    expected = statistic(0.01 + 0.001 * len(ids) for _, ids in TEXTS)
    assert blocks == pytest.approx([expected] * 4, rel=0.03)


@given(st.floats(0.1, 1.0), st.sampled_from([1, 2, 8, 32]), st.integers(0, 100))
def test_typical_batches_have_the_mean_padded_length(spread, size, seed):
    generator = np.random.default_rng(seed)
    lengths = np.clip(generator.lognormal(4, spread, 2000), 1, 512).astype(int)
    typical = Lengths(np.arange(2000), lengths, lengths).typical_batches(size)
    expected = generator.choice(lengths, (5000, size)).max(axis=1).mean()
    assert np.mean([lengths[each].max() for each in typical]) == pytest.approx(expected, rel=0.08)


def test_a_model_with_no_tokenizer_or_no_use_for_text_is_refused(tmp_path):
    _, chosen = with_tokenizer(tmp_path, "t5")
    with pytest.raises(Unsupported, match="decoder needs target texts"):
        measured(tmp_path, *chosen, as_lines(tmp_path, TEXTS), "benchmark=test")
    with pytest.raises(InputError, match="tokenizer"):
        measured(
            tmp_path, *with_tokenizer(tmp_path, "bert")[1][:-1], as_lines(tmp_path, TEXTS), "benchmark=test"
        )


def test_texts_without_a_label_are_trained_on_but_not_scored(tmp_path):
    _, chosen = with_tokenizer(tmp_path, "bert")
    (tmp_path / "a.csv").write_text("text,label\nw1 w2,0\nw3,\nw4 w5 w6,-1\n")
    found = measured(
        tmp_path, *chosen, f"dataset.path='{tmp_path}/a.csv'", "batch_size=1", "benchmark.iterations=3"
    )
    assert found.metrics["train/loss"] > 0 and found.metrics["test/scored_samples"] == 1


@pytest.mark.parametrize(("model", "padded_to"), [("Masked", "null"), ("Masked", 22), ("PassesOn", "null")])
def test_the_mask_reaches_a_model_and_the_count_whatever_form_the_items_have(tmp_path, model, padded_to):
    own = "model=custom", f"model.target=tests.benchmarks.sequence_toys.{model}", "model.unit=tokens"
    items = (
        *CUSTOM,
        "dataset.target=tests.benchmarks.sequence_toys.tuples",
        f"+dataset.args.padded_to={padded_to}",
    )
    found = measured(tmp_path, *own, *items, "benchmark=test", "batch_size=6")
    assert found.metrics["test/tokens"] == TOKENS and "test/top1" in found.metrics


@pytest.mark.parametrize("head", ["TokenClassification", "QuestionAnswering", "SequenceClassification"])
def test_a_model_without_a_class_for_each_text_trains(tmp_path, head):
    labels = {"num_labels": 1} if head.startswith("Sequence") else {}
    _, chosen = with_tokenizer(tmp_path, "bert", architectures=[f"BertFor{head}"], **labels)
    found = measured(
        tmp_path, *chosen, as_lines(tmp_path, TEXTS), "benchmark=train", "benchmark.iterations=3"
    )
    assert found.metrics["train/loss"] > 0 and "arbitrary targets" in found.scopes["train"]
