"""`dataset=coco`, and COCO's AP."""

import csv
import json
from collections import defaultdict

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from runner.data.sources import coco_annotations
from runner.data.sources.coco import open_coco
from runner.errors import InputError
from runner.inputs import Detections, Task
from tests.benchmarks.test_accuracy import detect, picture
from tests.data.support import encoded, feed, plain, write
from tests.support import SHARED, codes, needs_shared, run_spec

CARD = [10, 20, 40, 50]
ELSEWHERE = [80, 150, 30, 40]
CATEGORIES = [{"id": 90, "name": "Ant"}, {"id": 7, "name": "zebra"}, {"id": 31, "name": "unused"}]


def content(objects, images=4):
    """`objects` holds (image, category id, box, crowd)."""
    return {
        "images": [
            {"id": 10 * n, "file_name": f"a {n}.png", "width": 120, "height": 200} for n in range(images)
        ],
        "annotations": [
            {"id": number, "image_id": 10 * image, "category_id": category, "bbox": box, "iscrowd": crowd}
            for number, (image, category, box, crowd) in enumerate(objects)
        ],
        "categories": CATEGORIES,
    }


ZEBRAS = [(image, 7, CARD, 0) for image in range(4)]


def coco(root, objects=ZEBRAS, file="annotations/instances_val2017.json", folder="val2017", images=4):
    for number in range(images):
        write(root / folder / f"a {number}.png", encoded(picture()))
    write(root / file, json.dumps(content(objects, images)))
    return root


def spec(root, *overrides):
    return run_spec("dataset=coco", f"dataset.path={root}", *overrides).dataset


def scored(root, *overrides, names="[ant,zebra]"):
    model = ("+model.args.classes=2", "+model.args.label=1", f"model.class_names={names}")
    return detect(root, *model, *overrides, kind="coco")


@pytest.mark.slow
def test_classes_are_matched_by_name_across_gaps_in_the_ids(tmp_path):
    found = scored(coco(tmp_path, [*ZEBRAS, (0, 90, ELSEWHERE, 0)]))
    by_class = {row["class"]: row["ap50"] for row in found.tables["average_precision"]}
    assert by_class == pytest.approx({"Ant": 0, "zebra": 1}) and "class_order" not in codes(found)
    assert found.metrics["test/coco_ap50"] == pytest.approx(0.5) and "test/map" not in found.metrics
    assert "test/coco_ap_large" not in found.metrics


@pytest.mark.slow
def test_nameless_classes_follow_the_ids_with_a_warning(tmp_path):
    found = detect(coco(tmp_path), "+model.args.classes=3", kind="coco")
    assert found.metrics["test/coco_ap50"] == pytest.approx(1) and "class_order" in codes(found)


@pytest.mark.slow
@pytest.mark.parametrize(("crowd", "perfect"), [(1, True), (0, False)])
def test_a_crowd_is_neither_missed_nor_a_false_alarm(tmp_path, crowd, perfect):
    found = scored(coco(tmp_path, [*ZEBRAS[:3], (3, 7, [0, 0, 120, 200], crowd)]))
    assert (found.metrics["test/coco_ap50"] > 0.999) == perfect


def test_a_crowd_is_not_trained_on(tmp_path):
    root = coco(tmp_path, [(0, 7, [12, 20, 48, 80], 0), (0, 90, CARD, 1)], images=1)
    task = Task("detection", 2, ("ant", "zebra"))
    (batch,) = feed(spec(root), plain(fit="warp"), task, batch=1).batches(1)
    assert batch.target.labels.tolist() == [[1]]
    torch.testing.assert_close(batch.target.boxes[0, 0], torch.tensor([0.1, 0.1, 0.5, 0.5]))


@pytest.mark.slow
def test_a_cut_test_has_an_interval_that_holds_the_whole_sets_ap(tmp_path):
    root = coco(tmp_path, [(n, 7, CARD if n % 3 else ELSEWHERE, 0) for n in range(40)], images=40)
    whole, cut = scored(root).metrics, scored(root, "benchmark.images=20").metrics
    assert "test/coco_ap_low" not in whole and cut["test/scored_images"] == 20
    assert cut["test/coco_ap_low"] < whole["test/coco_ap"] < cut["test/coco_ap_high"] <= 1


@pytest.mark.slow
def test_a_few_images_that_all_score_alike_do_not_make_an_ap_certain(tmp_path):
    root = coco(tmp_path, [(n, 7, ELSEWHERE, 0) for n in range(8)], images=8)
    cut = scored(root, "benchmark.images=4").metrics
    assert cut["test/coco_ap"] == 0 and cut["test/coco_ap_high"] == pytest.approx(0.49, abs=0.01)


@pytest.mark.parametrize(
    ("train", "test"),
    [
        (
            ("annotations/instances_train2017.json", "train2017"),
            ("annotations/instances_val2017.json", "val2017"),
        ),
        (("train/_annotations.coco.json", "train"), ("valid/_annotations.coco.json", "valid")),
        (("annotations/train.json", "images/train"), ("annotations/Test.json", "images")),
    ],
)
def test_the_usual_layouts_give_each_phase_its_split(tmp_path, train, test):
    coco(coco(tmp_path, [], *train, images=3), [], *test, images=2)
    assert [len(open_coco(spec(tmp_path), training)) for training in (True, False)] == [3, 2]


def test_a_file_as_windows_saves_it_reads_the_same(tmp_path):
    file = coco(tmp_path) / "annotations/instances_val2017.json"
    clean = coco_annotations.read(file)
    file.write_bytes(
        json.dumps(content(ZEBRAS), indent=1).replace("\n", "\r\n").encode("utf-8-sig") + b"\r\n"
    )
    assert coco_annotations.read(file) == clean


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-5], "not in COCO's format"),
        (lambda text: "[]", "not in COCO's format"),
        (lambda text: text.replace("40, 50]", "-40, 50]"), r"annotations.0.bbox.2"),
        (
            lambda text: text.replace('"category_id": 7', '"category_id": 8'),
            "category_id 8, which is not listed",
        ),
        (lambda text: text.replace('"image_id": 10', '"image_id": 11'), "image_id 11, which is not listed"),
        (lambda text: text.replace('"id": 31', '"id": 7'), "category id 7 twice"),
        (lambda text: text.replace("a 0.png", "gone.png"), "gone.png, which is not in"),
        (lambda text: text.replace("a 2.png", "gone.png"), "gone.png is annotated but missing"),
    ],
)
def test_a_faulty_file_is_named(tmp_path, change, message):
    file = coco(tmp_path) / "annotations/instances_val2017.json"
    file.write_text(change(file.read_text()))
    with pytest.raises(InputError, match=message):
        open_coco(spec(tmp_path), training=False)


@pytest.mark.slow
@given(start=st.integers(0, 700), length=st.integers(0, 12), junk=st.text('[]{}",:-0e.n', max_size=4))
def test_any_damage_gives_annotations_or_a_clear_error(tmp_path_factory, start, length, junk):
    text, file = json.dumps(content(ZEBRAS)), tmp_path_factory.getbasetemp() / "damaged.json"
    file.write_text(text[:start] + junk + text[start + length :])
    try:
        found = coco_annotations.read(file)
    except InputError as error:
        assert "damaged.json" in str(error)
    else:
        assert {each["image_id"] for each in found["annotations"]} <= {each["id"] for each in found["images"]}


@pytest.mark.slow
@needs_shared
def test_reference_detections_get_the_reference_ap(tmp_path):
    from runner.data.scoring.coco_precision import CocoScorer

    file = SHARED / "coco/instances_default.json"
    images = json.loads(file.read_text())["images"]
    for image in images:
        Image.new("1", (image["width"], image["height"])).save(tmp_path / image["file_name"], "PNG")
    source = open_coco(spec(tmp_path, f"dataset.annotations={file}"), training=False)
    classes, rows = source.boxes.classes, defaultdict(list)
    with (SHARED / "voc/detections.csv").open() as opened:
        for name, label, *numbers in list(csv.reader(opened))[1:]:
            rows[name].append([classes.index(label), *map(float, numbers)])
    scorer = CocoScorer(source, np.arange(len(classes)))
    for index, image in enumerate(images):
        found = torch.tensor(rows[image["file_name"].split(".")[0]]).reshape(1, -1, 6)
        boxes = found[..., 2:] / torch.tensor(source.boxes.extents[index]).float()
        scorer.add([index], Detections(boxes, found[..., 1], found[..., 0].long(), None))
    figures = scorer.evaluate()
    assert [round(figures[name], 6) for name in ("ap", "ap50", "ap75")] == [0.346958, 0.610030, 0.353714]


@pytest.mark.parametrize("names", ["null", "[zebra,zebra,ant]"])
def test_a_root_category_with_the_name_of_a_class_is_not_taken_for_it(tmp_path, names):
    categories = [{"id": 0, "name": "zebra"}, {"id": 7, "name": "zebra"}, {"id": 90, "name": "ant"}]
    write(
        coco(tmp_path) / "annotations/instances_val2017.json",
        json.dumps(content(ZEBRAS) | {"categories": categories}),
    )
    model = "+model.args.classes=3", "+model.args.label=1", f"model.class_names={names}"
    assert detect(tmp_path, *model, "dataset.workers=0", kind="coco").metrics[
        "test/coco_ap50"
    ] == pytest.approx(1)


def test_a_name_that_two_of_the_models_classes_have_is_refused(tmp_path):
    with pytest.raises(InputError, match="several classes named zebra"):
        scored(coco(tmp_path), names="[zebra,zebra]")
