"""Reading prototxts: syntax, phases, inputs, refusals and limits."""

import contextlib
import re
import warnings

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from runner.errors import InputError
from runner.models.caffe import load, prototxt
from tests.models.builders import inputs, layer, write
from tests.models.oracle_cases import CAFFE, OPENCV

DATA = inputs(data=(2, 3, 8, 8))
CONV = layer("Convolution", "data", "conv", "convolution_param { num_output: 4 kernel_size: 3 }")
IMAGES = torch.rand(2, 3, 8, 8)
V1 = """
input: "data" input_dim: 2 input_dim: 3 input_dim: 8 input_dim: 8
layers { name: "conv" type: CONVOLUTION bottom: "data" top: "conv" blobs_lr: 0 blobs_lr: 2
  convolution_param { num_output: 4 kernel_size: 3 } }
"""


@pytest.mark.parametrize(
    "declaration",
    [
        DATA,
        'input: "data" input_dim: 2 input_dim: 3 input_dim: 8 input_dim: 8\n',
        "input: 'data'; input_shape: < dim: [2, 3, 8, 8] >  # a comment {\n",
        layer("DummyData", "", "data", "dummy_data_param { num: 2 channels: 3 height: 8 width: 8 }"),
        layer("MemoryData", "", "data", "memory_data_param { batch_size: 2 channels: 3 height: 8 width: 8 }"),
        layer("ImageData", "", "data", "image_data_param { source: 'x' new_height: 8 new_width: 8 }"),
        layer(
            "Data", "", "data", "data_param { backend: LMDB } transform_param { crop_size: 8 mirror: true }"
        ),
        layer("WindowData", "", "data", "window_data_param { crop_size: 8 context_pad: 2 }"),
    ],
)
def test_ways_to_declare_an_input(tmp_path, declaration):
    score = layer("InnerProduct", "conv", "fc", "inner_product_param { num_output: 5 }")
    assert load(write(tmp_path, declaration, CONV, score))(IMAGES)["fc"].shape == (2, 5)


def test_v1_syntax(tmp_path):
    module = load(write(tmp_path, V1))
    assert module(IMAGES)["conv"].shape == (2, 4, 6, 6)
    assert (module.conv.weight.requires_grad, module.conv.bias.requires_grad) == (False, True)


def test_a_byte_order_mark_and_crlf_read_the_same(tmp_path):
    plain, windows = prototxt.read(write(tmp_path, V1)), tmp_path / "windows.prototxt"
    windows.write_bytes(V1.replace("\n", "\r\n").encode("utf-8-sig"))
    read = prototxt.read(windows)
    assert [(x.message, x.line) for x in read.layers] == [(x.message, x.line) for x in plain.layers]


def test_any_character_in_a_name(tmp_path):
    names = ["a.b", "a_b", "a_b", "forward", "training", "", "é/∂ x-1"]
    chain = [layer("Sigmoid", "data", "data", name="?").replace("?", name) for name in names]
    module = load(write(tmp_path, DATA, *chain))
    assert [child.layer_name for child in module.children()] == names
    assert module(IMAGES)["data"].std() < 1e-3


def test_phases_stages_and_levels(tmp_path):
    rules = {
        "train": "include { phase: TRAIN }",
        "test": "exclude { phase: TRAIN }",
        "either": "include { stage: 'b' } include { stage: 'a' min_level: 2 }",
        "never": "include { not_stage: 'a' } include { max_level: 1 }",
    }
    layers = [layer("TanH", "data", name, rule) for name, rule in rules.items()]
    path = write(tmp_path, "state { stage: 'a' level: 2 }", DATA, *layers)
    assert set(load(path)(IMAGES)) == {"test", "either"}
    assert set(load(path).train()(IMAGES)) == set(load(path, phase="TRAIN")(IMAGES)) == {"train", "either"}


def test_an_unsupported_layer_is_refused_and_can_be_stopped_before(tmp_path):
    python = layer("Python", "conv", "rois", "python_param { module: 'os' }", name="proposal")
    path = write(tmp_path, DATA, CONV, layer("ReLU", "conv", "conv", name="relu"), "\n", python)
    with pytest.raises(InputError, match=r"line 5: layer .proposal. of type Python: .*stop_at='conv'"):
        load(path)
    assert load(path, stop_at="conv")(IMAGES)["conv"].min() == 0
    with pytest.raises(InputError, match=r'no blob "cnov"\. Did you mean conv'):
        load(path, stop_at="cnov")


def test_a_missing_size_asks_for_one(tmp_path):
    path = write(tmp_path, layer("HDF5Data", "", "data label", "hdf5_data_param { batch_size: 2 }"), CONV)
    with pytest.raises(InputError, match=r"model\.input_size"):
        load(path)
    assert load(path, input_size=[3, 8, 8])(IMAGES)["label"].shape == (2,)


def test_fields_of_forks(tmp_path):
    with warnings.catch_warnings(action="error"):
        load(write(tmp_path, DATA, CONV.replace("kernel_size", "engine: MKL2017 kernel_size")))
    with pytest.warns(UserWarning, match="line 2: the field quantization_param is unknown and was ignored"):
        load(
            write(
                tmp_path,
                DATA,
                CONV.replace("convolution_param", "quantization_param { bw: 8 } convolution_param"),
            )
        )
    with pytest.raises(InputError, match=r"convolution_param\.hole \(line 2\) is unknown"):
        load(write(tmp_path, DATA, CONV.replace("kernel_size", "hole: 2 kernel_size")))


REFUSED = {
    "defines no layers": 'net: "train.prototxt" base_lr: 0.01',
    'line 3: not a valid prototxt: The file ends before a closing "}"': DATA + CONV[:-3] + "\n",
    "line 2: not a valid prototxt: Couldn't parse integer: three": DATA + CONV.replace("3", "three"),
    "mixes": V1 + CONV,
    "V0 syntax": "layers { layer { name: 'a' type: 'conv' } }",
    "of type SPP": V1.replace("CONVOLUTION", "SPP"),
    "four input_dim": V1.replace("input_dim: 2", ""),
    "has no input": CONV,
    'bottom "date". Did you mean data': DATA + CONV.replace('"data"', '"date"'),
    "data [2, 3, 8, 8]": DATA + CONV.replace("3", "30"),
    "differ in shape": DATA + CONV + layer("Eltwise", "data conv", "sum"),
    "cannot take 2 bottoms": DATA + layer("ReLU", "data data", "y"),
    "nested more than 16 deep": "a {" * 100_000,
    "limit of 4 MiB": "#" * (4 * 2**20 + 1),
    "the limit is 10,000": "layer {}\n" * (prototxt.MAX_LAYERS + 1),
    "weights are over the limit": DATA + CONV.replace("4", "4000000000"),
    "values an image": inputs(data=(1, 3, 10**6, 10**6)) + CONV,
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals_name_the_cause(tmp_path, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(write(tmp_path, REFUSED[message]))


def test_a_binary_file_is_not_a_prototxt(tmp_path):
    (tmp_path / "net").write_bytes(b"\n\x08CaffeNet\xa2\x06\xff")
    with pytest.raises(InputError, match=r"model\.weights"):
        load(tmp_path / "net")


_SAMPLES = [V1] + [
    inputs(**{name: value.shape for name, value in case.given.items()}) + case.layers
    for case in CAFFE + OPENCV
]
_TOKENS = [
    *"{}[]<>:,\"'\\#\0",
    "0",
    "1",
    "2",
    "-1",
    "-7",
    "1e99",
    "nan",
    "99999999999",
    "true",
    '"x"',
    "top:",
    "layer",
    "",
]


@st.composite
def damaged(draw):
    words = draw(st.sampled_from(_SAMPLES)).split(" ")
    values = [index + 1 for index, word in enumerate(words) if word.endswith(":")]
    for _ in range(draw(st.integers(1, 2))):
        index = draw(st.sampled_from(values) | st.integers(0, len(words) - 1))
        words[index] = draw(st.sampled_from(_TOKENS) | st.integers(0, 12).map(str) | st.sampled_from(words))
    return " ".join(words)


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(text=damaged() | st.text(st.characters(codec="utf-8"), max_size=40))
@pytest.mark.slow
def test_a_damaged_file_loads_or_is_refused(tmp_path_factory, text):
    path = write(tmp_path_factory.getbasetemp(), text)
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(InputError):
        assert isinstance(load(path), torch.nn.Module)
