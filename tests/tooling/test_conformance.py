"""A seeded sample of `make conformance`, and proof that its checks can fail."""

import json
import random
import time

import pytest

pytest.importorskip("transformers")
from conformance import __main__ as driver
from conformance import architectures, checks, outcomes
from runner.models.network import Network
from runner.runtime import cost
from runner.runtime.engines.conversion.child_process import run_in_child

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("fixed_ceilings")]
CHECKS = ("inference", "training", "preprocessing", "generation", "memory")
SAMPLE = random.Random(0).sample(
    [name for name in architectures.names() if name.startswith("transformers/")], 5
)


@pytest.mark.parametrize("name", [*SAMPLE, "torchvision/squeezenet"])
def test_an_architecture_is_right_or_refused(name):
    found = list(outcomes.of_architecture(name, CHECKS))
    assert found and [each for each in found if each.verdict in outcomes.FAULTS] == []


def test_an_architecture_is_right_in_each_engine_and_as_files():
    found = outcomes.of_architecture("transformers/vit", ("onnxruntime", "openvino", "files"))
    assert [each.verdict for each in found] == ["right"] * 4


def test_a_file_that_pytorch_wrote_wrongly_is_no_oracle(monkeypatch):
    def doubled(self, *inputs, forward=checks._Flat.forward):
        return tuple(2 * each for each in forward(self, *inputs))

    monkeypatch.setattr(checks._Flat, "forward", doubled)
    *_, found = outcomes.of_architecture("transformers/vit", ["files"])
    assert found.verdict == "no oracle" and "without Runner" in found.cause


def test_a_wrong_count_is_found(monkeypatch):
    def first():
        return next(outcomes.of_architecture("transformers/gpt2", ["inference"]))

    assert first().verdict == "right"
    with monkeypatch.context() as patch:
        patch.setattr(Network, "total_parameters", 1)
        assert first()[-2] == "wrong" and first().cause.startswith("parameters")
    monkeypatch.setitem(cost.MACS, "addmm", lambda arguments, output: 1)
    assert first().cause.startswith("multiply-adds")


def test_the_limit_on_cpu_time_covers_an_export_in_a_child_process(tmp_path, monkeypatch):
    def export():
        while time.process_time() < 20:
            pass

    monkeypatch.setattr(outcomes, "of_architecture", lambda name, wanted: run_in_child(export) or [])
    driver.run({(file := tmp_path / "slow.json"): ("slow", "exports")}, 1, 0.2)
    assert [row[3:] for row in json.loads(file.read_text())] == [["too slow", "over 0.2 s of CPU time"]]
