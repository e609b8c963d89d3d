import csv
import math
import re

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from runner.data.opening import open_source
from runner.data.scoring.average_precision import Scorer, scorer
from runner.data.sources.class_names import VOC_CLASSES
from runner.data.sources.voc_annotation import read_annotation
from runner.data.sources.voc_frame import fit_to_image
from runner.errors import InputError
from runner.inputs import Detections, Task
from tests.data.support import CLASSIFIER, dataset, encoded, feed, plain, seeded, write
from tests.support import SHARED, needs_shared

SSD = Task("detection", 20, VOC_CLASSES)
WARP = plain(20, fit="warp")
PART = (
    "<part><name>head</name><bndbox><xmin>1</xmin><ymin>1</ymin><xmax>2</xmax><ymax>2</ymax></bndbox></part>"
)


def thing(name, box, extra=""):
    edges = "".join(f"<{e}>{v}</{e}>" for e, v in zip(("xmin", "ymin", "xmax", "ymax"), box, strict=True))
    return f"<object>{extra}<name>{name}</name><bndbox>{edges}</bndbox></object>"


def annotation(objects, size="<size><width>100</width><height>50</height></size>"):
    return f"<annotation>{size}{objects}</annotation>"


@pytest.fixture
def year(tmp_path):
    year = tmp_path / "VOCdevkit/VOC2007"
    picture = Image.new("RGB", (100, 50))
    picture.paste("white", (0, 0, 30, 25))
    annotations = {
        "a": annotation(thing("person", (1, 1, 30, 25), PART) + thing("sofa", (51.5, 26, 100, 50))),
        "b": annotation(""),
        "c": annotation(
            thing("person", (1, 1, 50, 50), "<difficult>1</difficult>") + thing(" Sofa", (1, 1, 120, 25)), ""
        ),
    }
    for name, text in annotations.items():
        write(year / f"Annotations/{name}.xml", text)
        write(year / f"JPEGImages/{name}.jpg", encoded(picture, "JPEG"))
    write(year / "ImageSets/Main/test.txt", "a\r\nb\r\nc\r\n")
    write(year / "ImageSets/Main/trainval.txt", "a\n")
    return year


def found(*boxes):
    """Detections in one image, from (label, score, x1, y1, x2, y2), with a row of padding."""
    rows = torch.tensor([*boxes, (-1, 1, 0, 0, 1, 1)], dtype=torch.float32)[None]
    return Detections(rows[..., 2:], rows[..., 1], rows[..., 0].long(), None)


@pytest.mark.parametrize("loader", ["fast", "torch"])
@pytest.mark.parametrize("up", [0, 1, 2])
def test_truth_is_padded_and_leaves_out_parts_and_difficult_objects(year, loader, up):
    opened = feed(dataset("voc", [year, *year.parents][up], loader=loader, workers=0), WARP, SSD, batch=2)
    boxes, labels = (torch.cat(parts) for parts in zip(*(b.target for b in opened.batches(3)), strict=True))
    assert opened.labelled and labels.tolist() == [[14, 17], [-1, -1], [17, -1]]
    expected = torch.tensor([[0, 0, 0.3, 0.5], [0.505, 0.5, 1, 1], [0, 0, 1, 0.5]])
    torch.testing.assert_close(boxes[labels >= 0], expected)


def test_boxes_are_mirrored_with_the_image(year):
    batch = next(feed(dataset("voc", year), WARP, SSD, batch=12, training=True).batches(12))
    mirrored = batch.inputs[:, 0, 2, -2] > 128
    assert 0 < mirrored.sum() < 12
    torch.testing.assert_close(
        batch.target.boxes[:, 0, [0, 2]], torch.tensor([0, 0.3]) + 0.7 * mirrored[:, None]
    )


def test_a_test_split_without_annotations_is_passed_over(year):
    for name, text in {"test": "absent", "train": "a\nb", "val": "c"}.items():
        write(year / f"ImageSets/Main/{name}.txt", text)
    assert [len(open_source(dataset("voc", year), training)) for training in (True, False)] == [2, 1]
    with pytest.raises(InputError, match="'absent'"):
        open_source(dataset("voc", year, split="test"), False)


def test_classes_are_matched_by_name(year):
    spec = dataset("voc", year)
    coco = feed(spec, WARP, Task("detection", 3, ("couch", "N/A", "person")))
    assert next(coco.batches(1)).target.labels.tolist() == [[2, 0]]
    with pytest.raises(InputError, match="the model lacks: sofa"):
        feed(spec, WARP, Task("detection", 1, ("person",)))
    for task in (Task("detection", 90), CLASSIFIER, Task("other")):
        opened = feed(spec, WARP, task, training=True)
        assert not opened.labelled and scorer(opened) is None and "random targets" in opened.description
        assert len(next(opened.batches(4)).inputs) == 4


def test_duplicates_miss_and_difficult_objects_count_neither_way(year):
    evaluator = scorer(feed(dataset("voc", year), WARP, SSD))
    assert math.isnan(evaluator.result().map_area)
    evaluator.add([0], found((17, 0.9, 0.5, 0.5, 1, 1), (17, 0.8, 0.5, 0.5, 1, 1), (14, 0.5, 0, 0, 0.3, 0.5)))
    assert evaluator.result().map_area == 1
    for _ in range(2):
        evaluator.add([2], found((14, 0.9, 0, 0, 0.5, 1), (17, 0.7, 0, 0, 1, 0.5)))
    result = evaluator.result()
    rows = [(row["class"], row["objects"], row["ap_area"], row["ap_11_point"]) for row in result.rows]
    assert rows == [("person", 1, 1, 1), ("sofa", 2, pytest.approx(5 / 6), pytest.approx(28 / 33))]
    assert (result.images, result.map_area) == (2, pytest.approx(11 / 12))


@needs_shared
def test_the_evaluator_agrees_with_py_faster_rcnn(tmp_path):
    ids = (SHARED / "voc/scored_images.txt").read_text().split()
    write(tmp_path / "ImageSets/Main/val.txt", "\n".join(ids))
    (tmp_path / "Annotations").symlink_to(SHARED / "voc/VOC2012/Annotations")
    for name in ids:
        write(tmp_path / f"JPEGImages/{name}.jpg", "")
    opened = feed(dataset("voc", tmp_path), WARP, SSD)
    evaluator, rows = (
        scorer(opened),
        list(csv.reader((SHARED / "voc/detections.csv").read_text().splitlines())),
    )
    assert isinstance(evaluator, Scorer)
    for index, name in enumerate(ids):
        boxes = []
        for _, kind, score, *box in (row for row in rows if row[0] == name):
            edges = torch.tensor([float(edge) for edge in box]) - torch.tensor([1, 1, 0, 0])
            boxes.append(
                (
                    VOC_CLASSES.index(kind),
                    float(score),
                    *edges.numpy() / opened.split.source.boxes.extents[index],
                )
            )
        evaluator.add([index], found(*boxes))
    result = evaluator.result()
    assert (result.map_11_point, result.map_area) == pytest.approx((0.607511, 0.613875), abs=1e-6)
    assert len(result.rows) == 20


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<annotation>", "no element found"),
        ("<html/>", "not <annotation>"),
        (annotation(thing("cat", (1, 1, "1,5", 4))), "object 1 has <bndbox/xmax> '1,5'"),
        (annotation(thing("cat", (1, 1, "nan", 4))), "not a number"),
        (annotation(thing("cat", (9, 1, 2, 4))), "maximum is less"),
        (annotation(thing("", (1, 1, 2, 4))), "no <name>"),
    ],
)
def test_a_bad_annotation_is_named(year, text, cause):
    write(year / "Annotations/b.xml", text)
    with pytest.raises(InputError, match=rf"b\.xml: .*{re.escape(cause)}"):
        feed(dataset("voc", year), WARP, SSD)


@seeded
@given(st.integers(0, 200), st.integers(0, 9), st.text("<>/&-.e019 objectname", max_size=6))
def test_a_damaged_annotation_parses_or_is_refused(year, at, cut, damage):
    text = annotation(thing("cat", (1, 2, 30, 40)))
    path = write(year / "x.xml", text[:at] + damage + text[at + cut :])
    try:
        (width, height, objects), _ = fit_to_image(read_annotation(path), year / "JPEGImages/a.jpg")
        assert min(width, height) > 0 and all(each.box[0] < each.box[2] for each in objects)
    except InputError as error:
        assert "x.xml" in str(error)
