"""`model=transformers`, on tiny configs."""

import importlib.util
import json
import math
import os
import sys

import pytest
import torch

import runner
from runner import models
from runner.analysis import ranking
from runner.errors import InputError, Unsupported
from runner.models.network import BuildOptions
from runner.reporting.html import sweep_plots
from runner.reporting.report import Report
from tests.data.support import tree
from tests.models.tiny_transformers import tiny
from tests.support import codes, command, make_result, measured, results_in, run_spec

pytestmark = pytest.mark.slow

FEW = ("benchmark.iterations=2", "benchmark.images=3")


def network(*overrides, **options):
    return models.build(run_spec(*overrides).model, BuildOptions(**options))


@pytest.mark.parametrize(
    ("kind", "task", "unit", "choices"),
    [
        ("bert", "auto", "tokens", 2),
        ("bert", "token-classification", "tokens", 2),
        ("bert", "question-answering", "tokens", 8),
        ("bert", "feature-extraction", "tokens", None),
        ("roberta", "auto", "tokens", 50),
        ("gpt2", "auto", "tokens", 50),
        ("gpt2", "text-classification", "tokens", 2),
        ("llama", "auto", "tokens", 50),
        ("t5", "auto", "tokens", None),
        ("bart", "auto", "tokens", 3),
        ("vit", "auto", "images", 2),
        ("segformer", "auto", "images", 2),
        ("yolos", "auto", "images", None),
        ("whisper", "auto", "samples", 50),
        ("wav2vec2", "auto", "samples", None),
        ("wav2vec2", "audio-classification", "samples", 2),
        ("clip", "auto", "samples", None),
    ],
)
def test_every_task_trains_on_its_own_loss_and_tests(tmp_path, kind, task, unit, choices):
    found = measured(tmp_path, *tiny(tmp_path, kind), f"model.task={task}", "model.audio_seconds=0.5", *FEW)
    rates = {name.split("/")[1] for name in found.metrics if name.endswith("s_per_s")}
    assert rates == {"samples_per_s", f"{unit}_per_s"} and "AdamW" in found.scopes["train"]
    assert found.metrics["train/loss"] > 0 and "nonfinite_output" not in codes(found)
    if choices:  # An untrained model guesses evenly.
        assert found.metrics["train/loss"] == pytest.approx(math.log(choices), rel=0.15)
    if unit == "tokens":
        assert found.metrics["test/tokens_per_s"] == pytest.approx(8 * found.metrics["test/samples_per_s"])


@pytest.mark.parametrize("changes", [{"num_labels": 1}, {"problem_type": "multi_label_classification"}])
def test_regression_and_multiple_labels_have_no_top_1(tmp_path, changes):
    found = measured(tmp_path, *tiny(tmp_path, "bert", **changes), *FEW)
    assert found.model["task"] == "other" and found.metrics["train/loss"] > 0


def test_inputs_hold_no_special_token_and_cover_the_vocabulary(tmp_path):
    ids = network(*tiny(tmp_path, "t5")).signature.inputs(200, torch.Generator())["input_ids"]
    assert ids.unique().tolist() == list(range(2, 50))


def test_fp32_is_fp32_whatever_the_config_says_and_bf16_is_built_as_bf16(tmp_path):
    assert network(*tiny(tmp_path, "llama")).module.dtype == torch.float32
    found = measured(tmp_path, *tiny(tmp_path, "llama"), "weights_dtype=bf16", *FEW)
    assert (found.environment["precision"], found.model["weight_type"]) == ("bf16", "bf16")
    assert "weight_type" not in codes(found)


def test_a_large_model_is_built_straight_on_its_device_in_its_type(tmp_path):
    huge = tiny(tmp_path, "llama", hidden_size=2**17, intermediate_size=2**18, vocab_size=1000)
    built = network(*huge, device=torch.device("meta"), dtype=torch.bfloat16)
    assert built.total_parameters > 10**11
    assert {(each.device.type, each.dtype) for each in built.module.parameters()} == {
        ("meta", torch.bfloat16)
    }


def test_weights_are_loaded_only_when_asked_for(tmp_path):
    overrides = tiny(tmp_path, "bert")
    (saved := network(*overrides).module).save_pretrained(tmp_path / "tiny bert")
    random, loaded = network(*overrides), network(*overrides, "model.pretrained=true")
    assert torch.equal(loaded.module.classifier.weight, saved.classifier.weight) and loaded.trained
    assert not torch.equal(random.module.classifier.weight, saved.classifier.weight) and not random.trained
    other_head = network(*overrides, "model.pretrained=true", "model.task=question-answering")
    assert not other_head.trained and "qa_outputs" in other_head.notes[0]


def test_a_vision_model_reads_images_with_its_own_preprocessing_and_class_names(tmp_path):
    overrides = tiny(tmp_path, "vit", 0, id2label={0: "b", 1: "a"})
    settings = {"image_mean": [0.5] * 3, "image_std": [0.25] * 3, "size": 16, "resample": 3}
    (tmp_path / "tiny vit/preprocessor_config.json").write_text(json.dumps(settings))
    built = network(*overrides)
    assert (built.preprocess.std[0], built.preprocess.fit, built.task.names) == (63.75, "warp", ("b", "a"))
    tree(tmp_path / "set")
    found = measured(tmp_path, *overrides, "benchmark=test", "dataset=folder", f"dataset.path={tmp_path}/set")
    assert found.metrics["test/scored_images"] == 10


@pytest.mark.parametrize(("kind", "longest"), [("gpt2", 24), ("roberta", 22), ("whisper", 24)])
def test_the_longest_sequence_runs_and_one_more_is_refused(tmp_path, kind, longest):
    latency = ("benchmark=latency", "benchmark.iterations=1")
    assert measured(tmp_path, *tiny(tmp_path, kind, longest), *latency).metrics["latency/samples_per_s"] > 0
    with pytest.raises(Unsupported, match=f"at most {longest} tokens"):
        measured(tmp_path, *tiny(tmp_path, kind, longest + 1), *latency)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("model.task=image-classification", "cannot do image-classification.*fill-mask"),
        ("+model.args.num_hiden_layers=1", "Did you mean num_hidden_layers"),
        ("+model.args.hidden_size=15", "15"),
        ("model.attention=flash_attention_2", "needs the flash_attn package"),
        ("model.pretrained=true", "Could not load the weights"),
        ("model.inputs={input_ids:{shape:[4],dtype:int64,high:51}}", "ids are from 0 to 49"),
    ],
)
def test_bad_settings_are_named(tmp_path, override, message):
    with pytest.raises(InputError, match=message):
        network(*tiny(tmp_path, "bert"), override)


def test_a_folder_without_a_config_is_named(tmp_path):
    with pytest.raises(InputError, match="Could not load the config"):
        network("model=transformers", f"model.name={tmp_path}")


def test_no_code_from_the_repository_runs(tmp_path):
    overrides = tiny(tmp_path, "bert", model_type="mine", auto_map={"AutoConfig": "mine.Config"})
    (tmp_path / "tiny bert/mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(Unsupported, match="which Runner does not run"):
        network(*overrides)
    assert not (tmp_path / "ran").exists()


def test_a_config_cannot_choose_a_kernel_from_the_hub(tmp_path):
    overrides = tiny(
        tmp_path, "llama", attn_implementation="someone/kernel", _attn_implementation="someone/kernel"
    )
    assert network(*overrides).details["attention"] == "sdpa" and os.environ["USE_HUB_KERNELS"] == "0"
    assert network(*overrides, "model.attention=eager").details["attention"] == "eager"


def test_a_missing_extra_is_named(monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda name: None if name == "transformers" else find(name)
    )
    monkeypatch.delitem(sys.modules, "runner.models.transformers", raising=False)
    with pytest.raises(InputError, match=r"^model=transformers needs .*\[transformers\]"):
        models.check(run_spec("model=transformers", "model.name=any").model)


def test_layers_and_operators_take_text(tmp_path, fixed_ceilings):
    found = measured(tmp_path, *tiny(tmp_path, "bert"), "benchmark=layers", "benchmark.iterations=2")
    rows = {row["name"]: row for row in found.tables["layers"]}
    assert rows["bert.encoder.layer.1.output.dense"]["backward_ms"] > 0 and "layers/fps" not in found.metrics


@pytest.mark.usefixtures("ready_store")
def test_a_sweep_over_lengths_ranks_nothing_and_warns_of_keys_without_effect(tmp_path):
    overrides = (*tiny(tmp_path, "bert", "4,8"), "benchmark=train", "benchmark.iterations=2", "gpu=cpu")
    done = command(tmp_path, "-m", *overrides, "model.optimizer.momentum=0.5", HF_HUB_OFFLINE="1")
    assert done.returncode == 0, done.stderr
    assert "tokens/s" in done.stdout and "images/s" not in done.stdout
    results = results_in(tmp_path)
    assert [result["model"]["sequence_length"] for result in results] == [4, 8]
    (unused,) = (each["message"] for each in results[0]["warnings"] if each["code"] == "no_effect")
    assert "model.optimizer.momentum, because AdamW" in unused
    (summary,) = tmp_path.glob("outputs/*/*/summary.json")
    assert json.loads(summary.read_text())["rankings"] == []
    report = Report(runner.load(summary.parent), "A report")
    assert "do different work" in report.conclusions[0].text
    (plot,) = sweep_plots.against_lengths(report.results)
    assert list(plot.axes[0].lines[0].get_ydata()) == [
        each["metrics"]["train/tokens_per_s"] for each in results
    ]


ONE_PASS = ("benchmark=test", "benchmark.images=2")


@pytest.mark.parametrize(
    ("kind", "lengths"),
    [
        ("whisper", ["model.sequence_length=2", "model.sequence_length=8"]),
        ("wav2vec2", ["model.audio_seconds=0.5", "model.audio_seconds=1"]),
    ],
)
def test_speech_of_different_lengths_is_not_the_same_work(tmp_path, kind, lengths):
    found = [measured(tmp_path, *tiny(tmp_path, kind, None), *ONE_PASS, length) for length in lengths]
    results = [make_result(metrics=each.metrics, model=each.model) for each in found]
    assert not ranking.comparable_groups(results) and ranking.comparable_groups(results[:1] * 2)


def test_the_flops_of_a_mixture_include_its_experts(tmp_path):
    def flops(width):
        model = tiny(tmp_path, "mixtral", intermediate_size=width)
        return 1e9 * measured(tmp_path, *model, *ONE_PASS).metrics["test/gflop_per_sample"]

    tokens, layers, chosen, matrices, hidden = 8, 2, 2, 3, 16
    assert flops(288) - flops(32) == pytest.approx(
        2 * tokens * layers * chosen * matrices * hidden * 256, rel=0.03
    )


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("+model.args.attn_implementation=eager", "model.attention"),
        ("+model.args.dtype=bfloat16", "weights_dtype"),
        ("+model.args.use_cache=true", "benchmark=generate"),
        ("model.inputs={input_ids:{shape:[4],dtype:int64},atention_mask:{shape:[4]}}", "mean attention_mask"),
        ("model.labels={shape:[],dtype:int64,high:9}", "from 0 to 1"),
    ],
)
def test_a_setting_that_would_be_ignored_or_would_crash_is_refused(tmp_path, overrides, message):
    with pytest.raises(InputError, match=message):
        network(*tiny(tmp_path, "bert"), overrides)


def test_a_loss_of_pytorchs_gets_the_logits(tmp_path):
    step = "benchmark=train", "benchmark.iterations=2", "model.loss=torch.nn.CrossEntropyLoss"
    found = measured(tmp_path, *tiny(tmp_path, "bert"), *step)
    assert found.metrics["train/loss"] == pytest.approx(math.log(2), rel=0.15)


def test_an_operator_that_has_no_fake_form_refuses_the_prediction(tmp_path):
    with pytest.raises(Unsupported, match=r"benchmark\.predict=false"):
        measured(tmp_path, *tiny(tmp_path, "mixtral"), "benchmark=memory", "benchmark.predict=true")


def test_a_folders_config_and_a_datasets_code_are_recorded(tmp_path):
    data = "dataset=custom", "dataset.target=tests.models.own_models.text", "+dataset.args.form=bare"
    one, two = (
        measured(
            tmp_path, *tiny(tmp_path, "gpt2", n_head=heads), *data, "dataset.workers=0", *ONE_PASS
        ).environment
        for heads in (1, 2)
    )
    assert (
        one["model_code"]["hash"] != two["model_code"]["hash"] and one["dataset_code"] == two["dataset_code"]
    )
