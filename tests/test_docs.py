"""The commands in the docs. Each is checked up to where it would measure; `-m walkthrough` runs those."""

import re
import shlex
import subprocess
import sys

import pytest
from PIL import Image

from runner import cli, session
from runner.duel import session as duel
from runner.spec import validation
from runner.tracking import ui
from runner.tuning import session as tuning
from tests.support import ROOT, config, results_in

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FILES = ("deploy.prototxt", "yolo.prototxt", "net.caffemodel")
FOLDERS = ("imagenet", "lmdb", "ilsvrc12_val_lmdb", "VOCdevkit/VOC2007")


def blocks(page):
    return re.findall(r"^```\w*\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def commands(page):
    lines = "".join(blocks(page)).replace("\\\n", "").splitlines()
    return [line for line in lines if re.match(r"(python|torchrun .*) -m runner", line)]


def arguments(line):
    return shlex.split(line.partition("-m runner")[2].replace("/data/", "data/"), comments=True)


def lay_out(page, folder):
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
def test_a_documented_command_is_accepted(page, line, tmp_path, monkeypatch, capsys):
    def reached(*given, **named):
        raise Reached

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(validation, "has_cuda_driver", lambda: True)
    for owner, name in [(session, "execute"), (duel, "Station"), (tuning, "Station"), (ui, "serve")]:
        monkeypatch.setattr(owner, name, reached)
    lay_out(page, tmp_path)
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
    try:
        assert cli.main(arguments(line)) == 0, capsys.readouterr().err
    except Reached:
        assert "error" not in capsys.readouterr().err


def test_every_link_leads_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            file = page.parent / target if target else page
            assert file.is_file(), f"{page.name}: {target}"
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], (
                page.name
            )


def test_the_reference_names_every_key():
    text = (ROOT / "docs/configuration.md").read_text()
    assert [key for key in config() if not re.search(rf"`{key}[`.]", text)] == []


@pytest.mark.walkthrough
def test_the_walkthrough_does_what_it_says(tmp_path):
    """With the Runner that is installed, not with the checkout."""
    lay_out(page := ROOT / "docs/walkthrough.md", tmp_path)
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
