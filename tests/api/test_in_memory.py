"""Time modules that are in memory, and work with results in Python."""

import copy
import importlib
import os
import pickle
import sys
from types import SimpleNamespace

import pytest
import torch
from torch import nn
from torch.nn.utils import parametrizations

import runner
from runner import models
from runner.api import in_memory
from runner.errors import InputError
from runner.result import RunWarning, Sweep, store
from tests.models.own_models import TwoInputs
from tests.support import HANG_S, ROOT, child_environ, make_result, measured, run_spec

SHORT = ["gpu=cpu", "threads=1", "warmup.seconds=0", "warmup.iterations=1", "benchmark.iterations=3"]
EXAMPLE = (torch.rand(3, 4), torch.randint(9, (3, 6)))
NOTEBOOK = f"""
import os, time, torch, runner

class Slow(torch.nn.Linear):
    def forward(self, x):
        assert os.getpid() != KERNEL
        time.sleep(self.seconds)
        return super().forward(x)

def slow(seconds):
    module = Slow(4, 2)
    module.seconds = seconds
    return module

KERNEL = os.getpid()
runner.ab(slow(0.002), slow(0.1), ["benchmark=latency", *{SHORT}], inputs=torch.rand(1, 4), budget_s=1)
"""


def in_this_process(folder, monkeypatch, module, inputs=None, labels=None, loss=None, overrides=()):
    with in_memory.saved(module, inputs, labels, loss, overrides) as saved:
        for name, value in saved.variables.items():
            monkeypatch.setenv(name, value)
        return measured(folder, *saved.overrides, "benchmark=train", *SHORT, *overrides)


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_a_local_class_trains_in_a_fresh_process_and_the_callers_module_is_untouched(tmp_path, monkeypatch):
    class Local(TwoInputs):
        calls = 0

        def forward(self, extra, ids):
            self.calls += 1
            return super().forward(extra, ids)

    monkeypatch.chdir(tmp_path)
    module = Local().eval()
    before, random_state = copy.deepcopy(module.state_dict()), torch.get_rng_state()
    own = {
        "inputs": EXAMPLE,
        "labels": torch.ones(3, 3),
        "loss": lambda output, target: output.mean() + 50 * target.mean(),
    }
    result = runner.run(["benchmark=train", *SHORT], module=module, **own)
    assert (result.status, result.name, result.metrics["train/batch_size"]) == ("ok", "Local train", 3)
    assert 45 < result.metrics["train/loss"] < 55 and result.processes[0].pid != os.getpid()
    torch.testing.assert_close(module.state_dict(), before, rtol=0, atol=0)
    assert (module.calls, module.training, module.out.weight.grad) == (0, False, None)
    assert torch.equal(random_state, torch.get_rng_state())
    (folder,) = tmp_path.glob("outputs/2*/*")
    assert runner.load(folder) == result == runner.load(folder / "result.json")


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_in_a_real_kernel_two_modules_of_a_notebooks_class_are_compared_in_a_table(tmp_path):
    from jupyter_client.manager import start_new_kernel  # A GPU host collects this file without having it.

    environ = child_environ(JUPYTER_RUNTIME_DIR=str(tmp_path), IPYTHONDIR=str(tmp_path))
    environ["PATH"] = f"{os.path.dirname(sys.executable)}:{environ['PATH']}"  # noqa: PTH120
    manager, client = start_new_kernel(startup_timeout=HANG_S, cwd=tmp_path, env=environ)
    messages = []
    try:
        reply = client.execute_interactive(NOTEBOOK, timeout=HANG_S, output_hook=messages.append)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert reply["content"]["status"] == "ok", reply["content"]
    (shown,) = (each["content"]["data"] for each in messages if each["msg_type"] == "execute_result")
    assert (
        "<table>" in shown["text/html"] and "slower" in shown["text/html"] and "slower" in shown["text/plain"]
    )


def test_the_example_is_repeated_to_another_batch_size(tmp_path, monkeypatch):
    found = in_this_process(
        tmp_path, monkeypatch, TwoInputs(), EXAMPLE, torch.arange(3), overrides=["batch_size=7"]
    )
    assert (found.metrics["train/samples"], found.model["sequence_length"]) == (21, 6)


@pytest.mark.slow
def test_an_example_with_a_tensor_that_has_no_batch_axis_keeps_its_size(tmp_path, monkeypatch):
    layer = nn.TransformerEncoderLayer(4, 1, 4, batch_first=True)
    inputs = {"src": torch.rand(3, 5, 4), "src_mask": torch.zeros(5, 5)}
    assert in_this_process(tmp_path, monkeypatch, layer, inputs).metrics["train/gflop_per_sample"] > 0
    with pytest.raises(InputError, match="takes only 3"):
        in_this_process(tmp_path, monkeypatch, layer, inputs, overrides=["batch_size=2"])


def test_a_class_from_a_file_that_cannot_be_imported_is_saved_whole(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "a_test_file", file := type(sys)("a_test_file"))
    exec("import torch\nclass Mine(torch.nn.Linear): pass", vars(file))
    with in_memory.saved(file.Mine(2, 2), None, None, None, []) as saved:
        monkeypatch.delitem(sys.modules, "a_test_file")
        monkeypatch.setattr(sys, "path", sys.path[:])
        (path,) = saved.variables.values()
        assert torch.load(path, weights_only=False)["module"].in_features == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"module": TwoInputs}, "must be a torch.nn.Module"),
        ({"inputs": EXAMPLE}, "go with module="),
        ({"module": TwoInputs(), "overrides": ["model=caffenet"]}, "not both"),
        ({"module": TwoInputs(), "inputs": "text"}, "inputs must be a batch"),
        ({"module": TwoInputs(), "inputs": EXAMPLE, "labels": torch.ones(2)}, "labels is a batch of 2"),
        ({"module": TwoInputs(), "loss": (each for each in ()).__next__}, "cannot be copied"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        runner.run(**arguments)


def test_a_sweeps_folder_loads_as_a_frame_with_what_differs_first(tmp_path):
    for size in (1, 2):
        config, sweep = {"seed": 0, "model": {"sequence_length": size}}, Sweep("id", "a sweep", ".", 2)
        started = f"2026-01-0{size}T00:00:00.000+00:00"
        result = make_result(
            config=config,
            metrics={"model/build_seconds": 1.0, "latency/median_ms": 3.0 * size},
            sweep=sweep,
            started=started,
        )
        (tmp_path / str(size)).mkdir()
        store.save(result, tmp_path / str(size))
    frame = runner.frame(runner.load(tmp_path))
    assert frame.iloc[:, 2:4].to_dict("list") == {
        "model.sequence_length": [1, 2],
        "latency/median_ms": [3, 6],
    }
    assert list(frame["seed"]) == [0, 0] and runner.frame([]).empty and len(runner.frame(result)) == 1
    with pytest.raises(InputError, match="does not exist"):
        runner.load(tmp_path / "none")


def test_a_result_shows_its_figures_and_keeps_text_as_text():
    result = runner.load(ROOT / "tests/released/result-1.json")
    result.warnings.append(RunWarning("noisy", "<script>", ""))
    page = result._repr_html_()
    assert "images/s</td>" in page and "&lt;script&gt;" in page and "<script>" not in page


class WithItsOwnLoss(nn.Linear):
    def forward(self, x):
        return {"loss": 7 + 0 * super().forward(x).sum(), "hidden": super().forward(x)[..., None, :]}


@pytest.mark.slow
def test_a_loss_among_the_outputs_is_what_training_minimises(tmp_path, monkeypatch):
    found = in_this_process(tmp_path, monkeypatch, WithItsOwnLoss(4, 2), torch.rand(3, 4))
    assert found.metrics["train/loss"] == 7 and not found.notes


@pytest.mark.slow
def test_a_loss_may_be_a_class(tmp_path, monkeypatch):
    found = in_this_process(
        tmp_path, monkeypatch, nn.Linear(4, 2), torch.rand(3, 4), torch.rand(3, 2), nn.L1Loss
    )
    assert found.model["loss"] == "L1Loss"


def test_compiling_in_place_is_refused_because_the_copy_would_lose_it():
    (module := nn.Sequential(nn.Linear(4, 2)))[0].compile(backend="eager")
    assert copy.deepcopy(module)[0]._compiled_call_impl is None
    with pytest.raises(InputError, match="compile=true"):
        runner.run(module=module)


def test_a_compiled_wrapper_has_the_name_of_its_module():
    with in_memory.saved(torch.compile(nn.Linear(4, 2), backend="eager"), None, None, None, []) as saved:
        assert saved.name == "Linear"


@pytest.mark.parametrize("name", ["inputs", "labels", "loss"])
def test_an_argument_and_its_key_are_not_both_given(name):
    given = {name: nn.MSELoss() if name == "loss" else torch.ones(1, 4)}
    with pytest.raises(InputError, match=f"{name}= or model.{name}, not both"):
        runner.run([f"model.{name}=x"], module=nn.Linear(4, 2), **given)


@pytest.mark.parametrize("wrap", [parametrizations.weight_norm, parametrizations.spectral_norm])
def test_a_parametrized_module_runs_and_stays_as_it_was(tmp_path, monkeypatch, wrap):
    module = nn.Sequential(wrap(nn.Linear(8, 4)))
    assert in_this_process(tmp_path, monkeypatch, module, torch.rand(2, 8)).metrics["train/loss"] > 0
    with pytest.raises(RuntimeError, match="state_dict"):
        pickle.dumps(module)


@pytest.mark.parametrize("cache", [SimpleNamespace(keys_seen=[torch.ones(3, 4)]), [torch.ones(3, 4)]])
def test_an_input_that_each_call_adds_to_is_refused(tmp_path, monkeypatch, cache):
    class Step(nn.Linear):
        def forward(self, x, cache):
            kept = getattr(cache, "keys_seen", cache)
            kept[0] = torch.cat([kept[0], x], dim=1)
            return super().forward(kept[0][:, -4:])

    with pytest.raises(InputError, match="changes an object among its inputs"):
        in_this_process(tmp_path, monkeypatch, Step(4, 2), {"x": torch.ones(3, 4), "cache": cache})


def test_a_time_first_example_is_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="first axis of its input as time"):
        in_this_process(tmp_path, monkeypatch, nn.LSTM(16, 8), torch.rand(50, 4, 16))


def test_the_code_in_memory_is_timed_and_not_its_files_later_edit(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    net = "import torch, edited_helper\nclass Net(torch.nn.Identity):\n def forward(self, x): return {}"
    (tmp_path / "edited_helper.py").write_text("def scaled(x): return 2 * x")
    (tmp_path / "edited_net.py").write_text(net.format("edited_helper.scaled(x)"))
    module = importlib.import_module("edited_net").Net()
    (tmp_path / "edited_helper.py").write_text("def scaled(x): return 300 * x")
    (tmp_path / "edited_net.py").write_text(net.format("5 * edited_helper.scaled(x)"))
    with in_memory.saved(module, torch.ones(1, 1), None, None, []) as saved:
        del sys.modules["edited_helper"], sys.modules["edited_net"]  # As in a fresh process.
        (file,) = saved.variables.values()
        assert torch.load(file, weights_only=False)["module"](torch.ones(1)) == 2


@pytest.mark.parametrize(
    "change",
    [
        "net.STEPS = 3",
        "net.Net.times = 3",
        "net.step = lambda x: x + 3",
        "net.Net.forward = lambda _, x: x + 3",
    ],
)
def test_a_change_to_imported_code_is_timed(tmp_path, monkeypatch, change):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(in_memory, "_edited_modules", set)
    (tmp_path / "patched_net.py").write_text(
        "import torch\nSTEPS = 1\ndef step(x): return x + 1\nclass Net(torch.nn.Identity):\n times = 1\n"
        " def forward(self, x):\n  for _ in range(STEPS * self.times): x = step(x)\n  return x"
    )
    exec(change, {"net": (net := importlib.import_module("patched_net")), "__name__": "__main__"})
    with in_memory.saved(net.Net(), torch.zeros(2, 1), None, None, []) as saved:
        del sys.modules["patched_net"]  # As in a fresh process.
        monkeypatch.setenv(*saved.variables.popitem())
        built = models.build(run_spec(*saved.overrides).model)
    del sys.modules["patched_net"]
    assert built.module(torch.zeros(1)) == 3


def test_an_example_whose_state_has_the_batchs_length_by_chance_runs_as_it_is(tmp_path, monkeypatch):
    inputs = torch.rand(1, 5, 4), (torch.zeros(1, 1, 8), torch.zeros(1, 1, 8))
    found = in_this_process(tmp_path, monkeypatch, nn.LSTM(4, 8, batch_first=True), inputs)
    assert found.metrics["train/samples"] == 3


def test_the_ids_of_all_bags_are_not_counted_as_samples(tmp_path, monkeypatch):
    bags, ids, offsets = nn.EmbeddingBag(9, 4), torch.randint(9, (40,)), torch.arange(0, 40, 10)
    with pytest.raises(InputError, match="batch is not clear"):
        in_this_process(tmp_path, monkeypatch, bags, (ids, offsets))
    found = in_this_process(tmp_path, monkeypatch, bags, {"offsets": offsets, "input": ids})
    assert found.metrics["train/batch_size"] == 4
