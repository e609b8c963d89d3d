"""Runner's settings reach a script, or are refused. The scripts print what they find for themselves."""

import pytest

from runner.errors import Unsupported
from runner.spec.attempt import Attempt
from tests.scripts.support import HEAD, LOOP, MODEL, line_of, printed, timed, write

pytestmark = pytest.mark.slow

CONVOLUTION = (
    HEAD
    + """
class Net(nn.Conv2d):
    def forward(self, x):
        x = super().forward(x)
        self.seen = x.dtype, x.is_contiguous(memory_format=torch.channels_last)
        return x
model = Net(3, 4, 3)
optimizer = torch.optim.AdamW(model.parameters(), foreach=True)
loader = DataLoader(torch.randn(40, 3, 8, 8), 4)
for x in loader:
    with torch.autocast("cpu", enabled="amp" in sys.argv):
        output = model(x)
    output.sum().backward()
    optimizer.step()
print(*model.seen, output.dtype, optimizer.defaults["fused"], loader.num_workers, torch.get_num_threads())
"""
)


def test_by_default_a_script_runs_as_written_and_the_result_says_how(tmp_path):
    write(tmp_path, CONVOLUTION.replace('"amp" in sys.argv', "True"))
    found = timed(tmp_path)
    assert printed(tmp_path).split() == ["torch.bfloat16", "False", "torch.bfloat16", "None", "0", "1"]
    used = found.environment
    assert (used["precision"], used["threads"], used["loader"]["workers"]) == ("bf16", 1, 0)
    assert not (used["channels_last"] or used["compile"] or used["fused_optimizer"])


def test_settings_are_applied_over_the_scripts_own(tmp_path):
    write(tmp_path, CONVOLUTION.replace("set_num_threads(1)", "set_num_threads(3)"))
    settings = [
        "precision=bf16",
        "channels_last=true",
        "fused_optimizer=true",
        "benchmark.workers=1",
        "threads=1",
    ]
    used = timed(tmp_path, *settings).environment
    assert printed(tmp_path).split() == ["torch.bfloat16", "True", "torch.float32", "True", "1", "1"]
    assert used["precision"] == "bf16" and used["channels_last"] and used["fused_optimizer"]


def test_fp32_turns_the_scripts_own_autocast_off(tmp_path):
    write(tmp_path, CONVOLUTION.replace('"amp" in sys.argv', "True"))
    assert timed(tmp_path, "precision=fp32").environment["precision"] == "fp32"
    assert printed(tmp_path).startswith("torch.float32")


def test_a_setting_reaches_a_model_that_is_built_later_and_an_output_of_any_class(tmp_path):
    source = """
        import dataclasses
        Output = dataclasses.make_dataclass("Output", ["scores", "inner"])
        for fold in range(2):
            class Net(nn.Linear):
                def forward(self, x):
                    return Output(scores := super().forward(x), scores.dtype)
            model = Net(8, 2)
            optimizer = torch.optim.SGD(model.parameters())
            for _ in range(5):
                (output := model(torch.ones(8))).scores.sum().backward()
                optimizer.step()
            print(output.inner, output.scores.dtype)
    """
    write(tmp_path, HEAD, source)
    timed(tmp_path, "precision=bf16")
    assert printed(tmp_path).splitlines() == ["torch.bfloat16 torch.float32"] * 2


def test_a_second_loader_over_the_same_dataset_does_not_take_the_firsts_label(tmp_path):
    loaders = "train = DataLoader(data, 4, num_workers=1, pin_memory=True)\n"
    loaders += "held_out = DataLoader(data, 4, sampler=[0])\n"
    write(tmp_path, MODEL, loaders, "for x, y in train: train_step(x, y)\nlist(held_out)")
    found = timed(tmp_path)
    assert found.environment["loader"] == {"workers": 1, "pin_memory": False, "persistent_workers": False}
    assert found.metrics["script/epoch_share"] == found.metrics["script/steps"] / 10


STREAM = "class Stream(IterableDataset):\n    __iter__ = lambda self: iter([data[0]] * 99)\n"


@pytest.mark.parametrize(
    ("setting", "source", "reason"),
    [
        ("precision=tf32", LOOP, "has no TF32"),
        ("precision=fp16", LOOP, "needs a GradScaler"),
        ("precision=bf16", MODEL + "model.double()\nwhile True: train_step(x.double(), y)", "stays in fp64"),
        (
            "precision=fp32",
            MODEL + "model.bfloat16()\nwhile True: train_step(x.bfloat16(), y)",
            "stays in bf16",
        ),
        ("cudnn.benchmark=true", LOOP, "runs on the CPU"),
        ("channels_last=true", LOOP, "no model with 2-D convolutions"),
        ("fused_optimizer=true", LOOP.replace("optim.SGD", "optim.RMSprop"), "RMSprop has no such choice"),
        (
            "threads=2",
            MODEL + "while True: torch.set_num_threads(1); train_step(x, y)",
            "it sets 1 as it runs",
        ),
        ("benchmark.workers=2", MODEL + "while True: train_step(x, y)", "no batches from a DataLoader"),
        (
            "benchmark.workers=2",
            MODEL + STREAM + "for x, y in DataLoader(Stream()): train_step(x, y)",
            "whole copy",
        ),
        ("benchmark.pin_memory=true", LOOP, "runs on the CPU"),
        ("benchmark.persistent_workers=true", LOOP, "no workers"),
    ],
)
def test_a_setting_that_cannot_be_applied_is_refused(tmp_path, setting, source, reason):
    write(tmp_path, source)
    with pytest.raises(Unsupported, match=f"{setting.partition('=')[0]}.* cannot be applied.*{reason}"):
        timed(tmp_path, setting, "budget_s=0.01")


COMPILED = (
    HEAD
    + """
class Net(nn.Linear):
    def forward(self, x):
        x = super().forward(x)
        print(end="")
        return x.relu()
model = torch.compile(Net(8, 2), backend="eager", dynamic=False)
optimizer = torch.optim.SGD(model.parameters())
for step in range(12):
    model(torch.ones(5 if step == 8 else 4, 8)).sum().backward()
    optimizer.step()
"""
)


def test_graph_breaks_and_recompilations_have_their_lines_and_compiling_is_not_timed(tmp_path):
    write(tmp_path, COMPILED)
    found = timed(tmp_path)
    assert [row["line"] for row in found.tables["graph_breaks"]] == [line_of(tmp_path, "print(")]
    assert {(row["file"], row["function"]) for row in found.tables["recompilations"]} == {
        ("train.py", "forward")
    }
    assert "expected 4, actual 5" in found.tables["recompilations"][0]["cause"]
    assert found.metrics["script/steps"] == 8 and found.environment["compile"] is True
    assert found.model["name"] == "Net" and found.environment["precision"] == "fp32"


def test_compile_false_turns_the_scripts_own_compiling_off(tmp_path):
    write(tmp_path, COMPILED)
    assert timed(tmp_path, "compile=false").environment["compile"] is False


def test_a_whole_step_that_the_script_compiles_is_still_a_step(tmp_path):
    write(tmp_path, MODEL, "step = torch.compile(train_step, backend='eager')\nfor _ in range(9): step(x, y)")
    assert timed(tmp_path).metrics["script/steps"] == 6


def test_a_seed_moves_the_scripts_own_and_the_losses_are_its_own(tmp_path):
    source = "scaler = torch.amp.GradScaler('cpu')\nfor _ in range(6):\n    loss = model(x).sum()\n"
    source += "    print(loss.item())\n    scaler.scale(loss).backward()\n"
    source += "    scaler.step(optimizer)\n    scaler.update()"
    write(tmp_path, HEAD, "torch.manual_seed(7)\n", MODEL, source)
    runs = [timed(tmp_path, f"seed={seed}", attempt=Attempt(only_first_results=4)) for seed in (0, 0, 1)]
    first, again, other = ([row["values"][0] for row in each.tables["results"]] for each in runs)
    assert first == again == list(map(float, printed(tmp_path).split()[1:5])) and other != first


@pytest.mark.slow
def test_what_the_compiler_writes_is_not_taken_for_the_scripts(tmp_path):
    source = """
        import runpy
        from pathlib import Path
        from torch._inductor.runtime.cache_dir_utils import cache_dir, default_cache_dir
        Path(default_cache_dir()).mkdir(exist_ok=True)
        Path(default_cache_dir(), "headers.lock").touch()
        Path(cache_dir(), "kernel.py").write_text("import time\\ndef call(): time.sleep(0.05)")
        call = runpy.run_path(f"{cache_dir()}/kernel.py")["call"]
        for _ in range(7):
            train_step(x, y)
            call()  # the user's line
    """
    write(tmp_path, MODEL, source)
    found = timed(tmp_path, "benchmark.profile=true")
    top = found.tables["hotspots"][0]
    assert (top["file"], top["line"]) == ("train.py", line_of(tmp_path, "the user's line"))
    assert not any("The script wrote" in note for note in found.notes)
