"""A user's script on a GPU."""

import sys

import pytest

from runner.config.script_command import expanded
from runner.kinds.script import PARTS
from tests.scripts.support import HEAD, TO_ITS_END, UNTIMED, line_of, write
from tests.support import ROOT

pytestmark = pytest.mark.gpu

SCRIPT = (
    HEAD
    + """
model = nn.Sequential(nn.Linear(8, 16), nn.ReLU(), nn.Linear(16, 2)).cuda()
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
x = torch.randn(4, 8).cuda()
for step in range(12):
    if step == 5 and "strict" in sys.argv:
        torch.cuda.set_sync_debug_mode("error")
        torch.cuda.synchronize = torch.cuda.Event.synchronize = lambda *_: 1 / 0
    loss = model(x).sum()
    loss.backward()
    optimizer.step()
    if "strict" not in sys.argv:
        print(loss.item())
        time.sleep(0.02)
if "strict" in sys.argv:
    del torch.cuda.synchronize
    torch.cuda.Event.synchronize = torch._C._CudaEventBase.synchronize
"""
)


def run(workers, tmp_path, *overrides, arguments=()):
    (packages := tmp_path / "site-packages").mkdir()  # So that the simulated card is no code of the user's.
    (packages / "tests").symlink_to(ROOT / "tests")
    write(tmp_path, f"import sys\nsys.path.insert(0, '{packages}')\n", SCRIPT)
    script = str(tmp_path / "train.py")  # The shared fork servers stay in the folder of their first test.
    found = workers.result(*expanded([*TO_ITS_END, *overrides, "--", sys.executable, script, *arguments]))
    assert found.status == "ok", found.error
    return found


def test_marking_steps_never_waits_for_the_gpu(workers, tmp_path):
    found = run(workers, tmp_path, "benchmark.profile=false", "cudnn.benchmark=true", arguments=["strict"])
    assert found.metrics["script/steps"] == 12 - UNTIMED and found.environment["device"] == "cuda:0"
    assert found.environment["gpu"]["name"] and found.environment["cudnn"]["benchmark"]


def test_the_lines_that_make_the_host_wait_are_named(workers, tmp_path):
    found = run(workers, tmp_path)
    waits = [(row["line"], row["per_step"]) for row in found.tables["host_waits"]]
    assert waits == [(line_of(tmp_path, "loss.item()"), 1)]
    assert sum(found.metrics[f"script/{part}_share"] for part in PARTS) == pytest.approx(1)
    assert "gpu_timeline.json.gz" in found.artifacts
    assert ("script/gpu_idle_share" in found.metrics) != any("saw no kernels" in note for note in found.notes)


@pytest.mark.real_gpu("CUPTI")
def test_a_script_that_sleeps_leaves_the_gpu_idle(workers, tmp_path):
    found = run(workers, tmp_path)
    assert found.metrics["script/gpu_idle_share"] > 0.9 and found.metrics["script/other_share"] > 0.8
    assert found.metrics["script/step_ms"] == pytest.approx(21, rel=0.2)
