import base64
import csv
import re
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from runner import cli
from runner.reporting import charts, report_tables, settings
from runner.reporting.html import plots
from runner.result import RunWarning, Samples, store, summary
from tests.support import SHARED, TINY, make_result, measured, needs_shared, run_spec

HOSTILE = "=<script>alert(1)</script>$x^|"


def on_k40(batch_size=256, cudnn=True, seconds=1.0, name="job"):
    found = summary.throughput(
        "train", Samples([seconds, 1.02 * seconds] * 10, [batch_size] * 20, [], 20.2 * seconds), 0
    )
    gpu = {"name": "Tesla K40", "ecc": False, "max_sm_clock_mhz": 875}
    return make_result(
        name=name,
        config=run_spec(f"batch_size={batch_size}", f"cudnn.enabled={cudnn}").model_dump(mode="json"),
        environment={"gpu": gpu, "cudnn": {"enabled": cudnn, "version": 5110}, "precision": "fp32"},
        model={"name": "caffenet", "parameters": 1, "input_size": [3, 227, 227]},
        metrics=found.metrics | {"train/gpu_sm_clock_mhz": 745},
        samples={"train": list(found.samples.values())},
        command=f"python -m runner batch_size={batch_size}",
    )


def test_the_hardware_table_marks_every_figure_that_was_not_measured_as_it_stands():
    (grid,) = report_tables.hardware([(1, on_k40()), (2, on_k40(128, cudnn=False))])
    assert grid.headings[-2:] == ["batch", "train s, 20 x 256"]
    assert grid.rows[0][1:] == ["Tesla K40", "5110", "off", "745 of 875", "fp32", "256", "20.2"]
    assert (grid.rows[1][2], grid.rows[1][-1]) == ("off", "≈ 40.4")


def test_each_setting_is_one_curve_against_batch_size():
    runs = list(enumerate(on_k40(size, cudnn) for size in (8, 16) for cudnn in (True, False)))
    (axes,) = plots.against_batch_size(runs).axes
    assert [text.get_text().strip() for text in axes.get_legend().texts] == [
        "caffenet cudnn.enabled=true",
        "caffenet cudnn.enabled=false",
    ]
    assert axes.containers[0].has_yerr and list(axes.containers[0][0].get_ydata()) == pytest.approx(
        [8 / 1.01, 16 / 1.01]
    )
    assert plots.against_batch_size(runs[:2]) is None


def test_networks_of_one_name_have_a_table_each():
    whole = on_k40()
    cut = replace(whole, model=whole.model | {"parameters": 2000})
    assert [grid.title for grid in report_tables.hardware([(1, whole), (2, whole)])] == [
        "caffenet at 3x227x227"
    ]
    assert [grid.title for grid in report_tables.hardware([(1, whole), (2, cut)])] == [
        "caffenet at 3x227x227, 1 parameters",
        "caffenet at 3x227x227, 2,000 parameters",
    ]


def test_flushing_denormals_is_among_the_settings():
    result = make_result(environment={"precision": "fp32", "flush_denormals": True})
    assert settings.describe(result) == ["fp32", "flush_denormals"]


@pytest.mark.parametrize(
    ("sides", "versions", "labels"),
    [
        ((32, 64), "22", ["net benchmark.input_size=[3, 32, 32]", "net benchmark.input_size=[3, 64, 64]"]),
        ((32, 32), "23", ["net version of torch=2", "net version of torch=3"]),
    ],
)
def test_other_images_or_another_torch_are_not_averaged_into_a_curve(sides, versions, labels):
    results = [
        make_result(
            config={"benchmark": {"input_size": [3, side, side]}},
            environment={"versions": {"torch": version}},
            model={"name": "net"},
            metrics={"loader/images_per_s": 100.0, "loader/batch_size": size},
        )
        for side, version in zip(sides, versions, strict=True)
        for size in (8, 16)
    ]
    (axes,) = plots.against_batch_size(list(enumerate(results))).axes
    assert [text.get_text().strip() for text in axes.get_legend().texts] == labels


@pytest.mark.parametrize(("status", "pictures"), [("ok", [charts.ROOFLINE]), ("wrong", [])])
def test_a_wrong_operator_is_not_on_the_roofline(status, pictures):
    row = {"status": status, "forward_gflop_per_s": 1.0, "forward_flops": 8, "forward_bytes": 4}
    assert charts.names({"operators": [row]}) == pictures


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found, self.text = [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.mark.slow
def test_the_page_is_self_contained_and_names_stay_text(tmp_path, monkeypatch, fixed_ceilings):
    monkeypatch.chdir(tmp_path)
    found = measured(tmp_path, *TINY, "benchmark=layers", "benchmark.iterations=3")
    found.tables["layers"][0]["name"] = HOSTILE
    parts = {key: getattr(found, key) for key in ("metrics", "tables", "scopes", "environment", "model")}
    failed = make_result(status="oom", error=HOSTILE, warnings=[RunWarning("noisy", HOSTILE, "wait")])
    for number, result in enumerate([on_k40(8, name=HOSTILE), on_k40(16), make_result(**parts), failed]):
        store.save(result, tmp_path / "outputs" / str(number))
    assert cli.main(["report", "--title", HOSTILE]) == 0

    page = Tags((tmp_path / "outputs/report.html").read_text())
    assert not {"script", "link", "iframe"} & {tag for tag, _ in page.found}
    assert all(a["href"].startswith("#") for tag, a in page.found if tag == "a")
    pictures = [
        base64.b64decode(a["src"].removeprefix("data:image/svg+xml;base64,"))
        for tag, a in page.found
        if tag == "img"
    ]
    assert len(pictures) == 4 and not any(
        node.tag.endswith("script") for svg in pictures for node in ElementTree.fromstring(svg).iter()
    )
    assert (
        page.text.count(HOSTILE) >= 5
        and "python -m runner batch_size=16" in page.text
        and "1 failed" in page.text
    )
    with (tmp_path / "outputs/report.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert (rows[0]["name"], rows[3]["status"]) == (f"'{HOSTILE}", "oom")
    assert not re.search(r"(?<!\\)<", (tmp_path / "outputs/report.md").read_text())


@needs_shared
def test_caffe_logs_can_be_reported(tmp_path):
    assert (
        cli.main(["report", *map(str, (SHARED / "caffe/logs").iterdir()), "-o", str(tmp_path / "r.html")])
        == 0
    )
    assert "fea_concat_bn_ds_1" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["nowhere"], "does not exist"), (["."], "no result.json"), (["-o", "a.pdf"], ".html")],
)
def test_bad_arguments_are_refused(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert cli.main(["report", *arguments]) == 2
    assert message in capsys.readouterr().err
