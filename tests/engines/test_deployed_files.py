"""The file that `tune` hands over is right on what it will be given: any batch, any length, and padding."""

import pytest
import torch
import transformers

from runner.benchmarks.harness import inference
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase
from runner.inputs.batches import Batch
from runner.runtime.devices import CpuDevice
from tests.engines.toys import odd
from tests.models.tiny_transformers import tiny
from tests.support import codes, run_spec

pytestmark = pytest.mark.slow


def outputs_of(file, inputs):
    import onnxruntime

    session = onnxruntime.InferenceSession(file)
    return torch.from_numpy(session.run(None, {name: each.numpy() for name, each in inputs.items()})[0])


def test_a_padded_text_gets_the_output_that_it_has_alone(run, tmp_path):
    overrides = tiny(tmp_path, "bert", architectures=["BertModel"])
    config = transformers.AutoConfig.from_pretrained(folder := tmp_path / "tiny bert")
    (model := transformers.BertModel(config).eval()).save_pretrained(folder)
    found = run(*overrides, "model.pretrained=true", "engine=onnxruntime")
    names = ["input_ids", "attention_mask", "token_type_ids"]
    assert found.environment["engine_inputs"] == [f"{name} [batch, length]" for name in names]
    assert found.model["inputs"] == {"input_ids": [8]}, "as in PyTorch, so that the two can be compared"

    ids, mask, segments = torch.randint(50, (5, 21)), torch.ones(5, 21).long(), torch.zeros(5, 21).long()
    mask[2, 6:], segments[:, 3:] = 0, 1
    padded = outputs_of(
        found.environment["engine_files"][0], dict(zip(names, (ids, mask, segments), strict=True))
    )
    alone = model(ids[2:3, :6], token_type_ids=segments[2:3, :6]).last_hidden_state
    torch.testing.assert_close(padded[2:3, :6], alone, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(
    ("quirk", "takes"),
    [
        ("none", ["input_ids [batch, length]", "attention_mask [batch, length]"]),
        ("one length", ["input_ids [batch, 8]", "attention_mask [batch, 8]"]),
        ("another path when short", ["input_ids [batch, 8]", "attention_mask [batch, 8]"]),
        ("reads its mask on the host", ["input_ids [batch, length]"]),
    ],
)
def test_an_axis_is_open_only_if_the_file_is_right_for_other_sizes(run, quirk, takes):
    model = "model=custom", "model.target=tests.engines.toys.Bag", f"+model.args.quirk='{quirk}'"
    found = run(*model, "model.inputs={input_ids:{shape:[8],dtype:int64,high:50}}", "engine=onnxruntime")
    assert found.environment["engine_inputs"] == takes and found.metrics["engine/output_error"] < 1e-5
    assert ("no_attention_mask" in codes(found)) == (len(takes) == 1)


def test_a_trial_checks_an_image_model_at_other_batch_sizes(tmp_path, shared_engine_cache):
    model = "model=custom", "model.target=tests.engines.toys.OddAlone", "model.input_size=[4]"
    spec = run_spec(*model, "engine=onnxruntime", "benchmark=test", shared_engine_cache)
    phase = Phase(context := Context(spec, CpuDevice(), tmp_path), "test", is_trial=True)
    inference.prepare(phase, context.network(phase.section), [Batch(torch.rand(2, 4), None, 2, "samples")])
    assert phase.section.environment["engine_inputs"] == ["input [2, 4]"]


def test_serve_exports_a_model_that_fixes_its_batch_for_every_size_beforehand(run):
    serving = "benchmark=serve", "benchmark.max_batch=3", "budget_s=0.05", "warmup.limit_s=1e-9"
    found = run(*odd("loops over the batch"), "engine=onnxruntime", *serving)
    assert found.metrics["serve/shapes_warmed_up"] == 3
