from collections import UserDict

import pytest
import torch
from torch import nn

from runner import models
from runner.errors import InputError, Unsupported
from runner.models import objective
from tests.support import TINY, run_spec


def build(*overrides):
    return models.build(run_spec(*TINY, *overrides).model)


def test_arguments_reach_the_factory_and_classes_come_from_the_output():
    network = build("+model.args.classes=7")
    assert (network.task.kind, network.task.classes, network.parameters) == ("classification", 7, 112 + 35)


def test_a_model_that_is_no_classifier_says_that_its_loss_is_a_stand_in():
    network = build("model.target=tests.toys.features")
    assert (network.task.kind, network.scores) == ("other", None)
    assert "stand-in" in network.notes[0]


def test_a_model_that_gives_only_integers_cannot_be_trained():
    with pytest.raises(Unsupported, match="no floating-point values to train on"):
        objective.stand_in_loss(torch.argmax, torch.ones(2, 3), None)


def test_an_input_need_not_be_an_image():
    arguments = ("+model.args.in_features=5", "+model.args.out_features=3")
    assert build("model.target=torch.nn.Linear", "model.input_size=[5]", *arguments).preprocess.size == (5,)


def test_one_mean_leaves_each_channels_own_deviation():
    preprocess = build("model.mean=[0.5]", "model.std=[0.2,0.4,0.6]").preprocess
    assert (preprocess.mean, preprocess.std) == ((127.5,) * 3, pytest.approx((51, 102, 153)))


class Named(nn.Module):
    def forward(self, images):
        return UserDict(features=images.flatten(1), logits=images.flatten(1)[:, :4])


def test_the_classes_are_those_of_the_logits_in_any_mapping():
    assert build(f"model.target={__name__}.Named").task.classes == 4


def whole_network():
    return build("model.name=own")


@pytest.mark.parametrize(("given", "name"), [("null", "own"), ("mine", "mine")])
def test_a_factorys_own_network_can_be_renamed(given, name):
    assert build(f"model.target={__name__}.whole_network", f"model.name={given}").name == name


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("model.target=tests.toys.nothing", "has no attribute"),
        ("model.target=nowhere.net", "No module named"),
        ("model.target=platform.node", "not a torch.nn.Module"),
        ("+model.args.depth=3", "unexpected keyword"),
        ("model.input_size=[1,16,16]", "does not take model.input_size"),
    ],
)
def test_a_wrong_target_is_bad_input(override, message):
    with pytest.raises(InputError, match=message):
        build(override)


def test_a_builder_of_one_argument_is_refused_with_the_signature_that_it_needs():
    with pytest.raises(InputError, match=r"two arguments: \(spec, options\)"):
        models.check(run_spec("model.builder=os.path.abspath").model)


def test_an_error_in_a_builders_file_is_not_blamed_on_its_arguments(tmp_path, monkeypatch):
    (tmp_path / "broken_builder.py").write_text("len(1)")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(TypeError, match="has no len"):
        models.check(run_spec("model.builder=broken_builder.build").model)
