"""A figure that would be wrong is measured again, or left out."""

import functools

import pytest
import torch
from PIL import Image

from runner.analysis import unranked
from runner.errors import InputError, Unsupported, WrongFigure
from runner.workers.child.failures import ending_of
from tests.benchmarks import odd_models
from tests.benchmarks.odd_models import items, own
from tests.support import TINY, codes, measured

REQUESTS = ("benchmark=latency", "benchmark.iterations=5")


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_row_of_nan_scores_is_no_hit(tmp_path, seed):
    found = measured(
        tmp_path, *own("Shares"), *items("some_blank_rows"), "benchmark=test", "batch_size=2", f"seed={seed}"
    )
    assert (
        found.metrics["test/top1"] == found.metrics["test/top5"] == 0.75
        and codes(found).count("nonfinite_output") == 1
    )


def test_minus_infinity_is_a_mask_and_no_fault(tmp_path):
    assert "nonfinite_output" not in codes(measured(tmp_path, *own("Masked", [8]), *REQUESTS))


def test_an_output_that_is_all_nan_gets_no_figure(tmp_path):
    faulty = "model.target=tests.toys.Faulty", "+model.args.fault=poison", "+model.args.in_eval=true"
    with pytest.raises(WrongFigure, match="output is not finite") as raised:
        measured(tmp_path, *TINY, *faulty, *REQUESTS)
    ending = ending_of(raised.value)
    assert (ending.status, ending.refused, ending.error) == ("failed", False, str(raised.value))


@pytest.mark.parametrize(("loss", "reduction"), [("null", "mean"), (f"{odd_models.__name__}.summed", "sum")])
@pytest.mark.parametrize("parts", [3, 4])
def test_accumulating_gives_the_whole_batchs_loss(tmp_path, loss, reduction, parts):
    x, labels = odd_models.half_labelled().tensors
    expected = torch.nn.functional.cross_entropy(odd_models.linear()(x), labels, reduction=reduction).item()
    train = "benchmark=train", "batch_size=8", "model.optimizer.lr=1e-12", f"model.loss={loss}"
    found = measured(tmp_path, *own("linear"), *items("half_labelled"), *train, f"accumulate={parts}")
    assert found.metrics["train/loss"] == pytest.approx(expected, rel=1e-5)


def test_a_loss_that_diverges_is_timed_again_without_learning(tmp_path):
    squares = "model.loss=torch.nn.MSELoss", "+model.labels={shape:[3]}", "model.optimizer.lr=1e6"
    found = measured(tmp_path, *own("linear", [4]), "benchmark=train", *squares)
    assert found.metrics["train/loss"] < 100 and found.model["optimizer_settings"]["lr"] == 1e-12
    assert any("timed again" in note for note in found.notes)


def test_a_recompilation_is_not_in_the_time(tmp_path, monkeypatch):
    from runner.benchmarks.harness.phase import Phase
    from runner.runtime.engines.pytorch.compilation import Counts

    compiled, time = [], Phase.time

    def watched(*arguments):
        before, samples = Counts.now(), time(*arguments)
        compiled.append(Counts.now().since(before).graphs)
        return samples

    monkeypatch.setattr(Phase, "time", watched)
    found = measured(tmp_path, *own("Recompiling", [4], at="[8]"), *REQUESTS)
    assert compiled == [1, 0] and any("timed again" in note for note in found.notes)
    with pytest.raises(WrongFigure, match="compiled in the timed steps, in 4 tries"):
        measured(tmp_path, *own("Recompiling", [4], at="[8,13,18,23]"), *REQUESTS)


@pytest.mark.parametrize("warmup", [1, 20])
def test_a_model_that_recompiles_until_it_is_eager_has_no_figure(tmp_path, monkeypatch, warmup):
    torch.compiler.reset()
    monkeypatch.setattr(torch, "compile", functools.partial(torch.compile, backend="eager"))
    with pytest.raises(WrongFigure, match="gives up and runs it eagerly"):
        measured(
            tmp_path, *own("CountingCalls", [4]), *REQUESTS, "compile=true", f"warmup.iterations={warmup}"
        )


def test_eager_time_is_not_given_as_compiled_time(tmp_path):
    with torch.compiler.set_stance("force_eager"), pytest.raises(Unsupported, match="produced no graph"):
        measured(tmp_path, *own("linear", [4]), *REQUESTS, "compile=true")


def test_every_call_gets_the_same_input_if_the_model_changes_it(tmp_path):
    found = measured(tmp_path, *own("Scaled", [8], notes=True), *REQUESTS)
    assert len(set(odd_models.Scaled.seen[-6:])) == 1 and odd_models.Scaled.seen[-1] > 0.1
    assert any("copies the input" in note for note in found.notes)


def test_a_loss_that_keeps_changing_its_target_is_refused(tmp_path):
    loss = f"model.loss={odd_models.__name__}.changes_its_target"
    with pytest.raises(Unsupported, match="changes its input or its target in place"):
        measured(tmp_path, *own("linear", [4]), "benchmark=train", loss)


@pytest.mark.parametrize("layer", ["lstm", "attention", "cell", "int8", "script"])
@pytest.mark.parametrize("length", [2, 5])
def test_a_module_that_reads_the_batch_as_time_is_refused(tmp_path, layer, length):
    with pytest.raises(InputError, match="first axis of its input as time"):
        measured(tmp_path, *own("TimeFirst", f"[{length},4]", layer=layer), *REQUESTS)
    found = measured(tmp_path, *own("TimeFirst", f"[{length},4]", layer=layer, transposes=True), *REQUESTS)
    assert found.metrics["latency/batch_size"] == 1


def photos(folder, colours):
    for name, colour in colours.items():
        (folder / name).mkdir(parents=True)
        for number in range(4):
            Image.new("RGB", (20, 20), colour).save(folder / name / f"{number}.png")
    return "benchmark=test", "dataset=folder", f"dataset.path='{folder}'", "batch_size=4"


def test_some_of_a_classifiers_folders_give_an_accuracy_only_with_its_class_names(tmp_path):
    test = (
        *TINY,
        "model.target=tests.toys.Brightest",
        *photos(tmp_path / "photos", {"green": "lime", "blue": "blue"}),
    )
    guessed, named = (
        measured(tmp_path, *test),
        measured(tmp_path, *test, "model.class_names=[red,green,blue]"),
    )
    assert "test/top1" not in guessed.metrics and "model.class_names" in guessed.warnings[-1].remedy
    assert named.metrics["test/top1"] == 1


def test_an_assumed_order_of_classes_that_scores_at_chance_gives_no_accuracy(tmp_path):
    test = *TINY, "model.target=tests.toys.Brightest"
    right = measured(tmp_path, *test, *photos(tmp_path / "right", {"1": "lime", "2": "blue"}))
    wrong = measured(tmp_path, *test, *photos(tmp_path / "wrong", {"1": "red", "2": "lime"}))
    assert right.metrics["test/top1"] == 1 and "No accuracy" in wrong.warnings[-1].message
    assert not [name for name in wrong.metrics if "top" in name or "scored" in name]


def test_steps_that_skip_their_update_are_not_in_the_time(tmp_path):
    train = "benchmark=train", "benchmark.iterations=5", "precision=fp16"
    found = measured(tmp_path, *own("Overflowing", [4], at="[8]"), *train)
    assert found.metrics["train/skipped_steps"] == 1 and "train: it was timed again" in found.notes[-1]
    with pytest.raises(WrongFigure, match="skipped their update, in 4 tries"):
        measured(tmp_path, *own("Overflowing", [4], at="[8,13,18,23]"), *train)


def test_sparse_gradients_are_measured_and_not_predicted(tmp_path):
    memory = *own("sparse_table"), "+model.inputs={input:{shape:[6],dtype:int64,high:50}}", "benchmark=memory"
    memory += "batch_size=2", "model.optimizer.momentum=0", "model.optimizer.weight_decay=0"
    timeline = measured(tmp_path, *memory).tables["memory_timeline"]
    assert max(row["gradients_mb"] for row in timeline) >= 12 * 4 * 4 / 1e6
    with pytest.raises(Unsupported, match="predict=false"):
        measured(tmp_path, *memory, "benchmark.predict=true")


@pytest.mark.parametrize(("name", "size", "is_ruined"), [("SmallDifference", 64, True), ("linear", 4, False)])
def test_a_job_whose_outputs_autocast_ruins_cannot_win(tmp_path, name, size, is_ruined):
    found = measured(tmp_path, *own(name, [size]), *REQUESTS, "precision=bf16")
    assert bool(unranked.why_it_cannot_win(found, "latency")) == is_ruined


def test_a_module_whose_own_cache_grows_is_refused_unless_the_work_stays_the_same(tmp_path):
    assert measured(tmp_path, *own("Remembering", [4], reads=False), *REQUESTS).metrics["latency/median_ms"]
    with pytest.raises(Unsupported, match="each call would do more work"):
        measured(tmp_path, *own("Remembering", [4], reads=True), *REQUESTS)


def test_a_prediction_counts_the_memory_that_fold_keeps(tmp_path):
    memory = *own("OverlapAdding", [1000, 4]), "benchmark=memory", "batch_size=8"
    real, fake = (measured(tmp_path, *memory, f"benchmark.predict={each}") for each in (False, True))
    assert fake.metrics["memory/predicted_peak_mb"] == pytest.approx(real.metrics["memory/peak_mb"], rel=0.02)
