"""The native models, and that each equals its published definition."""

import pytest
import torch

from runner.errors import InputError
from runner.models.caffe import prototxt
from tests.models.builders import NETS, blobs_of, caffemodel, images, network, spec, target
from tests.support import needs_shared

pytestmark = pytest.mark.slow

PARAMETERS = {
    "caffenet": 60_965_224,
    "vgg16_ssd": 26_285_486,
    "vgg16_fssd": 33_835_182,
    "vgg16_refinedet": 34_440_884,
    "yolov2": 67_445_065,
}
DEFINITIONS = {
    "caffenet": "caffenet_deploy",
    "vgg16_ssd": "ssd300_deploy",
    "vgg16_fssd": "fssd300_deploy",
    "vgg16_refinedet": "refinedet320_deploy",
    "yolov2": "yolov2_416",
}
PRIORS = {"vgg16_ssd": 8732, "vgg16_fssd": 8732, "vgg16_refinedet": 6375}


@pytest.fixture(scope="module", params=PARAMETERS)
def net(request):
    return network(f"model={request.param}")


@pytest.fixture(scope="module")
def evaluated(net):
    """The output for one image, and each layer's name and typical magnitude in the order of running."""
    calls = []

    def record(layer, _, top):
        calls.append((layer.layer_name, top.abs().mean().item()))

    hooks = [layer.register_forward_hook(record) for layer in net.module.children()]
    with torch.inference_mode():
        output = net.module.eval()(images(net, 1))
    for hook in hooks:
        hook.remove()
    return output, calls


def test_parameter_and_prior_counts(net, evaluated):
    assert net.parameters == PARAMETERS[net.name]
    priors = [blob.shape[2] // 4 for name, blob in evaluated[0].items() if name.endswith("priorbox")]
    assert priors == ([PRIORS[net.name]] if net.name in PRIORS else [])


def test_each_module_runs_once_with_healthy_activations(net, evaluated):
    _, calls = evaluated
    assert [name for name, _ in calls] == [name for name, _ in net.module.named_modules()][1:]
    assert all(1e-6 < size < 1e3 for _, size in calls)


@needs_shared
def test_equals_the_imported_definition(net, evaluated, tmp_path):
    output, calls = evaluated
    path = NETS / f"{DEFINITIONS[net.name]}.prototxt"
    layers = prototxt.read(path).layers
    ends = ("Input", "DetectionOutput", "RegionLoss")
    assert [name for name, _ in calls] == [layer.name for layer in layers if layer.type not in ends]

    weights = caffemodel(tmp_path / "net.caffemodel", blobs_of(net.module))
    stop = ["model.stop_at=conv22"] if net.name == "yolov2" else []
    imported = network("model=caffe", f"model.prototxt={path}", f"model.weights={weights}", *stop)
    weights.unlink()
    assert imported.parameters == net.parameters
    with torch.inference_mode():
        theirs = imported.module.eval()(images(net, 1))
    for name, blob in theirs.items():
        torch.testing.assert_close(output[name], blob, rtol=1e-5, atol=1e-9)
    if imported.detect:
        torch.testing.assert_close(tuple(imported.detect(theirs)), tuple(net.detect(output)))
        truth = target(net, 1)
        with torch.inference_mode():
            loss = imported.loss(imported.module, images(net, 1), truth)
        torch.testing.assert_close(loss, net.loss(lambda _: output, None, truth))


def test_detections_are_padded_fractions(net, evaluated):
    if net.name == "caffenet":
        assert net.scores(evaluated[0]).shape == (1, 1000)
        return
    found = net.detect(evaluated[0])
    kept = {"vgg16_refinedet": 500, "yolov2": 100}.get(net.name, 200)
    assert found.boxes.shape == (1, kept, 4)
    assert 0 <= found.boxes.min() <= found.boxes.max() <= 1
    assert 0 <= found.labels.min() <= found.labels.max() < net.task.classes == len(net.task.names)
    assert found.candidates.item() >= 8000


@pytest.mark.parametrize("name", PARAMETERS)
def test_a_training_step_reads_nothing_on_the_host(name):
    # Meta tensors hold no values, so any read or data-dependent shape raises.
    with torch.device("meta"):
        net = network(f"model={name}")
    module, batch = net.module, torch.empty(2, *net.preprocess.size, device="meta")
    loss = net.loss(module, batch, target(net, 2, "meta"))
    loss.backward()
    assert loss.shape == ()
    assert all(p.grad is not None for p in module.parameters())


@pytest.mark.parametrize(("name", "side"), [("caffenet", 67), ("vgg16_refinedet", 64), ("yolov2", 64)])
def test_other_sizes_train_in_bfloat16_and_channels_last(name, side):
    net = network(f"model={name}", f"model.input_size=[3,{side},{side}]", "model.classes=3")
    module = net.module.to(memory_format=torch.channels_last)
    with torch.autocast("cpu", torch.bfloat16):
        loss = net.loss(module, images(net, 2).contiguous(memory_format=torch.channels_last), target(net, 2))
    loss.backward()
    assert loss.dtype == torch.float32
    assert net.task.names is None
    # A box head with no matched prior has no gradient.
    sizes = [p.grad.abs().max() for name, p in module.named_parameters() if "mbox" not in name]
    assert all(1e-20 < size < 1e6 for size in sizes)


def test_caffenet_compiles_whole_and_stays_finite_on_a_repeated_batch():
    overrides = ("model=caffenet", "model.input_size=[3,67,67]")
    net, settings = network(*overrides), spec(*overrides).optimizer
    forward = torch.compile(net.module, backend="eager", fullgraph=True)
    optimizer = torch.optim.SGD(net.module.parameters(), settings.lr, settings.momentum, fused=True)
    losses = []
    for _ in range(10):
        optimizer.zero_grad()
        losses.append(net.loss(forward, images(net, 2), target(net, 2)))
        losses[-1].backward()
        optimizer.step()
    assert 0 < losses[-1] < losses[0] < 7


@pytest.mark.parametrize(
    ("name", "size", "message"),
    [
        ("caffenet", "[3,32,32]", "too small for caffenet: layer pool"),
        ("caffenet", "[1,227,227]", "colour"),
        ("vgg16_ssd", "[3,200,200]", "too small for vgg16_ssd: layer conv9_2"),
        ("vgg16_refinedet", "[3,300,300]", "multiples of 64"),
        ("yolov2", "[3,400,416]", "multiples of 32"),
    ],
)
def test_impossible_sizes_are_refused(name, size, message):
    with pytest.raises(InputError, match=message):
        network(f"model={name}", f"model.input_size={size}")


def test_loads_a_caffemodel_by_layer_name(tmp_path):
    small = ("model=caffenet", "model.input_size=[3,67,67]")
    layers = {name: [blob + 1 for blob in blobs] for name, blobs in blobs_of(network(*small).module).items()}
    path = caffemodel(tmp_path / "net.caffemodel", dict(reversed(layers.items())), v1=True)
    loaded = network(*small, f"model.weights={path}")
    assert loaded.trained
    assert torch.equal(loaded.module.conv2.weight, layers["conv2"][0])
    assert torch.equal(loaded.module.fc8.bias, layers["fc8"][1])
    with pytest.raises(InputError, match='does not fit layer "fc8"'):
        network(*small, "model.classes=10", f"model.weights={path}")
