"""A test's accuracy is the model's: a fair sample, the right labels, and the annotations' own frame."""

import numpy as np
import pytest
import torch
from PIL import Image
from torch import nn

from runner.data.sources.datum import AnnotatedDatum
from runner.errors import InputError
from runner.inputs import Detections, Preprocess, Task
from runner.models.network import Network
from tests.data.support import database, encoded, write
from tests.support import TINY, codes, measured

pytestmark = pytest.mark.slow

FAST = (*TINY, "benchmark=test", "batch_size=4", "warmup.iterations=1", "model.mean=[0]", "model.std=[1]")
CARD = (10, 20, 50, 70)


class Shade(nn.Module):
    """Gives label 10 times n to an image of grey level n."""

    def __init__(self, classes, step=10):
        super().__init__()
        self.register_buffer("levels", torch.arange(classes) / step)

    def forward(self, x):
        return -(x.mean((1, 2, 3))[:, None] * 255 - self.levels).abs()


def finder(classes=1, label=0, names=None):
    """A perfect detector of one white rectangle, to which it gives `label`."""

    def detect(images):
        edges = [
            (at.amin(0).flip(0), at.amax(0).flip(0) + 1) for at in map(torch.nonzero, images[:, 0] > 0.5)
        ]
        boxes = torch.stack([torch.cat(pair) for pair in edges])[:, None] / 64
        return Detections(boxes, torch.ones(len(boxes), 1), torch.full((len(boxes), 1), label), None)

    preprocess = Preprocess((3, 64, 64), "warp", (64, 64), (0.0,) * 3, (255.0,) * 3)
    task = Task("detection", classes, names and tuple(names))
    return Network("finder", nn.Identity(), preprocess, task, None, "none", True, detect=detect)


def classify(folder, levels, classes, *overrides, each=2):
    for name, level in levels.items():
        for number in range(each):
            write(folder / f"set/{name}/{number}.png", encoded(np.full((16, 16, 3), level, np.uint8)))
    model = (f"model.target={__name__}.Shade", f"+model.args.classes={classes}")
    return measured(folder, *FAST, *model, "dataset=folder", f"dataset.path={folder}/set", *overrides)


def picture(box=CARD):
    image = Image.new("RGB", (120, 200))
    image.paste("white", box)
    return image


def cards(images, annotations=None, size=(120, 200), box=CARD, names="aaaa", image=None, **options):
    edges = zip(("xmin", "ymin", "xmax", "ymax"), (box[0] + 1, box[1] + 1, *box[2:]), strict=True)
    bndbox = "".join(f"<{tag}>{value}</{tag}>" for tag, value in edges)
    for number, name in enumerate(names):
        write(images / f"{number}.jpg", encoded(image or picture(), "JPEG", quality=95, **options))
        write(
            (annotations or images) / f"{number}.xml",
            f"<annotation><size><width>{size[0]}</width><height>{size[1]}</height></size>"
            f"<object><name>{name}</name><bndbox>{bndbox}</bndbox></object></annotation>",
        )


def detect(folder, *overrides, kind="voc"):
    model = (f"model.target={__name__}.finder", "model.input_size=[3,64,64]")
    return measured(folder, *FAST, *model, f"dataset={kind}", f"dataset.path={folder}", *overrides)


@pytest.mark.parametrize("cut", ["benchmark.images=80", "budget_s=1e-9"])
@pytest.mark.parametrize("loader", ["fast", "torch"])
def test_a_cut_test_is_a_fair_sample_with_a_count_and_an_interval(tmp_path, cut, loader):
    always_first = dict.fromkeys("abcd", 0)
    options = (cut, "batch_size=40", f"dataset.loader={loader}", "dataset.workers=0")
    found = classify(tmp_path, always_first, 4, *options, each=40)
    metrics, scored = found.metrics, found.scored["test"]
    assert metrics["test/scored_images"] == metrics["test/images"] < metrics["test/set_images"] == 160
    assert metrics["test/top1_low"] < 0.25 < metrics["test/top1_high"] < 0.55
    assert set(scored[:40]) == {"1", "-"} and set(scored[120:]) == {"4", "-"}


def test_the_sample_follows_the_seed_and_not_the_batch_size(tmp_path):
    def reached(*overrides):
        found = classify(tmp_path, {"a": 0, "b": 1}, 2, "benchmark.images=9", *overrides, each=10)
        return found.scored["test"]

    assert reached() == reached("batch_size=3") != reached("seed=7")


def test_a_whole_test_has_no_interval(tmp_path):
    found = classify(tmp_path, {"a": 0, "b": 1}, 2, "+model.args.step=1")
    assert found.metrics["test/top1"] == 1 and "test/top1_low" not in found.metrics
    assert not {"class_order", "near_chance"} & set(codes(found))
    assert not any("chance" in note for note in found.notes)


def test_imagenet_folders_are_matched_by_synset(tmp_path):
    found = classify(
        tmp_path, {"n01440764": 0, "n01530575": 1, "n01601694": 2}, 1000
    )  # Classes 0, 10 and 20.
    assert found.metrics["test/top1"] == 1 and "class_order" not in codes(found)


@pytest.mark.parametrize("text", ["{}", "\ufeff{}\n\n"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_folders_are_matched_to_a_file_of_class_names(tmp_path, text, newline):
    names = write(tmp_path / "my names.txt", text.format(newline.join(["zebra", "owl", "Great Dane"])))
    options = ("+model.args.step=1", f"model.class_names='{names}'")
    found = classify(tmp_path, {"zebra": 0, "great_dane": 2}, 3, *options)
    assert found.metrics["test/top1"] == 1 and "class_order" not in codes(found)


@pytest.mark.parametrize(
    ("names", "message"), [("[a,b]", "2 names, but the model has 3"), ("[a,c,d]", "lacks: b")]
)
def test_class_names_that_do_not_fit_are_refused(tmp_path, names, message):
    with pytest.raises(InputError, match=message):
        classify(tmp_path, {"a": 0, "b": 1}, 3, f"model.class_names={names}")


def test_a_trained_model_gets_no_accuracy_from_too_few_folders(tmp_path):
    torch.save(Shade(30).state_dict(), tmp_path / "weights.pt")
    found = classify(tmp_path, {"a": 1, "b": 2}, 30, f"model.weights={tmp_path}/weights.pt")
    (warning,) = (each for each in found.warnings if each.code == "class_order")
    assert "test/top1" not in found.metrics and "model.class_names" in warning.remedy


def test_a_model_that_may_be_trained_gets_no_accuracy_from_a_few_nameless_folders(tmp_path):
    found = classify(tmp_path, {"a": 1, "b": 2}, 30)
    assert "test/top1" not in found.metrics and "class_order" in codes(found)


def test_a_few_numbered_folders_are_their_own_labels(tmp_path):
    found = classify(tmp_path, {"20": 2, "100": 10}, 101)
    assert found.metrics["test/top1"] == 1 and "class_order" in codes(found)


def test_a_detector_whose_classes_are_not_alphabetical(tmp_path):
    cards(tmp_path, names=["zebra"] * 4)
    write(tmp_path / "3.xml", (tmp_path / "3.xml").read_text().replace("zebra", "ant"))
    guessed = detect(tmp_path, "+model.args.classes=2")
    named = detect(tmp_path, "+model.args.classes=2", "model.class_names=[__background__,zebra,ant]")
    assert "class_order" in codes(guessed) and "class_order" not in codes(named)
    precision = {row["class"]: row["ap_area"] for row in named.tables["average_precision"]}
    assert precision["ant"] == 0 and precision["zebra"] >= 0.75


def test_a_trained_detector_that_finds_nothing_gets_a_warning(tmp_path):
    cards(tmp_path, box=(80, 150, 110, 190))
    assert "near_chance" in codes(detect(tmp_path))


def test_a_cut_map_has_an_interval(tmp_path):
    cards(tmp_path, names="a" * 40)
    cards(tmp_path, names="a" * 20, box=(80, 150, 110, 190))
    metrics = detect(tmp_path, "benchmark.images=20").metrics
    assert 0 < metrics["test/map_low"] < metrics["test/map"] < metrics["test/map_high"] <= 1


def test_a_few_images_that_all_score_alike_do_not_make_a_map_certain(tmp_path):
    cards(tmp_path, names="a" * 8)
    metrics = detect(tmp_path, "benchmark.images=4").metrics
    assert metrics["test/map"] == pytest.approx(1)
    assert metrics["test/map_low"] == pytest.approx(0.51, abs=0.01)


@pytest.mark.parametrize(
    ("size", "box", "warned"),
    [
        ((120, 200), CARD, False),
        ((200, 120), CARD, True),
        ((240, 400), (20, 40, 100, 140), True),
        ((0, 0), CARD, False),
    ],
)
def test_boxes_fit_the_image_whatever_size_is_declared(tmp_path, size, box, warned):
    cards(tmp_path, size=size, box=box)
    found = detect(tmp_path)
    assert found.metrics["test/map"] == 1 and ("annotation_size" in codes(found)) == warned


@pytest.mark.parametrize(
    ("orientation", "undo"), [(5, "TRANSPOSE"), (6, "ROTATE_90"), (7, "TRANSVERSE"), (8, "ROTATE_270")]
)
def test_boxes_drawn_on_the_upright_photo_are_turned_with_it(tmp_path, orientation, undo):
    exif = Image.Exif()
    exif[274] = orientation
    cards(tmp_path, image=picture().transpose(Image.Transpose[undo]), exif=exif)
    assert detect(tmp_path).metrics["test/map"] == 1


def test_voc_as_labelling_tools_export_it(tmp_path):
    cards(tmp_path / "one/JPEGImages", tmp_path / "one/Annotations")
    write(tmp_path / "one/ImageSets/Main/default.txt", "0\n1\n2\n3\n")
    cards(tmp_path / "flat/train", names="aa")
    cards(tmp_path / "flat/valid")
    for layout in ("one", "flat"):
        metrics = detect(tmp_path / layout).metrics
        assert (metrics["test/map"], metrics["test/images"]) == (1, 4)


def annotated(label, difficult=False):
    left, top, right, bottom = np.divide(CARD, (120, 200, 120, 200))
    box = {"xmin": left, "ymin": top, "xmax": right, "ymax": bottom, "difficult": difficult}
    group = {"group_label": label, "annotation": [{"bbox": box}]}
    datum = {"data": encoded(picture()), "encoded": True, "label": -1}
    return AnnotatedDatum(datum=datum, annotation_group=[group]).SerializeToString()


@pytest.mark.parametrize("loader", ["fast", "torch"])
def test_an_ssd_database_gives_boxes(tmp_path, loader):
    database(tmp_path, [annotated(2)] * 3 + [annotated(2, difficult=True)])
    model = ("+model.args.classes=2", "+model.args.label=1", "+model.args.names=[cat,card]")
    found = detect(tmp_path, *model, f"dataset.loader={loader}", "dataset.workers=0", kind="lmdb")
    assert found.metrics["test/map"] == 1
    assert [(row["class"], row["objects"]) for row in found.tables["average_precision"]] == [("card", 3)]


def test_an_ssd_database_with_more_classes_than_the_model_is_refused(tmp_path):
    database(tmp_path, [annotated(5)] * 4)
    with pytest.raises(InputError, match="has label 5"):
        detect(tmp_path, kind="lmdb")


def test_an_ssd_database_gives_a_classifier_no_accuracy(tmp_path):
    database(tmp_path, [annotated(1)] * 4)
    assert "test/top1" not in measured(tmp_path, *FAST, "dataset=lmdb", f"dataset.path={tmp_path}").metrics


def test_a_missing_file_of_class_names_gets_one_plain_error(tmp_path):
    with pytest.raises(
        InputError,
        match=r"^model.class_names: it should be a list of names, or a file that exists.$",
    ):
        classify(tmp_path, {"a": 0, "b": 1}, 2, "model.class_names=none.txt")
