import argparse
import os
from collections import defaultdict
from datetime import datetime
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch
from omegaconf import OmegaConf

from runner.errors import InputError
from runner.models.weights import load_state
from tests.support import TINY, command
from tests.toys import tiny


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a b.SAFETENSORS", safetensors.torch.save_file),
        ("plain.pth", torch.save),
        ("checkpoint.pt", lambda state, path: torch.save({"epoch": 3, "state_dict": state}, path)),
        (
            "ddp.pt",
            lambda state, path: torch.save({f"module._orig_mod.{k}": v for k, v in state.items()}, path),
        ),
    ],
)
def test_weights_load_as_people_save_them(tmp_path, name, save):
    source, target = tiny(), tiny()
    save(source.state_dict(), tmp_path / name)
    load_state(target, tmp_path / name)
    torch.testing.assert_close(target.state_dict(), source.state_dict())


def test_pickled_code_is_never_run(tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"0.weight": Payload()}, tmp_path / "weights.pt")
    with pytest.raises(InputError, match="pickled code is never run"):
        load_state(tiny(), tmp_path / "weights.pt")
    assert not (tmp_path / "ran").exists()


def test_weights_that_do_not_fit_name_the_layer(tmp_path):
    torch.save(tiny(classes=9).state_dict(), tmp_path / "weights.pt")
    with pytest.raises(InputError, match=r"4\.weight"):
        load_state(tiny(), tmp_path / "weights.pt")


@pytest.mark.parametrize("name", ["empty.pt", "empty.safetensors"])
def test_a_damaged_file_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"")
    with pytest.raises(InputError, match=f"{name} is damaged"):
        load_state(tiny(), tmp_path / name)


@pytest.mark.parametrize(
    "extra",
    [
        argparse.Namespace(lr=0.1, data=Path("x")),
        np.float64(0.7),
        np.arange(3),
        datetime(2020, 1, 1),
        OmegaConf.create({"lr": 0.1, "sizes": [1, 2]}),
        defaultdict(list, a=[1]),
    ],
    ids=lambda extra: type(extra).__name__,
)
def test_what_training_code_saves_beside_the_weights_is_skipped(tmp_path, extra):
    source, target = tiny(), tiny()
    torch.save({"model": source.state_dict(), "extra": extra}, tmp_path / "last.pth")
    load_state(target, tmp_path / "last.pth")
    torch.testing.assert_close(target.state_dict(), source.state_dict())


def test_a_refused_object_is_named(tmp_path):
    torch.save({"model": tiny().state_dict(), "share": Fraction(1, 2)}, tmp_path / "last.pth")
    with pytest.raises(InputError, match=r"refers to fractions\.Fraction"):
        load_state(tiny(), tmp_path / "last.pth")


def test_the_network_is_found_inside_a_wrapper_unless_there_are_two(tmp_path):
    source, target = tiny(), tiny()
    wrapper = torch.nn.ModuleDict({"model": source, "loss": torch.nn.BCELoss(torch.ones(1))})
    torch.save({"state_dict": wrapper.state_dict()}, tmp_path / "epoch=3.ckpt")
    load_state(target, tmp_path / "epoch=3.ckpt")
    torch.testing.assert_close(target.state_dict(), source.state_dict())
    wrapper["average"] = tiny()
    torch.save({"state_dict": wrapper.state_dict()}, tmp_path / "epoch=4.ckpt")
    with pytest.raises(InputError, match="several copies"):
        load_state(target, tmp_path / "epoch=4.ckpt")


def loads_itself(path):
    return torch.load(path, weights_only=False)


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_a_factory_may_unpickle_its_own_module(tmp_path):
    torch.save(tiny(), tmp_path / "whole.pt")
    factory = (f"model.target={__name__}.loads_itself", "+model.args.path=whole.pt")
    done = command(tmp_path, *TINY, *factory, "benchmark=latency", "benchmark.iterations=3")
    assert done.returncode == 0, done.stdout + done.stderr


def tied():
    first, second = torch.nn.Linear(8, 8), torch.nn.Linear(8, 8)
    second.weight = first.weight
    return torch.nn.ModuleDict({"later": first, "earlier": second})


def test_a_weight_that_layers_share_loads_from_safetensors(tmp_path):
    safetensors.torch.save_model(saved := tied(), str(tmp_path / "tied.safetensors"))
    load_state(loaded := tied(), tmp_path / "tied.safetensors")
    torch.testing.assert_close(loaded.state_dict(), saved.state_dict())
