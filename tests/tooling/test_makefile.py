"""What the Makefile's targets install."""

import re
import shutil
import subprocess

import pytest

from tests.support import ROOT


@pytest.mark.parametrize(("target", "installed"), [("run", "."), ("lint", '".[dev]"')])
def test_only_the_targets_for_development_install_an_extra(tmp_path, target, installed):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    commands = subprocess.check_output(["make", "--dry-run", target], cwd=tmp_path, text=True)
    assert re.findall(r"pip install --editable (.*)", commands) == [installed]
