"""The docs agree with the code: their commands, examples, links, config keys and warning codes.

Each command is checked up to where it would measure. `-m walkthrough` runs the walkthrough's in full.
"""

import re
import shlex
import subprocess
import sys
from typing import get_args

import pytest
from PIL import Image

from runner import cli
from runner.config import compose
from runner.reporting.mlflow import ui
from runner.result import Section
from runner.result.warning_codes import WarningCode
from runner.spec import validation
from runner.workers.child import main
from runner.workers.messages import Measure
from runner.workflows import run
from runner.workflows.ab import session
from runner.workflows.tune import run as tune_run
from tests.refs.repository import Repository
from tests.released.interface import warning_codes
from tests.support import ROOT, config, measured, results_in

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FILES = (
    "deploy.prototxt",
    "yolo.prototxt",
    "net.caffemodel",
    "model.pt2",
    "model.onnx",
    "texts.txt",
    "reviews.csv",
)
FOLDERS = ("imagenet", "lmdb", "ilsvrc12_val_lmdb", "VOCdevkit/VOC2007", "coco")
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def blocks(page):
    """The page's code blocks, without those marked `text`, which hold a command's output."""
    return [body for language, body in FENCED.findall(page.read_text("utf-8")) if language != "text"]


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def commands(page):
    lines = "".join(blocks(page)).replace("\\\n", "").splitlines()
    return [line for line in lines if re.match(r"(python|torchrun .*) -m runner", line)]


def arguments(line):
    return shlex.split(line.partition("-m runner")[2].replace("/data/", "data/"), comments=True)


def prepare_folder(page, folder):
    """The files that the page shows, each named in its first line, and some photos."""
    for block in blocks(page):
        if name := re.match(r"# ([\w/]+\.(?:py|yaml))\b", block):
            (folder / name[1]).parent.mkdir(parents=True, exist_ok=True)
            (folder / name[1]).write_text(block)
    for index in range(24):
        (place := folder / "photos" / f"class {index % 3}").mkdir(parents=True, exist_ok=True)
        Image.effect_noise((160, 120), 20 + index).convert("RGB").save(place / f"{index}.jpg")


class Reached(Exception):
    """The arguments were accepted."""


@pytest.mark.parametrize(
    ("page", "line"), [(p, c) for p in PAGES for c in commands(p)], ids=lambda x: str(x)[-50:]
)
@pytest.mark.slow
def test_a_documented_command_is_accepted(page, line, tmp_path, monkeypatch, capsys):
    def reached(*given, **named):
        raise Reached

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(validation, "has_cuda_driver", lambda: True)
    for owner, name in [(run, "execute"), (session, "Executor"), (tune_run, "Executor"), (ui, "serve")]:
        monkeypatch.setattr(owner, name, reached)
    prepare_folder(page, tmp_path)
    for name in FILES:
        (tmp_path / name).touch()
    for name in FOLDERS:
        (tmp_path / "data" / name).mkdir(parents=True)
    for name in ("imagenet/train", "val"):
        (tmp_path / "data" / name).symlink_to(tmp_path / "photos")
    (tmp_path / "data/val.txt").write_text("class 0/0.jpg 0\n")
    for name in ("before", "after"):
        (tmp_path / "outputs" / name).mkdir(parents=True)
        (tmp_path / "outputs" / name / "result.json").write_bytes(
            (ROOT / "tests/released/result-1.json").read_bytes()
        )
    if "experiment=fast" in line:  # An earlier command writes it.
        (tmp_path / "conf/experiment").mkdir()
        (tmp_path / "conf/experiment/fast.yaml").write_text(
            "# @package _global_\ndefaults: [override /benchmark: test]"
        )
    if re.search("ref=|bisect", line):
        (repository := Repository.new(tmp_path)).commit({}, tag="v1.0")
        for tag in ("v1.1", "v1.2"):
            repository.commit({}, tag=tag)
        repository.git("switch", "-c", "feature")
        repository.commit({})
    for name in re.findall(r"python=(\w+)/bin/python", line):
        (tmp_path / name).symlink_to(sys.prefix)
    try:
        assert cli.main(arguments(line)) == 0, capsys.readouterr().err
    except Reached:
        assert "error" not in capsys.readouterr().err


def test_a_line_of_output_is_not_taken_for_a_command(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```\npython -m runner tune\n```\n\n```text\npython -m runner experiment=tuned\n```\n")
    assert commands(page) == ["python -m runner tune"]


def test_the_network_example_trains_with_its_own_loss(tmp_path, monkeypatch):
    prepare_folder(page := ROOT / "docs/custom-models.md", tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (line,) = [line for line in commands(page) if "autoencoder" in line]
    found = measured(tmp_path, *arguments(line), "benchmark.iterations=3", "warmup.seconds=0")
    assert (found.model["name"], found.model["input_size"]) == ("autoencoder", [3, 128, 128])
    assert "mean squared error" in found.scopes["train"]
    # Pixels that are uniform from -1 to 1 have a mean square of 1/3, and the output has barely been trained.
    assert found.metrics["train/loss"] == pytest.approx(1 / 3, rel=0.25)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ending", "loss", "rate"),
    [
        ("ranker", "cross-entropy", "tokens"),
        ("unet benchmark=train", "dice", "images"),
        ("spots", "dice", "images"),
    ],
)
def test_the_examples_run_from_their_own_code_and_one_yaml_file(tmp_path, monkeypatch, ending, loss, rate):
    prepare_folder(page := ROOT / "docs/custom-models.md", tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    (line,) = [line for line in commands(page) if line.endswith(ending)]
    short = ["gpu=cpu", "threads=1", "warmup.seconds=0", "budget_s=0.05"]
    (job,) = compose.plan([*arguments(line), *short]).jobs
    found = Section()
    main.measure(Measure(job.spec, tmp_path), lambda event: isinstance(event, Section) and found.add(event))
    assert f"{loss}, backward and Adam" in found.scopes["train"] and found.metrics[f"train/{rate}_per_s"] > 0


def anchors(page):
    """The anchors that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page):
    broken = []
    for link in re.findall(r"\]\((?!https?://)([^)]*)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_and_anchor_resolves(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_a_broken_link(tmp_path):
    page = tmp_path / "page.md"
    links = "[a](#the-ab-command) [b](page.md#the-ab-command) [c](gone.md) [d](page.md#gone) [e](#comment)"
    page.write_text(f"# The `ab` command\n\n{links}\n\n```\n# comment\n```\n")
    assert broken_links(page) == ["gone.md", "page.md#gone", "#comment"]


def test_the_reference_names_every_key():
    text = prose(ROOT / "docs/configuration.md")
    assert [key for key in config() if not re.search(rf"`{key}[`.]", text)] == []


def test_the_warnings_page_lists_every_code_once_and_no_others():
    listed = re.findall(r"^\| `(\w+)` \|", prose(ROOT / "docs/warnings.md"), re.MULTILINE)
    assert sorted(listed) == warning_codes() == sorted(get_args(WarningCode))


@pytest.mark.walkthrough
def test_the_walkthrough_does_what_it_says(tmp_path):
    """With the Runner that is installed, not with the checkout."""
    prepare_folder(page := ROOT / "docs/walkthrough.md", tmp_path)
    for line in commands(page):
        done = subprocess.run(
            [sys.executable, "-m", "runner", *arguments(line)], cwd=tmp_path, capture_output=True, text=True
        )
        print("$", line, "\n", done.stdout, done.stderr)
        assert done.returncode == ("exits with 1" in line)
    results = results_in(tmp_path)
    layers = next(result["tables"]["layers"] for result in results if "layers" in result["tables"])
    assert max(layers, key=lambda row: row["share"])["type"] == "LocalResponseNorm"
    verdicts = [
        r["tables"]["comparisons"][0]["verdict"] for r in results if "ab" in r["config"] and not r["sweep"]
    ]
    assert verdicts == ["faster", "slower"] and "mine.net" in (tmp_path / "report.html").read_text()
