"""Where a script's time goes. Each planted cost is a sleep that dwarfs the rest of the step."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.benchmarks.script import gpu_use, hotspots, parts, profile, sampling, source_lines, spans
from runner.benchmarks.script.sampling import Stay
from runner.kinds.script import PARTS
from runner.script_hooks.frames import Frame
from tests.scripts.support import MODEL, line_of, timed, write

SLOW = MODEL + "def slow(value=None):\n    time.sleep(0.05)  # planted\n    return value\n"
SLOW_ITEMS = (
    "class Slow(Dataset):\n    __len__ = lambda self: 9\n    __getitem__ = lambda self, i: slow(data[i])\n"
)
EVALUATE = """
def evaluate():
    model.eval()
    with torch.no_grad():
        output = model(x)
    model.train()
    return slow(output)
"""
PLANTED = {
    "in the loader": ("data", SLOW_ITEMS + "for x, y in DataLoader(Slow()): train_step(x, y)"),
    "in a worker": (
        "data, in a worker",
        SLOW_ITEMS + "for x, y in DataLoader(Slow(), num_workers=1): train_step(x, y)",
    ),
    "making the input": ("data", "for _ in range(7):\n    batch = slow(x)\n    train_step(batch, y)"),
    "in the model": ("forward", "model[1].forward = slow\nfor _ in range(7): train_step(x, y)"),
    "in the loss": (
        "forward",
        "for _ in range(7):\n    out = model(x)\n    loss = slow(out).sum()\n"
        "    loss.backward()\n    optimizer.step()",
    ),
    "in the loss, on the model's line": (
        "forward",
        "for _ in range(7):\n    loss = slow(model(x)).sum()\n    loss.backward()\n    optimizer.step()",
    ),
    "making the input, on the step's line": ("data", "for _ in range(7): train_step(slow(x), y)"),
    "changing the batch in place": (
        "data",
        "batch = {'x': x}\nfor _ in range(7):\n    batch['x'] = slow(x)\n    train_step(batch['x'], y)",
    ),
    "in a forward that is called directly": (
        "forward",
        "class Net(nn.Sequential):\n    def forward(self, x):\n        slow()\n        return self[0](x)\n"
        "model = Net(model).forward\nfor _ in range(7): train_step(x, y)",
    ),
    "in backward": ("backward", "model[0].weight.register_hook(slow)\nfor _ in range(7): train_step(x, y)"),
    "in evaluation": (
        "evaluation",
        EVALUATE + "for step in range(12):\n    train_step(x, y)\n    if step % 2:\n        evaluate()",
    ),
    "in saving": (
        "saving",
        "class Big:\n    __reduce__ = lambda self: slow((int, ()))\n"
        "for _ in range(7):\n    train_step(x, y)\n    torch.save(Big(), 'last.pt')",
    ),
    "in logging": ("other", "for _ in range(7):\n    train_step(x, y)\n    slow()"),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", PLANTED)
def test_a_planted_cost_gets_its_part_its_line_and_the_first_finding(tmp_path, case):
    part, source = PLANTED[case]
    write(tmp_path, SLOW, source)
    found = timed(tmp_path, "benchmark.profile=true")
    assert "hotspots" in found.tables, found.notes
    shares, top = {name: found.metrics[f"script/{name}_share"] for name in PARTS}, found.tables["hotspots"][0]
    assert sum(shares.values()) == pytest.approx(1) and max(shares, key=shares.get) == part.partition(",")[0]
    assert (top["function"], top["file"], top["line"]) == ("slow", "train.py", line_of(tmp_path, "planted"))
    assert top["part"] == part
    first = found.tables["findings"][0]["finding"].lower()
    assert (part if part in ("evaluation", "saving") else "slow at train.py") in first
    events = timeline_of(tmp_path)
    assert {"step 1", "backward", "slow"} <= {each["name"] for each in events}
    names = [each["name"] for each in events]
    assert names.count("_run_main") < 3 * names.count("process_name"), "a process has one root, unless torn"
    ends = {each["name"]: each["ts"] + each.get("dur", 0) for each in events if each["ph"] != "M"}
    assert max(ends.values()) == ends[[name for name in ends if name.startswith("step ")][-1]]


def test_the_stacks_of_a_script_and_of_its_forked_worker_are_kept_apart():
    """The events are as py-spy 0.4.4 writes them: both processes have one thread id."""
    to_worker, to_script = "E:parent E:7 B:process B:8 B:child", "E:child E:8 E:process B:7 B:parent"
    samples = [(1, "B:process B:7 B:parent"), *[(2, to_worker), (1, to_script)] * 3]
    events = [
        {"ph": change[0], "name": change[2:], "pid": pid, "tid": 9, "ts": 10**6 * second}
        | {"args": {"filename": "" if change[2:] == "process" else "/work.py", "line": 1}}
        for second, (pid, changes) in enumerate(samples)
        for change in changes.split()
    ]
    found = {
        pid: [([frame.function for frame in stack], start, end) for stack, start, end in stays]
        for (pid, _), stays in sampling._stays(events).items()
    }
    assert found == {1: [(["7", "parent"], 0, 6)], 2: [(["8", "child"], 1, 5)]}


def timeline_of(folder):
    return json.loads(gzip.decompress((folder / "outputs/run/timeline.json.gz").read_bytes()))["traceEvents"]


@pytest.mark.slow
def test_a_second_run_that_finds_its_data_cached_gives_no_shares(tmp_path):
    cold = "is_cold = not os.path.exists('read')\nopen('read', 'w')\n"
    items = SLOW_ITEMS.replace("slow(data[i])", "slow(data[i]) if is_cold else data[i]")
    write(tmp_path, SLOW, cold, items, "for x, y in DataLoader(Slow()): train_step(x, y); time.sleep(0.02)")
    found = timed(tmp_path, "benchmark.profile=true", "benchmark.isolate=false")
    assert "script/data_share" not in found.metrics and "script/step_ms" in found.metrics
    assert "once their data has been read before" in found.tables["findings"][0]["finding"]


@pytest.mark.slow
def test_the_figures_are_of_whole_periods(tmp_path):
    write(
        tmp_path,
        SLOW,
        EVALUATE,
        "for step in range(17):\n    train_step(x, y)\n    if step % 4 == 0: evaluate()",
    )
    found = timed(tmp_path, "benchmark.profile=true")
    assert (found.metrics["script/period_steps"], found.metrics["script/steps"]) == (4, 12)


@pytest.mark.slow
def test_an_evaluation_that_never_came_is_named(tmp_path):
    loaders = "held_out = DataLoader(list(range(500)), 5)\n"
    write(tmp_path, SLOW, loaders, "for x, y in DataLoader([data[0]] * 1000):\n    train_step(slow(x), y)")
    found = timed(tmp_path, "benchmark.profile=true", "budget_s=0.001")
    assert found.metrics["script/epoch_share"] == 3 / 1000
    (note,) = [each for each in found.notes if "No evaluation and no checkpoint came" in each]
    assert f"loader at train.py:{line_of(tmp_path, 'held_out')}, with 500 samples, was not reached" in note


def test_a_few_milliseconds_are_too_few_to_divide_the_time_between_calls():
    assert "too few samples" in profile._why_not_divided(recorded([(STUDENT, 0.01), (None, 0.02)]), 1, 1)
    assert profile._why_not_divided(recorded([(STUDENT, 1.0), (None, 2.0)]), 1, 1) is None


def recorded(*steps):
    """Each step is a list of calls with their seconds. None is the time between calls."""
    calls, rows, now = [], [], 0.0
    for step, own in enumerate(steps):
        for call, seconds in own:
            calls += [call] if call and call not in calls else []
            rows.append([calls.index(call) if call else -1, step, now, now + seconds, seconds])
            now += seconds
    return spans.read({"calls": calls, "spans": rows}, is_training=True)


def call(part, line, **about):
    return {"part": part, "stack": [["/work.py", "<module>", line]], **about}


STUDENT, TEACHER = call("forward", 1, model=1), call("forward", 2, model=2, grad=False, training=False)
VALIDATION = [(call("data", 3, source=1), 1.0), (None, 2.0), (call("forward", 4, model=1, grad=False), 3.0)]


def test_a_teacher_is_part_of_the_forward_pass_and_a_validation_loader_is_not_data():
    step = [(call("data", 5, source=0), 1.0), (TEACHER, 2.0), (STUDENT, 2.0), (None, 1.0)]
    found = parts.shares(recorded(step, step, VALIDATION + step, step), [], [])
    assert found == pytest.approx(
        dict.fromkeys(PARTS, 0) | {"data": 4 / 30, "forward": 16 / 30, "evaluation": 6 / 30, "other": 4 / 30}
    )


def test_rollouts_and_training_in_eval_mode_are_no_evaluation():
    rollout, left_in_eval = (
        call("forward", 6, model=1, grad=False),
        call("forward", 7, model=1, training=False),
    )
    step, backward = [(STUDENT, 1.0)], [(call("backward", 8), 1.0)]
    found = recorded(step + backward, [(rollout, 1.0), *step, *backward], [(left_in_eval, 1.0), *backward])
    assert spans.steps_with(found, "evaluation") == []


def test_a_wait_for_the_gpu_takes_no_share_of_the_time_between_calls():
    found = recorded([(STUDENT, 6.0), (None, 4.0)])
    stays = [Stay((Frame("/work.py", "save_file", 7),), 0, 1), Stay((Frame("/work.py", "log", 8),), 1, 10)]
    shares = parts.shares(found, parts.samples(stays, found), [("/work.py", 8)])
    assert (shares["saving"], shares["other"]) == (0.4, 0)


def test_a_stack_that_lasts_over_several_steps_counts_for_its_time_in_those_that_are_kept():
    first, _, last = recorded([(None, 1.0)], [(None, 1.0)], [(None, 1.0)])
    stays = [Stay((Frame("/work.py", "save_file", 7),), -0.5, 3.5)]
    sampled = parts.samples(stays, [first, last])
    assert sum(each.seconds for each in sampled) == 2
    assert parts.shares([first, last], sampled, [])["saving"] == 1


def test_a_stack_that_lasts_beyond_an_evaluation_is_divided_at_its_ends():
    found = recorded([(None, 1.0), (None, 2.0), (None, 1.0)])
    found[1] = found[1]._replace(part="evaluation")
    sampled = parts.samples([Stay((Frame("/work.py", "log", 8),), 0, 4)], found)
    assert [(each.part, each.seconds) for each in sampled] == [("other", 1), ("evaluation", 2), ("other", 1)]


@given(
    st.lists(
        st.lists(
            st.tuples(
                st.sampled_from([None, STUDENT, TEACHER, *(c for c, _ in VALIDATION)]), st.floats(0.001, 9)
            ),
            min_size=1,
        ),
        min_size=1,
    )
)
def test_the_shares_of_any_steps_add_up_to_one(steps):
    found = recorded(*steps)
    stays = [Stay((Frame("/work.py", "<module>", 9),), each.start, each.end) for each in found]
    shares = parts.shares(found, parts.samples(stays, found), [])
    assert sum(shares.values()) == pytest.approx(1) and min(shares.values()) >= 0


def test_the_lines_that_make_the_input_and_the_loss_are_found_in_the_source(tmp_path):
    source = """\
        X, Y = get_batch()  # data
        while True:
            rate = schedule(step)
            with context:
                logits = model(X)
                loss = criterion(logits,  # forward
                                 Y)  # forward
                loss += penalty(weights)  # forward
            X, Y = get_batch()  # data
            scaler.scale(loss).backward()
            total += loss.item()
            loss = float(loss)
    """
    write(tmp_path, source)
    file, lines = str(tmp_path / "train.py"), source.splitlines()
    found = source_lines.classify([[Frame(file, "<module>", 5)]], [[Frame(file, "<module>", 10)]])
    assert found.pop((file, 5, "")) == "forward"
    assert found == {
        (file, at, ""): line.partition("# ")[2] for at, line in enumerate(lines, 1) if "#" in line
    }


def test_the_idle_share_counts_overlapping_kernels_once_and_is_absent_without_any():
    kernels = [{"cat": "kernel", "ts": start, "dur": 2000, "args": {}} for start in (0, 1000, 8000)]
    assert gpu_use.idle_share(kernels, [0.01, 0.01]).metrics == {"script/gpu_idle_share": pytest.approx(0.75)}
    assert gpu_use.idle_share([{"cat": "cpu_op", "ts": 0, "dur": 9}], [0.01]).metrics == {}


@pytest.mark.parametrize("name", ["_get_data", "_MultiProcessingDataLoaderIter._get_data"])
def test_the_wait_for_a_worker_goes_to_its_line_also_where_python_names_no_class(name):
    """Python 3.10's code objects have no qualified name."""
    loader, own = "/site-packages/torch/utils/data", Frame("/work.py", "decode", 3)
    waiting = Frame("/work.py", "<module>", 9), Frame(f"{loader}/dataloader.py", name, 1)
    busy = (
        Frame(f"{loader}/_utils/worker.py", "_worker_loop", 1),
        Frame(f"{loader}/_utils/fetch.py", "fetch", 1),
    )
    (found,) = hotspots.find([parts.StackSample(waiting, 1.0, "data", True)], [Stay((*busy, own), 0, 1)])
    assert (found.frame, found.in_worker, found.share) == (own, True, 1)
