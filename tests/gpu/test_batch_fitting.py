"""Running out of memory on a small card."""

from dataclasses import asdict

import pytest
from matplotlib.text import Text

from runner.analysis.compare.stored import compare
from runner.kinds.common import verdict_text
from runner.reporting import key_figures, report_tables, sweep_table, verdicts
from runner.reporting.html import page, plots
from runner.reporting.progress import ProgressLine
from runner.reporting.report import Report
from runner.result import Sweep
from runner.workflows.executor import Executor
from runner.workflows.measurement import Measurement
from tests.gpu.support import toy
from tests.support import codes, make_result

pytestmark = pytest.mark.simulated_gpu

SHORT = ("benchmark.iterations=2", "benchmark.images=256", "warmup.iterations=1")


@pytest.fixture(autouse=True)
def _small_card(card):
    card.set(memory_mb=1000)


def batches(result):
    return [result.metrics.get(f"{phase}/batch_size") for phase in ("train", "test")]


def test_auto_takes_each_phase_s_largest_halving_and_every_table_says_so(workers):
    result = workers.result(*toy("Hungry", train=10, test=5), *SHORT, "repeats=2")
    assert (result.status, result.config["batch_size"], batches(result)) == ("ok", "auto", [64, 128])
    assert [process.metrics["train/images"] for process in result.processes] == [128, 128]
    train, test = (w.message for w in result.warnings if w.code == "batch_reduced")
    assert train.startswith("train: the reference batch of 256 did not fit, so 64 was used.")
    assert "so 128 was used" in test and "CUDA out of memory" in test

    runs, remark = [(1, result)], "256 did not fit"
    tables = {
        "terminal": list(key_figures.figures(result)),
        "sweep": sweep_table.text_table([result]),
        "hardware": report_tables.hardware(runs),
        "runs": report_tables.headlines(result),
        "compare": verdict_text.comparison_table(compare([result], [result], ("a", "b")).comparisons),
        "timelines": [text.get_text() for text in plots.timelines(runs).findobj(Text)],
        "page": page.render(Report([result], "title")),
    }
    assert [name for name, table in tables.items() if remark not in str(table)] == []
    for (row,) in (sweep_table.rows([result]), report_tables.csv_rows(runs)):
        assert (row["train/batch_size"], row["train/reference_batch_size"]) == (64, 256)
    assert "train/protocol_projected_seconds" in report_tables.csv_rows(runs)[0]


def test_a_reference_batch_that_fits_is_not_remarked_on(workers):
    result = workers.result(*toy("Hungry", train=3), *SHORT)
    assert batches(result) == [256, 256] and "batch_reduced" not in codes(result)
    assert "did not fit" not in Report([result], "title").as_markdown()


@pytest.mark.parametrize("given", ["256", "reference"])
def test_a_batch_that_the_user_gave_is_kept_and_the_test_still_runs(workers, given):
    result = workers.result(*toy("Hungry", train=10), *SHORT, f"batch_size={given}", "repeats=2")
    assert (result.status, batches(result), len(result.samples["test"])) == ("oom", [None, 256], 2)
    assert result.error.startswith("train: OutOfMemoryError") and "batch_reduced" not in codes(result)


def test_when_no_halving_fits_the_message_does_not_ask_for_a_lower_batch(workers):
    result = workers.result(*toy("Hungry", train=2000, test=2000), *SHORT, "model.protocol.batch_size=2")
    assert result.status == "oom" and "Lower batch_size" not in result.error
    assert "No halving of the reference batch fits." in result.error and "No batch fits" in result.error
    assert result.error.endswith("test ran out of memory too.")


def test_weights_that_do_not_fit_are_tried_once(workers, tmp_path):
    result = workers.result(*toy("heavy", mb=1100), "benchmark=train")
    assert "The model itself does not fit." in result.error and "100% parameters" in result.error
    assert next(tmp_path.rglob("worker.log")).read_text().count("Traceback") == 1


def test_on_mig_the_allocator_s_failure_is_still_out_of_memory(card, workers):
    card.set(mig=True)
    result = workers.result(*toy("Hungry", train=5), "benchmark=train", "benchmark.iterations=2")
    assert (result.status, batches(result)) == ("ok", [128, None])


def test_several_ranks_halve_their_global_batch_together(card, workers):
    card.set(cards=2)
    result = workers.result(*toy("Hungry", train=10), "gpu=[0,1]", *SHORT, "budget_s=0.2")
    assert (result.status, batches(result)) == ("ok", [128, 256]), result.error
    assert [(row["device"][:6], row["batch_size"]) for row in result.tables["train_ranks"]] == [
        ("cuda:0", 64),
        ("cuda:1", 64),
    ]


def test_ab_halves_each_side_alone_and_says_so(workers):
    short = "benchmark=train", "benchmark.iterations=2", "warmup.iterations=1"
    found, _ = workers.ab([*toy("Hungry", train=5), *short], [*toy("Hungry", train=1), *short])
    assert found.comparisons[0].remark == "A at batch 128, as 256 did not fit"
    assert any(note.startswith("A: train: the reference batch") for note in found.notes)
    assert "A at batch 128" in verdicts.as_markdown(found, None).splitlines()[0]
    stored = make_result(metrics={"ab/ratio": 1.0}, tables={"comparisons": [asdict(found.comparisons[0])]})
    assert "A at batch 128" in report_tables.headlines(stored)[0]


def test_a_resumed_job_goes_on_at_the_batches_that_its_first_repeat_found(workers):
    job = workers.job(*toy("Hungry", train=10, test=5), *SHORT, "repeats=2")
    sweep = Sweep("0", "a sweep", str(job.folder), 1)
    with Executor([job], bool, ProgressLine(silent=True)) as executor:
        executor.repeat(first := Measurement(job, sweep), "")
        result, _ = executor.measure(job, sweep, "")
    assert (result.status, result.processes[0].pid) == ("ok", first.reports[0].pid)
    assert [process.metrics["train/batch_size"] for process in result.processes] == [64, 64]
    assert codes(result).count("batch_reduced") == 2 and result.metrics["test/reference_batch_size"] == 256
