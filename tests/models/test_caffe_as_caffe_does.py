"""Crops, fillers and stages behave as in Caffe itself."""

import numpy as np
import pytest
import torch

from runner.data.sources.datum import raw_datum
from runner.errors import InputError
from runner.models.caffe import load
from tests.data.support import database, dataset, drain, encoded, feed, noise
from tests.data.support import write as write_file
from tests.models.builders import caffemodel, inputs, layer, network, write

FC = layer("InnerProduct", "data", "fc", "inner_product_param { num_output: 2 }")
CROP = "transform_param { crop_size: 8 }"


@pytest.mark.parametrize("loader", ["fast", "torch"])
@pytest.mark.parametrize(
    ("source", "kind", "as_stored"),
    [("Data", "lmdb", True), ("ImageData", "folder", True), ("Data", "folder", False)],
)
def test_the_centre_is_cropped_without_a_resize(tmp_path, loader, source, kind, as_stored):
    net = network(
        "model=caffe", f"model.prototxt={write(tmp_path, layer(source, '', 'data label', CROP), FC)}"
    )
    pixels = noise(0, 15, 19)
    planes = pixels.transpose(2, 0, 1)[::-1]
    database(tmp_path / "lmdb", [raw_datum(planes, 0)])
    write_file(tmp_path / "folder/0.png", encoded(pixels))
    (image,), _, _ = drain(
        feed(dataset(kind, tmp_path / kind, loader=loader, workers=0), net.preprocess, net.task)
    )
    assert np.allclose(image, planes[:, 3:11, 5:13], atol=1e-3) == as_stored


def test_a_bilinear_layer_that_the_weights_lack_comes_from_its_filler(tmp_path):
    options = 'num_output: 1 kernel_size: 4 stride: 2 bias_term: false weight_filler { type: "bilinear" }'
    path = write(
        tmp_path,
        inputs(data=(1, 1, 4, 4)),
        layer("Deconvolution", "data", "up", f"convolution_param {{ {options} }}"),
    )
    (weight,) = load(path, caffemodel(tmp_path / "net.caffemodel", {"other": [torch.ones(1)]})).parameters()
    assert weight[0, 0, :2].tolist() == [[0.0625, 0.1875, 0.1875, 0.0625], [0.1875, 0.5625, 0.5625, 0.1875]]


def test_data_layers_that_need_a_stage_are_named_with_the_remedy(tmp_path):
    staged = [layer("Data", "", "data", f'{CROP} include {{ stage: "{stage}" }}') for stage in ("fit", "val")]
    with pytest.raises(InputError, match=r'need a stage: fit, val.*state \{ stage: "val" \}'):
        load(write(tmp_path, *staged, FC))
    assert load(write(tmp_path, 'state { stage: "val" }\n', *staged, FC)).state_dict()
