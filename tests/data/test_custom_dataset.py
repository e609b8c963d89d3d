"""`dataset=custom`."""

import pytest

from runner.errors import InputError
from tests.models import own_models
from tests.models.own_models import INPUTS, SEEN, SHORT, TWO_INPUTS, dataset
from tests.models.tiny_transformers import tiny
from tests.support import measured

ORACLE = (*TWO_INPUTS, f"model.target={own_models.__name__}.Oracle")


@pytest.mark.parametrize("form", ["dict", "pair", "nested", "flat"])
@pytest.mark.slow
def test_each_usual_form_of_item_trains_and_is_scored(tmp_path, form):
    found = measured(tmp_path, *ORACLE, *dataset(form), "benchmark.iterations=4")
    assert (found.metrics["test/top1"], found.metrics["test/scored_samples"]) == (0.8, 10)
    assert found.metrics["train/samples"] == 16 and found.model["sequence_length"] == 6


@pytest.mark.slow
def test_worker_processes_give_the_same_items_under_their_declared_names(tmp_path):
    names = "model.inputs={extra:{shape:[4]},ids:{shape:[6],dtype:int64}}"
    found = measured(tmp_path, *ORACLE, names, *dataset("flat", "dataset.workers=2"), "benchmark=test")
    assert found.metrics["test/top1"] == 0.8 and list(found.model["inputs"]) == ["extra", "ids"]


@pytest.mark.slow
def test_without_labels_there_is_no_accuracy(tmp_path):
    found = measured(tmp_path, *ORACLE, INPUTS, *dataset("unlabelled"), "benchmark.iterations=2")
    assert "test/top1" not in found.metrics and "random targets" in found.scopes["train"]


@pytest.mark.slow
def test_masks_reach_the_loss_from_the_training_split(tmp_path):
    model = (
        "model=custom",
        f"model.target={own_models.__name__}.Masks",
        f"model.loss={own_models.__name__}.watched_loss",
    )
    found = measured(tmp_path, *model, *SHORT, *dataset("masks"), "benchmark.iterations=2")
    assert SEEN[-1][1].eq(1).all() and found.model["input_size"] == [3, 5, 5]
    assert found.metrics["test/images"] == 10 and "test/top1" not in found.metrics


def test_latency_gives_the_loading_apart(tmp_path):
    found = measured(
        tmp_path, *ORACLE, *dataset("dict"), "benchmark=latency", "benchmark.iterations=3"
    ).metrics
    assert found["latency/end_to_end_samples_per_s"] < found["latency/network_samples_per_s"]


def sentences(length):
    import torch

    return [{"input_ids": torch.arange(length), "attention_mask": torch.ones(length, dtype=int)}] * 4


@pytest.mark.slow
def test_a_language_model_trains_on_its_own_input_at_the_datasets_length(tmp_path):
    data = (
        "dataset=custom",
        f"dataset.target={__name__}.sentences",
        "dataset.workers=0",
        "benchmark.iterations=2",
    )
    found = measured(tmp_path, *tiny(tmp_path, "gpt2", 0), *data, "+dataset.args.length=11")
    assert found.model["sequence_length"] == 11 and found.metrics["train/loss"] > 3
    with pytest.raises(InputError, match="at most 24 tokens, and a sample has 25"):
        measured(tmp_path, *tiny(tmp_path, "gpt2", 0), *data, "+dataset.args.length=25")


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (dataset("bad label"), "has label 3, but the model has 3 classes"),
        (dataset("objects"), "Return tensors, arrays or numbers"),
        (dataset("dict", "+dataset.args.count=0"), "empty dataset"),
        (dataset("dict", "+dataset.args.size=1"), r"\+dataset.args.NAME"),
        (
            dataset("dict", "model.inputs={words:{shape:[6]}}"),
            "has words, but the dataset's items have ids, extra",
        ),
        (
            ("dataset=custom", "dataset.target=torch.utils.data.ChainDataset", "+dataset.args.datasets=[]"),
            "__len__ and __getitem__",
        ),
        (("dataset=custom", "dataset.target=nowhere.items"), "dataset.target=nowhere.items"),
    ],
)
@pytest.mark.slow
def test_a_dataset_that_cannot_be_used_says_why(tmp_path, overrides, message):
    with pytest.raises(InputError, match=message):
        measured(tmp_path, *ORACLE, *overrides, "benchmark=test")


@pytest.mark.slow
def test_items_with_the_ignored_label_are_not_scored(tmp_path):
    found = measured(tmp_path, *ORACLE, *dataset("ignored"), "benchmark=test")
    assert found.metrics["test/top1"] == 0.8 and "test/top1_low" not in found.metrics
    assert found.metrics["test/scored_samples"] == found.metrics["test/set_samples"] == 5
    assert "test/top1" not in measured(tmp_path, *ORACLE, *dataset("all ignored"), "benchmark=test").metrics


@pytest.mark.slow
def test_a_column_of_class_numbers_is_scored(tmp_path):
    found = measured(tmp_path, *ORACLE, *dataset("column"), "benchmark.iterations=2")
    assert found.metrics["test/top1"] == 0.8 and found.model["loss"] == "cross-entropy"


def text(tmp_path, kind, form, *rest):
    data = "dataset=custom", f"dataset.target={own_models.__name__}.text", f"+dataset.args.form={form}"
    return measured(
        tmp_path, *tiny(tmp_path, kind), *data, "dataset.workers=0", *(rest or ["benchmark.iterations=2"])
    )


@pytest.mark.parametrize(("kind", "form"), [("gpt2", "bare"), ("t5", "translation"), ("whisper", "speech")])
@pytest.mark.slow
def test_a_transformers_model_trains_and_tests_on_its_usual_items(tmp_path, kind, form):
    found = text(tmp_path, kind, form)
    assert found.metrics["train/loss"] > 0 and found.metrics["test/samples"] == 4


@pytest.mark.parametrize(
    ("kind", "form", "message"),
    [("gpt2", "unknown words", "id 103.* 0 to 49"), ("t5", "unlabelled", "labels or decoder_input_ids")],
)
@pytest.mark.slow
def test_items_that_a_transformers_model_cannot_take_are_refused(tmp_path, kind, form, message):
    with pytest.raises(InputError, match=message):
        text(tmp_path, kind, form)


@pytest.mark.slow
def test_an_encoder_decoder_without_a_head_gets_its_decoder_s_input_from_the_labels(tmp_path):
    found = text(tmp_path, "t5", "translation", "model.task=feature-extraction", "benchmark=test")
    assert found.metrics["test/samples"] == 4
