"""Two live scripts take turns, in `ab` and a sweep."""

import contextlib
import gc
import json
from collections import Counter
from dataclasses import replace
from unittest import mock

import psutil
import pytest

from runner import cli
from runner.analysis.compare.timings import describe_work, grouped_by_scope, mismatch
from runner.benchmarks.script.blocks import ScriptBlocks
from runner.benchmarks.script.process import ScriptJob
from runner.reporting.sweep_table import lengths_note
from runner.workers.messages import Reply, ScriptState
from runner.workflows.paired.alternation import Patience, alternate
from runner.workflows.paired.worker_pair import LoneWorker, WorkerPair
from runner.workflows.sweep import paired_timing
from tests.fakes import Time
from tests.scripts.support import HEAD, MODEL, PYTHON, SHORT, spec_of, timed, write
from tests.support import make_result, results_in

WAITING = MODEL + "while True:\n    for x, y in DataLoader(data, 4):\n        train_step(x, y)\n"
WAITING += "        print(sys.argv[1])\n        time.sleep(float(sys.argv[1]))\n"


@contextlib.contextmanager
def warm(folder):
    with (
        contextlib.chdir(folder),
        ScriptBlocks(ScriptJob(spec_of(), folder, folder / "log", print)) as blocks,
    ):
        yield blocks


@pytest.mark.slow
def test_a_block_says_how_much_of_it_the_script_spent_in_the_kernel(tmp_path):
    loop = """
    import mmap
    for step, (x, y) in enumerate([*DataLoader(data, 2)] * 100):
        train_step(x, y)
        until = time.process_time() + 0.03
        while time.process_time() < until and step > 30:
            mmap.mmap(-1, 2**22, flags=mmap.MAP_PRIVATE | mmap.MAP_POPULATE).close()
        sum(range(10**6 * (step < 30)))
    """
    write(tmp_path, MODEL, loop)
    with warm(tmp_path) as blocks:
        assert blocks.block(15, first_step=9).kernel_share + 0.2 < blocks.block(15, 35).kernel_share


@pytest.mark.slow
def test_a_waiting_script_is_suspended_with_its_loader_and_one_that_ends_starts_again(tmp_path):
    loop = "for step, (x, y) in enumerate(DataLoader(data, 2, num_workers=1)):\n"
    write(tmp_path, MODEL, loop + "    print(step)\n    train_step(x, y)")
    with warm(tmp_path) as blocks:
        assert blocks.block(4, first_step=9).steps == 4
        assert (tmp_path / "log").read_text().split()[-1] == "13"
        processes = blocks._script.process.keeper.processes()
        assert len(processes) == 2 and psutil.wait_procs(processes, 0.2)[0] == []
        assert {each.status() for each in processes} == {psutil.STATUS_STOPPED}
        assert [blocks.block(8, first_step=9).steps for _ in range(2)] == [6, 8]


@pytest.mark.slow
def test_a_script_that_sets_a_variable_before_importing_torch_gets_a_new_interpreter(tmp_path):
    head = "import os\nos.environ['OMP_NUM_THREADS'] = '1'\n" + HEAD.replace("torch.set_num_threads(1)\n", "")
    write(tmp_path, head, "model = nn.Linear(2, 2)\nwhile True: model(torch.ones(2))")
    with warm(tmp_path) as blocks:
        assert blocks.describe().environment["threads"] == 1 and not blocks._script.launch.reuses_imports


@pytest.mark.slow
def test_a_loader_that_is_built_after_the_warm_up_is_not_taken_for_another(tmp_path):
    source = """
        for x, y in DataLoader(TensorDataset(*data[:4]), 4): train_step(x, y)
        list(DataLoader(data, 20, num_workers=1))
        for _ in range(3): train_step(x, y)
        for x, y in DataLoader(data, 2): train_step(x, y)
    """
    write(tmp_path, MODEL, source)
    with warm(tmp_path) as blocks:
        blocks.block(12, first_step=2)
        found = blocks.describe()
    assert found.environment["loader"]["workers"] == 0


@pytest.mark.slow
def test_a_script_that_reuses_imports_pays_for_its_collections_as_in_a_new_interpreter(tmp_path):
    write(tmp_path, MODEL, "import gc\nprint(gc.get_freeze_count())\nwhile True: train_step(x, y)")
    gc.freeze()  # As the fork server does.
    try:
        with warm(tmp_path) as blocks:
            assert blocks._script.launch.reuses_imports
    finally:
        gc.unfreeze()
    assert (tmp_path / "log").read_text().split() == ["0"]


@pytest.mark.slow
def test_steps_of_other_sizes_are_not_the_same_work(tmp_path):
    works = []
    for size in (4, 8):
        write(tmp_path, MODEL, f"for _ in range(6): train_step(*data[:{size}])")
        found = timed(tmp_path)
        works.append(describe_work("script/steps_per_s", make_result(model=found.model, kind="script")).scope)
    assert mismatch(*works) == "the size of a step differs: 1 x 4 against 1 x 8"


@pytest.mark.slow
def test_items_that_are_batches_of_other_sizes_are_not_the_same_samples(tmp_path):
    works = []
    for size in (4, 8):
        loop = f"for x, y in DataLoader([data[:{size}]] * 12, 2): train_step(x.flatten(0, 1), y.flatten())"
        write(tmp_path, MODEL, loop)
        works.append(describe_work("script/samples_per_s", make_result(model=timed(tmp_path).model)).scope)
    assert "inputs in a sample differs" in mismatch(*works)


@pytest.mark.slow
def test_two_commands_whose_lengths_vary_are_ranked_only_if_they_feed_the_same(tmp_path):
    loop = "for step in range(8): train_step(x.expand(int(sys.argv[1]) + step, 4, 8).transpose(0, 1), y)"
    write(tmp_path, MODEL.replace("model(x), y", "model(x).mean(1), y"), loop)

    def result(*arguments):
        words = [*PYTHON, *arguments]
        found, config = timed(tmp_path, words=words), {"benchmark": {"command": words, "args": {}}}
        return make_result(model=found.model, metrics=found.metrics, config=config, kind="script")

    short, also_short, long = result("2"), result("2", "--quiet"), result("20")
    assert grouped_by_scope("script/steps_per_s", [short, long, also_short]) == [[short, also_short]]
    assert "shapes vary" in lengths_note([short, long])
    shuffled = replace(long, config=short.config)
    assert grouped_by_scope("script/steps_per_s", [short, shuffled]) == [[short, shuffled]]


@pytest.mark.slow
def test_ab_times_the_same_steps_of_both_scripts(project, capsys):
    write(project, WAITING)
    sides = ["+benchmark.args.wait=0.001", "+benchmark.args.wait=0.05"]
    assert cli.main(["ab", *sides, "--budget", "1", "--json", *SHORT, "{wait}"]) == 0
    (comparison,) = json.loads(printed := capsys.readouterr().out)["comparisons"]
    assert "holds for the scripts' first" in printed
    assert comparison["metric"] == "script/samples_per_s" and comparison["b"] < min(comparison["a"], 4 / 0.05)
    (log,) = project.glob("outputs/2*/*/worker.log")
    steps = Counter(log.read_text().split())
    assert steps["0.001"] == steps["0.05"] > 0


@pytest.mark.slow
def test_a_sweep_ranks_its_scripts_and_shows_the_end_of_a_failing_ones_output(project, capsys):
    write(project, "import sys\nfloat(sys.argv[1])\n", WAITING)
    arguments = ["-m", "budget_s=0.2", "benchmark.profile=false", "+benchmark.args.wait=0.05,0.001,never"]
    with mock.patch.object(paired_timing, "MAX_ROUNDS", 1):
        assert cli.main([*arguments, *SHORT, "{wait}"]) == 1
    assert "\n  | ValueError: could not convert" in capsys.readouterr().out
    slow, fast, failed = results_in(project)
    assert [each["metrics"]["sweep/rank"] for each in (slow, fast)] == [2, 1] and failed["metrics"] == {}
    assert slow["metrics"]["script/step_ms"] * slow["metrics"]["script/samples_per_s"] == pytest.approx(4000)


@pytest.mark.parametrize("script", [None, ScriptState(0, 0.0)])
def test_only_a_scripts_turns_are_not_alike(script):
    worker = mock.Mock(script=script)
    for sides in (WorkerPair(worker, worker), LoneWorker(worker)):
        assert sides.turns_are_alike == (script is None)


class EvaluatingPair:
    """Every fourth step evaluates, which B does faster. Other work only shows in so long a turn."""

    min_turns, step_seconds, turns_are_alike = 4, 0.01, False

    def __init__(self):
        self.time, self.steps = Time(), 0

    def time_turn(self, block):
        self.steps += 1
        seconds, lost = ((0.21, 0.05), 0.12) if self.steps % 4 == 0 else ((0.01, 0.01), 0.0)
        self.time.spend(sum(seconds))
        return tuple(Reply(each, contended_share=lost, step_seconds=each, steps=1) for each in seconds)


def test_the_turns_with_an_evaluation_count_though_other_work_shows_in_them():
    pair = EvaluatingPair()
    turns = alternate(pair, "script/steps_per_s", 3.15, Patience(clock=pair.time))
    assert (turns.cost(0), turns.cost(1)) == pytest.approx((0.06, 0.02)) and turns.is_contended


def test_a_script_whose_steps_slow_down_after_the_warm_up_keeps_to_the_budget():
    def time(block):
        clock.spend(0.1 * block.steps)
        return Reply(0.1, step_seconds=0.1, steps=block.steps)

    clock = Time()
    worker = mock.Mock(script=ScriptState(steps_done=3, least_block_s=0.5), step_seconds=0.001, time=time)
    turns = alternate(WorkerPair(worker, worker), "script/steps_per_s", 5.0, Patience(clock=clock))
    assert 5 <= turns.seconds < 7
