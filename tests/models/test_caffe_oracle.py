"""The importer against Caffe 1.0, and against OpenCV for the forks' layers, by their stored outputs."""

import re

import numpy as np
import pytest
import torch

from runner.models.caffe import load
from tests.models import oracle_store
from tests.models.builders import write
from tests.models.oracle_cases import CAFFE, OPENCV

_TYPE = re.compile(r'type: "(\w+)')
CASES = {f"{index}-{_TYPE.findall(case.layers)[-1]}": case for index, case in enumerate(CAFFE + OPENCV)}


@pytest.fixture(scope="module")
def arrays():
    with np.load(oracle_store.STORE) as opened:
        yield opened


def test_the_store_holds_these_cases_and_no_others(arrays):
    held = {name.partition("/")[0] for name in arrays.files}
    assert held == set(map(oracle_store.key, CASES.values())), oracle_store.__doc__


@pytest.mark.parametrize("name", CASES)
def test_outputs_and_input_gradient_match(arrays, tmp_path, name):
    case, weights = CASES[name], None
    computed = oracle_store.stored(case, arrays)
    if case.engine != "opencv":
        computed.pop(oracle_store.WEIGHTS).tofile(weights := tmp_path / oracle_store.WEIGHTS)
    expected = {key: torch.from_numpy(value) for key, value in computed.items()}
    module = load(write(tmp_path, oracle_store.prototxt(case)), weights).train(case.engine == "TRAIN")
    given = {blob: torch.from_numpy(value).requires_grad_(blob == "x") for blob, value in case.given.items()}
    outputs = module(**given)

    assert set(outputs) == {key.removeprefix("out/") for key in expected if key.startswith("out/")}
    for blob, found in outputs.items():
        wanted = expected[f"out/{blob}"]
        if name.endswith("DetectionOutput"):
            wanted = wanted[:, :, wanted[0, 0, :, 2] > 0]  # OpenCV pads with zeros.
            found, wanted = (rows[:, :, rows[0, 0, :, 2].argsort()] for rows in (found, wanted))
        torch.testing.assert_close(found.float(), wanted, atol=1e-4, rtol=1e-4)
    with torch.no_grad():
        torch.testing.assert_close(module(**{blob: x.detach() for blob, x in given.items()}), outputs)
    if case.backward:
        sum((found * expected[f"seed/{blob}"]).sum() for blob, found in outputs.items()).backward()
        torch.testing.assert_close(given["x"].grad, expected["grad"], atol=1e-4, rtol=1e-3)
