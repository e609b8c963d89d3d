"""CI's check on skips, and what `.ci/run` tells it."""

import os
import shutil
import subprocess

import pytest

from tests import expected_skips
from tests.simulated_gpu.settings import VARIABLE
from tests.support import ROOT, child_environ

PLUGIN = ("-p", expected_skips.__name__, "--disable-plugin-autoload")
WAYS = {
    "marker": "@pytest.mark.skipif(True, reason={0!r})\ndef test(): pass",
    "fixture": "@pytest.fixture\ndef needed(): pytest.skip({0!r})\ndef test(needed): pass",
    "call": "def test(): pytest.skip({0!r})",
    "module": "pytest.skip({0!r}, allow_module_level=True)",
    "import": "pytest.importorskip('not_installed', reason={0!r})",
}
ALWAYS_EXPECTED = "this filesystem cannot evict pages"


@pytest.fixture(autouse=True)
def _in_ci(monkeypatch):
    monkeypatch.setenv("CI", "true")
    monkeypatch.delenv("WEIGHTS_DOWNLOAD_FAILED", raising=False)


def write_tests(pytester, reason, ways=WAYS):
    pytester.makepyfile(**{f"test_{way}": f"import pytest\n{WAYS[way].format(reason)}" for way in ways})


def test_this_suite_has_the_plugin(pytestconfig):
    assert pytestconfig.pluginmanager.is_registered(expected_skips)


@pytest.mark.parametrize("way", WAYS)
def test_an_unexpected_skip_fails_the_run_and_is_named(pytester, way):
    write_tests(pytester, "gcc is absent", [way])
    done = pytester.runpytest(*PLUGIN)
    assert done.ret in (pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.INTERRUPTED)
    assert "Unexpected skip: gcc is absent" in done.stdout.str()


@pytest.mark.parametrize(("ci", "reason"), [("true", ALWAYS_EXPECTED), ("", "gcc is absent")])
def test_a_skip_stays_one_if_it_is_expected_or_outside_ci(pytester, monkeypatch, ci, reason):
    monkeypatch.setenv("CI", ci)
    write_tests(pytester, reason)
    assert pytester.runpytest(*PLUGIN).parseoutcomes() == {"skipped": len(WAYS)}


def test_an_expected_failure_is_not_a_skip(pytester):
    pytester.makepyfile("import pytest\n@pytest.mark.xfail\ndef test(): assert False")
    assert pytester.runpytest(*PLUGIN).parseoutcomes() == {"xfailed": 1}


@pytest.mark.parametrize("holds", [False, True])
@pytest.mark.parametrize("cause", ["card", "shared", "weights", "driver"])
def test_a_reason_is_expected_only_where_it_is_true(pytester, monkeypatch, cause, holds):
    def has(name):
        return holds and cause == name

    for name, variable in {"card": VARIABLE, "weights": "WEIGHTS_DOWNLOAD_FAILED"}.items():
        monkeypatch.delenv(variable, raising=False)
        if has(name):
            monkeypatch.setenv(variable, "1")
    monkeypatch.setattr(expected_skips, "SHARED", pytester.path / ("absent" if has("shared") else ""))
    monkeypatch.setattr(expected_skips, "has_cuda_driver", lambda: has("driver"))
    reasons = {
        "card": "the simulated card has no cuDNN",
        "shared": "the reference data in ../shared is absent",
        "weights": "timm/resnet18.a1_in1k has not been downloaded",
        "driver": "this machine has a driver",
    }
    write_tests(pytester, reasons[cause], ["call"])
    assert pytester.runpytest(*PLUGIN).parseoutcomes() == {"skipped" if holds else "failed": 1}


@pytest.mark.parametrize("ways", [["marker", "fixture", "call"], ["module", "import"]], ids="+".join)
@pytest.mark.slow
def test_under_xdist_an_unexpected_skip_fails_too(pytester, monkeypatch, ways):
    monkeypatch.setenv("PYTHONPATH", child_environ()["PYTHONPATH"])
    write_tests(pytester, "gcc is absent", ways)
    pytester.makepyfile(test_expected=f"import pytest\n{WAYS['call'].format(ALWAYS_EXPECTED)}")
    done = pytester.runpytest(*PLUGIN, "-p", "xdist.plugin", "-n", "1")
    outcomes = done.parseoutcomes()
    assert done.ret == pytest.ExitCode.TESTS_FAILED and outcomes["skipped"] == 1
    assert outcomes["errors"] + outcomes.get("failed", 0) == len(ways)


@pytest.mark.parametrize(("download_status", "said"), [(0, "test true"), (1, "test true 1")])
def test_the_script_sets_ci_and_excuses_only_a_download_that_failed(tmp_path, download_status, said):
    shutil.copytree(ROOT / ".ci", tmp_path / ".ci")
    (programs := tmp_path / ".venv/bin").mkdir(parents=True)
    stand_ins = {"python": f"exit {download_status}", "make": "echo $1 $CI $WEIGHTS_DOWNLOAD_FAILED"}
    for name, line in stand_ins.items():
        (programs / name).write_text(f"#!/bin/sh\n{line}\n")
        (programs / name).chmod(0o755)
    environ = {"PATH": f"{programs}:{os.environ['PATH']}", "WEIGHTS_DOWNLOAD_FAILED": "left over"}
    assert subprocess.check_output([tmp_path / ".ci/run"], env=environ, text=True).splitlines()[-1] == said
