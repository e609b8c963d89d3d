"""What the terminal prints at the end of a sweep."""

import pytest

from runner.reporting.terminal import Terminal
from runner.result import Sweep
from tests.support import make_result


def printed(capsys, results):
    Terminal().comparison(Sweep("s", "a sweep", "", len(results)), results, [])
    return capsys.readouterr().out


def test_a_sweep_of_memory_ends_with_its_finding(capsys):
    peaks = {"accumulate=1": 192.0, "accumulate=2": 167.0}
    jobs = [make_result(name=name, metrics={"memory/peak_mb": mb}) for name, mb in peaks.items()]
    assert printed(capsys, jobs).endswith(
        "From 167 MB peak at accumulate=2, to 192 MB peak at accumulate=1.\n"
    )


@pytest.mark.parametrize(
    ("other", "line"),
    [
        ("forward; in OpenVINO", "forward; in OpenVINO"),
        ("forward; in ONNX Runtime", "forward; the rest differs between jobs"),
        ("forward and NMS", "the step differs between jobs"),
    ],
)
def test_the_first_job_s_scope_is_not_given_as_that_of_all(capsys, other, line):
    jobs = [
        make_result(metrics={"latency/median_ms": 1.0}, scopes={"latency": scope})
        for scope in ("forward; in OpenVINO", other)
    ]
    assert f"latency: {line}" in printed(capsys, jobs).splitlines()
