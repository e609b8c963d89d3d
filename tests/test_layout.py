"""The layout stays as docs/architecture.md describes it."""

import ast
import re
import shutil
import tomllib
from collections import Counter

from runner.config import compose
from runner.workflows.resuming import fingerprint
from tests.support import ROOT

PACKAGE = ROOT / "runner"
PAGE = (ROOT / "docs/architecture.md").read_text("utf-8")
CLASSES = [
    node
    for file in PACKAGE.rglob("*.py")
    for node in ast.parse(file.read_bytes()).body
    if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
]


def test_the_page_names_everything_at_the_top_of_the_package():
    entries = [each.name + "/" * each.is_dir() for each in PACKAGE.glob("[a-z]*") if each.name != "py.typed"]
    assert len(entries) > 10 and [entry for entry in entries if f"`{entry}`" not in PAGE] == []


def test_every_file_that_the_page_names_exists():
    named = {
        path for path in re.findall(r"`(\w+/[\w/.]*)`", PAGE) if "NAME" not in path and "_per_" not in path
    }
    missing = [
        path for path in named if not (ROOT / path).exists() and not any(PACKAGE.rglob(path.rstrip("/")))
    ]
    assert len(named) > 30 and missing == []


def test_the_page_gives_the_layers_in_the_order_that_is_enforced():
    contract = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"][0]
    (line,) = re.findall(r"^cli > .*", PAGE, re.MULTILINE)
    for shown, enforced in zip(line.split(" > "), contract["layers"][:-2], strict=True):  # Then plain files.
        assert set(shown.split(" | ")) <= set(enforced.split(" | "))


def test_no_two_classes_share_a_name():
    assert [name for name, count in Counter(node.name for node in CLASSES).items() if count > 1] == []


def test_a_change_in_any_package_starts_a_sweep_anew(tmp_path, monkeypatch):
    assert fingerprint.PACKAGE == PACKAGE
    copy = shutil.copytree(PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(fingerprint, "PACKAGE", copy)
    monkeypatch.chdir(tmp_path)
    before = fingerprint.conditions(plan := compose.plan(["-m", "seed=0,1"]))
    (copy / "runtime/measure.py").write_text("")
    assert fingerprint.changed(before, fingerprint.conditions(plan)) == ["Runner's code"]
