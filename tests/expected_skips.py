"""A pytest plugin: where `CI` is set, a skip fails unless it is one of these."""

import os

import psutil
import pytest

from runner.spec.validation import has_cuda_driver
from tests.simulated_gpu.settings import is_simulated
from tests.support import SHARED

ONLY_ON_A_REAL_CARD = ("cuDNN", "CUPTI", "int4 kernels", "NCCL", "nvidia-smi", "timing", "Triton")
LIMITS_OF_A_REAL_CARD = (
    "this needs two GPUs",
    "the card takes one process at a time",
    "this card has no tf32",
    "this card has no bf16",
    "on this card cuDNN is deterministic for these shapes anyway",
    "an optional extra is not installed",
    "nvidia-smi is absent",
    "nvidia-smi does not find a card by its instance's UUID",
)


def expected_reasons():
    """Each reason in full, and whether it can be true of this run."""
    return {
        **{f"the simulated card has no {part}": is_simulated() for part in ONLY_ON_A_REAL_CARD},
        **dict.fromkeys(LIMITS_OF_A_REAL_CARD, has_cuda_driver() and not is_simulated()),
        "the reference data in ../shared is absent": not SHARED.exists(),
        "timm/resnet18.a1_in1k has not been downloaded": "WEIGHTS_DOWNLOAD_FAILED" in os.environ,
        "this machine has one core": psutil.cpu_count(logical=False) == 1,
        "this machine has a driver": has_cuda_driver(),
        # Their tests ask the kernel, not Runner. A container's tmpfs or overlay can be like this.
        "this filesystem cannot evict pages": True,
        "this filesystem has no reads that decline to wait": True,
    }


def fail_if_unexpected(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if not expected_reasons().get(reason):
            report.outcome = "failed"
            # xdist shows collection errors that read alike only once, so each names its place.
            report.longrepr = f"Unexpected skip: {reason}\n{__name__} does not allow it in {report.nodeid}."
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_unexpected((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_if_unexpected((yield))
