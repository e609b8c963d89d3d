"""A user's model with its own inputs, labels, loss, optimizer and type of weights."""

import copy

import pytest
import torch
from torch.nn import functional

from runner import models
from runner.benchmarks.harness import input_bound
from runner.errors import InputError
from runner.inputs.batches import Batch
from runner.models.detection.priors import PriorBox
from runner.models.layers.normalization import Scale
from runner.reporting.heading import heading
from runner.result import Samples
from runner.runtime.devices import select
from runner.runtime.engines.pytorch.steps import Training
from tests.data.support import tree, voc_tree
from tests.models import own_models
from tests.models.own_models import INPUTS, SEEN, SHORT, TWO_INPUTS
from tests.support import TINY, codes, make_result, measured, run_spec

FEW = ("benchmark.iterations=2", "benchmark.images=6")
LOSS = f"model.loss={own_models.__name__}.watched_loss"
MASKS = ("model=custom", f"model.target={own_models.__name__}.Masks", "model.input_size=[3,8,8]", *SHORT)


def test_named_inputs_have_their_type_and_range():
    made = models.build(run_spec(*TWO_INPUTS, INPUTS).model).signature.inputs(100, torch.Generator())
    assert made["ids"].unique().tolist() == [3, 4, 5, 6, 7, 8] and made["ids"].shape == (100, 6)
    assert made["extra"].dtype == torch.float32 and 0 <= made["extra"].min() < made["extra"].max() < 1


@pytest.mark.parametrize(("unit", "rates"), [("auto", {"tokens", "samples"}), ("samples", {"samples"})])
@pytest.mark.slow
def test_throughput_is_in_the_models_own_unit(tmp_path, unit, rates):
    found = measured(tmp_path, *TWO_INPUTS, INPUTS, f"model.unit={unit}", *FEW)
    assert {
        name[6:-6] for name in found.metrics if name.startswith("train/") and name.endswith("s_per_s")
    } == rates
    assert found.metrics["test/samples"] == 6 and found.model["inputs"] == {"ids": [6], "extra": [4]}
    assert not [name for name in found.metrics if "image" in name]


def test_an_image_model_has_samples_per_second_too(tmp_path):
    found = measured(tmp_path, *TINY, *FEW).metrics
    assert found["test/samples_per_s"] == found["test/images_per_s"]


@pytest.mark.parametrize("dtype", ["fp32", "bf16"])
@pytest.mark.slow
def test_the_loss_gets_the_described_labels_in_the_weights_type(tmp_path, dtype):
    labels = "model.labels={shape:[1,8,8],low:2,high:3}"
    found = measured(tmp_path, *MASKS, labels, LOSS, f"weights_dtype={dtype}", *FEW)
    output, target = SEEN[-1]
    assert output.dtype == target.dtype == {"fp32": torch.float32, "bf16": torch.bfloat16}[dtype]
    assert target.shape == (4, 1, 8, 8) and target.min() >= 2 and found.metrics["train/loss"] > 100
    assert "watched_loss" in found.scopes["train"] and not any("stand-in" in note for note in found.notes)
    assert found.environment["precision"] == dtype and "weight_type" not in codes(found)


@pytest.mark.slow
@pytest.mark.parametrize("loader", ["fast", "torch"])
def test_stored_images_arrive_in_the_weights_type_with_the_described_labels(tmp_path, loader):
    tree(tmp_path / "set")
    data = ("dataset=folder", f"dataset.path={tmp_path}/set", f"dataset.loader={loader}", "dataset.workers=0")
    found = measured(
        tmp_path, *MASKS, "model.labels={shape:[1,8,8]}", LOSS, "weights_dtype=bf16", *data, *FEW
    )
    assert SEEN[-1][1].shape == (4, 1, 8, 8) and "random targets" in found.scopes["train"]


@pytest.mark.slow
def test_a_detector_runs_with_bf16_weights(tmp_path, monkeypatch):
    voc_tree(tmp_path / "voc")
    model = ("model=yolov2", "model.input_size=[3,32,32]", "model.classes=20", "weights_dtype=bf16", *SHORT)
    # Without AVX-512, bf16 is very slow, so it takes the fewest steps.
    few = ("batch_size=2", "benchmark.iterations=1", "benchmark.images=2", "warmup.iterations=1")
    monkeypatch.setattr(input_bound, "time_compute_alone", lambda *_: Samples([1.0] * 3, [2] * 3, [], 3.0))
    found = measured(tmp_path, *model, "dataset=voc", f"dataset.path={tmp_path}/voc", *few)
    assert found.metrics["train/loss"] > 0 and "test/map" in found.metrics


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize("cached", [False, True])
def test_half_precision_weights_do_not_round_the_prior_boxes(dtype, cached):
    layer, maps = PriorBox([(21, 21)]), (torch.zeros(1, 1, 38, 38), torch.zeros(1, 3, 300, 300))
    exact = (layer if cached else copy.deepcopy(layer))(*maps)
    assert torch.equal(layer.to(dtype)(*maps).float(), exact)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_a_scale_layer_with_half_precision_weights_does_not_shrink_its_input(dtype):
    layer = Scale([1], bias=True).to(dtype)
    layer.bias.data.fill_(-1)
    assert layer(torch.ones(1, 1, 2, 2, dtype=dtype)).abs().max() == 0


@pytest.mark.slow
def test_a_loss_class_makes_a_regression_of_a_classifier(tmp_path):
    found = measured(
        tmp_path, *TWO_INPUTS, INPUTS, "model.labels={shape:[3]}", "model.loss=torch.nn.L1Loss", *FEW
    )
    assert found.model["task"] == "other" and "L1Loss" in found.scopes["train"]


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("AdamW", lambda weights: torch.optim.AdamW(weights, 0.01, weight_decay=0.0005, eps=0.1)),
        (
            "rmsprop",
            lambda weights: torch.optim.RMSprop(weights, 0.01, weight_decay=0.0005, eps=0.1, momentum=0.9),
        ),
        (
            "torch.optim.Adagrad",
            lambda weights: torch.optim.Adagrad(weights, 0.01, weight_decay=0.0005, eps=0.1),
        ),
    ],
)
def test_any_optimizer_steps_as_in_a_bare_loop(name, reference):
    spec = run_spec(*TINY, "gpu=cpu", f"model.optimizer.name={name}", "+model.optimizer.args.eps=0.1")
    network, batch = models.build(spec.model), Batch.of_images(torch.randn(4, 3, 16, 16), torch.arange(4))
    training, optimizer = (
        Training(network, spec, select(spec)),
        reference((twin := copy.deepcopy(network.module)).parameters()),
    )
    for _ in range(3):
        training.step(batch)
        optimizer.zero_grad()
        functional.cross_entropy(twin(batch.inputs), batch.target).backward()
        optimizer.step()
    torch.testing.assert_close(network.module.state_dict(), twin.state_dict())


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ([], "does not take model.input_size.*model.inputs"),
        (["model.inputs={id:{shape:[6]},extra:{shape:[4]}}"], "unexpected keyword argument 'id'"),
        ([INPUTS.replace("high:9", "low:9,high:20").replace("low:3,", "")], "index out of range"),
        ([INPUTS.replace("int64", "int8").replace("high:9", "high:200")], "int8 holds only"),
        ([INPUTS, "model.labels={shape:[3]}"], "needs a loss"),
        ([INPUTS, "model.labels={shape:[],dtype:int64,high:4}"], "classes run from 0 to 2"),
        ([INPUTS, f"model.loss={own_models.__name__}.loss_of_each"], r"returned shape \[4\]"),
        ([INPUTS, "model.loss=nowhere.loss"], "model.loss=nowhere.loss: No module"),
        ([INPUTS, "model.optimizer.name=adamww"], "Did you mean adamw"),
        ([INPUTS, "model.optimizer.name=lbfgs"], "many times in each step"),
        ([INPUTS, "+model.optimizer.args.betas=1"], "unexpected keyword argument 'betas'"),
        ([INPUTS, "model.optimizer.name=rprop", "fused_optimizer=true"], "no fused form"),
        ([INPUTS, "dataset=folder", "dataset.path=."], "this model takes other inputs"),
    ],
)
@pytest.mark.slow
def test_what_does_not_fit_is_named(tmp_path, overrides, message):
    with pytest.raises(InputError, match=message):
        measured(tmp_path, *TWO_INPUTS, *overrides, *FEW)


def test_folding_and_the_operator_suite_take_named_inputs(tmp_path, fixed_ceilings):
    named = (*MASKS, "model.inputs={images:{shape:[3,8,8]}}")
    found = measured(tmp_path, *named, "benchmark=latency", "benchmark.iterations=2", "fold_batch_norm=true")
    assert found.metrics["model/folded_layers"] == 1
    suite = ("benchmark=operators", "benchmark.shapes=model", "budget_s=0.01")
    assert [row["name"] for row in measured(tmp_path, *TWO_INPUTS, INPUTS, *suite).tables["operators"]] == [
        "out"
    ]


def own(name, *more):
    return "model=custom", f"model.target={own_models.__name__}.{name}", *SHORT, *more


@pytest.mark.parametrize("how", ["wrapped", "in place", "forward"])
@pytest.mark.slow
def test_a_model_that_compiles_itself_is_labelled_so(tmp_path, how):
    torch.compiler.reset()
    step = "model.input_size=[8]", "benchmark=latency", "benchmark.iterations=2"
    found = measured(tmp_path, *own("compiled", f"+model.args.how={how}"), *step)
    assert "compiled by the model's own code" in heading(make_result(environment=found.environment))
    assert "compiled_by_model" not in measured(tmp_path, *own("vector"), *step).environment


@pytest.mark.slow
def test_a_lone_input_of_ids_has_a_length_whatever_its_name(tmp_path):
    inputs = "model.inputs={idx:{shape:[7],dtype:int64}}"
    found = measured(tmp_path, *own("Words", inputs), "benchmark=latency", "benchmark.iterations=2")
    assert found.model["sequence_length"] == 7


@pytest.mark.parametrize(("model", "target"), [(MASKS, "no target"), (TINY, r"int64 of shape \[\d+\]")])
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Using a target size")
def test_a_loss_that_lacks_its_labels_names_the_remedy(tmp_path, model, target):
    with pytest.raises(InputError, match=f"It was given .*{target}.*model.labels"):
        measured(tmp_path, *model, "model.loss=torch.nn.MSELoss", "benchmark=train", "batch_size=3")


@pytest.mark.parametrize("how", ["dynamic", "recurrent", "torchao"])
@pytest.mark.filterwarnings("ignore:torch.ao.quantization", "ignore:torch.quantize_per_tensor")
@pytest.mark.slow
def test_a_module_that_its_factory_quantized_has_int8_weights(tmp_path, how):
    model = own("quantized", f"+model.args.how={how}", "model.input_size=[2,64]")
    found = measured(tmp_path, *model, "benchmark=latency", "benchmark.iterations=2")
    assert found.model["weight_type"] == "int8" and found.model["total_parameters"] >= 64 * 64
    # torchao's weight-only int8 casts its weights up for each product.
    assert found.environment["precision"] == ("fp32" if how == "torchao" else "int8")
