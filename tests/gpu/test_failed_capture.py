"""A capture that fails, in a worker of its own: it can leave CUDA unusable for the rest of its process."""

import re

import pytest

from tests.gpu.support import toy

pytestmark = pytest.mark.gpu


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [("read", "failed", "when stream is capturing.*cuda_graphs=false"), ("full_in_capture", "oom", "memory")],
)
def test_the_first_error_is_the_one_reported(workers, fault, status, words):
    result = workers.result(*toy("Planted", fault=fault), "cuda_graphs=true", "benchmark=latency")
    assert result.status == status and re.search(words, result.error), result.error
