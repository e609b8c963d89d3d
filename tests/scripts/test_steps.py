"""Runner finds a script's steps and counts their samples. Each runs to its end, so the counts are known."""

import sys

import pytest

from runner.errors import InputError, ScriptFailed
from tests.scripts.support import HEAD, LOOP, MODEL, UNTIMED, line_of, printed, timed, write

pytestmark = pytest.mark.slow

CASES = {
    "plain": (LOOP, 30, 4),
    "accumulation": (
        MODEL
        + """
for epoch in range(4):
    for index, (x, y) in enumerate(DataLoader(data, 4)):
        F.cross_entropy(model(x), y).backward()
        if index % 2:
            optimizer.step()
""",
        20,
        8,
    ),
    "two optimizers": (
        MODEL
        + """
other = nn.Linear(8, 8)
second = torch.optim.Adam(other.parameters())
for epoch in range(2):
    for x, y in DataLoader(data, 4):
        train_step(other(x).detach(), y)
        model(other(x)).sum().backward()
        second.step()
""",
        20,
        4,
    ),
    "an optimizer that calls its base class": (
        MODEL
        + """
class Own(torch.optim.SGD):
    def step(self):
        super().step()
optimizer = Own(model.parameters())
for _ in range(12):
    train_step(x, y)
""",
        12,
        None,
    ),
    "updates that GradScaler skips": (
        MODEL
        + """
scaler = torch.amp.GradScaler("cpu")
for step in range(12):
    optimizer.zero_grad()
    scaler.scale(model(x).sum() * (float("inf") if step in (5, 8) else 1)).backward()
    scaler.step(optimizer)
    scaler.update()
""",
        12,
        None,
    ),
    "no optimizer": (
        HEAD + "w = torch.ones(3, requires_grad=True)\nfor _ in range(9): (w * w).sum().backward()",
        9,
        None,
    ),
    "validation before and between": (
        MODEL
        + """
held_out = DataLoader(TensorDataset(torch.randn(70, 8)), 7)
for epoch in range(3):
    with torch.no_grad():
        for (x,) in held_out:
            model(x)
    for x, y in DataLoader(data, 4):
        train_step(x, y)
""",
        30,
        4,
    ),
    "trial calls before the optimizer is built": (
        HEAD + "trial = nn.Linear(8, 2)\nfor _ in range(6): trial(torch.ones(8))\n" + LOOP,
        30,
        4,
    ),
    "inference": (
        HEAD
        + """
model, head = nn.Linear(8, 8), nn.Linear(8, 1)
with torch.inference_mode():
    for (x,) in DataLoader(TensorDataset(torch.randn(60, 8)), 5):
        head(nn.ReLU()(model(x)))
""",
        12,
        5,
    ),
    "inference with an optimizer that is never used": (MODEL + "for _ in range(9): model(x)", 9, None),
    "a stream of batches": (
        MODEL
        + """
class Stream(IterableDataset):
    def __iter__(self):
        return (data[index % 40] for index in range(60))
for x, y in DataLoader(Stream(), 6):
    train_step(x, y)
""",
        10,
        6,
    ),
    "batches that the dataset makes itself": (
        MODEL + "for x, y in DataLoader([data[:4]] * 9, batch_size=None): train_step(x, y)",
        9,
        None,
    ),
    "an iterator that is made anew in another line": (
        MODEL
        + """
loader = DataLoader(data, 4)
batches = iter(loader)
for _ in range(25):
    try:
        x, y = next(batches)
    except StopIteration:
        batches = iter(loader)
        x, y = next(batches)
    train_step(x, y)
""",
        25,
        4,
    ),
    "a new loader and optimizer for each fold": (
        MODEL
        + """
for fold in range(4):
    optimizer = torch.optim.SGD(model.parameters())
    for x, y in DataLoader(torch.utils.data.Subset(data, range(20)), 4):
        train_step(x, y)
""",
        20,
        4,
    ),
    "one loop for training and validation": (
        MODEL
        + """
loaders = {"val": DataLoader(data, 4), "train": DataLoader(data, 4)}
for phase in [*loaders] * 2:
    for x, y in loaders[phase]:
        train_step(x, y) if phase == "train" else model(x)
""",
        20,
        4,
    ),
    "only validation has a loader": (
        MODEL
        + "for _ in range(9):\n    for batch, _ in DataLoader(data, 8): model(batch)\n    train_step(x, y)",
        9,
        None,
    ),
    "batches that cycle repeats": (
        MODEL + "import itertools\nfor (x, y), _ in zip(itertools.cycle(DataLoader(data, 4)), range(16)):\n"
        "    train_step(x, y)",
        16,
        None,
    ),
    "items that collating unwraps into batches": (
        MODEL + "for x, y in DataLoader([data[:4]] * 9, collate_fn=lambda items: items[0]): train_step(x, y)",
        9,
        None,
    ),
    "items that are batches": (
        MODEL + "for x, y in DataLoader([data[:4]] * 9): train_step(x[0], y[0])",
        9,
        None,
    ),
    "an error in a closure, which the script catches": (
        MODEL
        + """
for step in range(13):
    try:
        optimizer.step(lambda: 1 / (step - 6))
    except ZeroDivisionError:
        pass
""",
        12,
        None,
    ),
    "inference after a larger model that runs once": (
        HEAD + "nn.Linear(8, 99)(x := torch.ones(8))\nmodel = nn.Linear(8, 2)\nfor _ in range(28): model(x)",
        20,  # The first eight calls could still be part of the larger one's step.
        None,
    ),
    "two loaders in each step": (
        MODEL + "for (x, y), _ in zip(DataLoader(data, 4), DataLoader(list(range(90)), 9)): train_step(x, y)",
        10,
        None,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_steps_and_their_samples_are_those_that_the_script_has(tmp_path, case):
    source, steps, samples = CASES[case]
    write(tmp_path, source)
    found = timed(tmp_path)
    assert found.metrics["script/steps"] == steps - UNTIMED
    assert found.metrics.get("script/samples_per_step") == samples
    assert found.metrics["script/steps_per_s"] * found.metrics["script/step_ms"] == pytest.approx(1000)
    if samples:
        assert found.metrics["script/samples_per_s"] == pytest.approx(
            samples * found.metrics["script/steps_per_s"]
        )


def test_a_smaller_last_batch_counts_as_what_it_is(tmp_path):
    write(tmp_path, MODEL, "for _ in range(5):\n    for x, y in DataLoader(data, 16): train_step(x, y)")
    assert timed(tmp_path).metrics["script/samples_per_step"] == pytest.approx(40 / 3)


def test_the_time_of_a_step_has_all_between_two_updates_and_not_the_start_up(tmp_path):
    write(tmp_path, MODEL, "time.sleep(0.3)\nfor _ in range(6):\n    train_step(x, y)\n    time.sleep(0.02)")
    found = timed(tmp_path)
    assert min(found.samples["script"].seconds) >= 0.02 and found.metrics["script/startup_seconds"] >= 0.3


def test_a_script_is_stopped_between_steps_once_the_budget_is_spent(tmp_path):
    write(tmp_path, MODEL, "while True:\n    print('in')\n    train_step(x, y)\n    print('out')")
    found = timed(tmp_path, "budget_s=0.001", "benchmark.min_steps=7")
    assert found.metrics["script/steps"] >= 7
    assert printed(tmp_path).count("in") == found.metrics["script/steps"] + UNTIMED


def test_an_inference_step_is_named_with_its_line_and_its_types_are_observed(tmp_path):
    source = "model = nn.Conv2d(3, 4, 3).bfloat16()\nwith torch.inference_mode():\n"
    write(tmp_path, HEAD + source + "    for _ in range(6): model(torch.ones(2, 3, 8, 8).bfloat16())")
    found = timed(tmp_path)
    assert f"call of Conv2d at train.py:{line_of(tmp_path, 'range(6)')}" in found.scopes["script"]
    assert found.environment["precision"] == "bf16" and found.model["parameters"] == 4 * 27 + 4


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (MODEL + "print('before')\n1 / 0", r"(?s)exit status 1.*\| before.*ZeroDivisionError"),
        (LOOP + "raise OSError('at the very end')", r"(?s)exit status 1.*at the very end"),
        (MODEL + "train_step(x, y)\nos.kill(os.getpid(), 9)", "the signal Killed"),
        (HEAD + "print('nothing to do')", r"(?s)without a step.*\| nothing to do"),
        (MODEL + "train_step(x, y)\ntrain_step(x, y)", "ended after 2 steps, within the warm-up"),
    ],
)
def test_a_script_that_fails_or_has_no_steps_gets_no_figure(tmp_path, source, message):
    write(tmp_path, source)
    with pytest.raises(ScriptFailed, match=message):
        timed(tmp_path)


def test_a_command_that_is_no_program_or_ignores_the_hooks_is_told_so(tmp_path):
    write(tmp_path, "print('hello')")
    with pytest.raises(InputError, match=r"no program train\.py.*its interpreter"):
        timed(tmp_path, words=["train.py"])
    with pytest.raises(ScriptFailed, match="without importing torch"):
        timed(tmp_path, words=[sys.executable, "-I", "train.py"])


def test_a_new_interpreter_runs_a_module_with_the_users_own_sitecustomize_and_runner(tmp_path, monkeypatch):
    write(tmp_path, "print('my sitecustomize')", name="site/sitecustomize.py")
    write(tmp_path, "MINE = 'my runner'", name="runner.py")
    write(
        tmp_path,
        "import runner\n",
        LOOP,
        "import runner as again\nprint(again.MINE, sys.argv[1:])",
        name="pack/train.py",
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    arguments = ["a b", "${x}", "it's,[1]", "", "{epoch}\\"]
    found = timed(tmp_path, words=[sys.executable, "-m", "pack.train", *arguments], fresh=True)
    assert found.metrics["script/steps"] == 30 - UNTIMED
    assert printed(tmp_path).splitlines() == ["my sitecustomize", f"my runner {arguments}"]
