"""A seeded sample of `make conformance`, and proof that its checks can fail."""

import random

import pytest

pytest.importorskip("transformers")
from conformance import architectures, outcomes
from runner.models.network import Network
from runner.runtime import cost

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


def test_a_wrong_count_is_found(monkeypatch):
    def first():
        return next(outcomes.of_architecture("transformers/gpt2", ["inference"]))

    assert first().verdict == "right"
    with monkeypatch.context() as patch:
        patch.setattr(Network, "total_parameters", 1)
        assert first()[-2] == "wrong" and first().cause.startswith("parameters")
    monkeypatch.setitem(cost.MACS, "addmm", lambda arguments, output: 1)
    assert first().cause.startswith("multiply-adds")
