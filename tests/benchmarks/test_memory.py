"""`benchmark=memory`, against counts by hand and against PyTorch's MemTracker."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from runner.benchmarks.memory.largest_batch import largest_batch
from runner.config.conflicts import conflict
from runner.errors import Unsupported
from runner.reporting import charts, key_figures, tables
from runner.result import memory
from runner.result.metrics import MEMORY_KINDS
from tests.benchmarks.memory_toys import ROW_MB, WIDE, Wide
from tests.models.tiny_transformers import tiny
from tests.support import config, make_result, measured, run_spec

MEMORY = (*WIDE, "benchmark=memory", "batch_size=1000")
PREDICT = "benchmark.predict=true"
WEIGHTS_MB = 4 * sum(each.numel() for each in Wide().parameters()) / 1e6


def column(found, name):
    return {row["name"]: row[name] for row in found.tables["memory"]}


def test_the_peak_is_mem_trackers_and_its_parts_add_up(tmp_path):
    from torch.distributed._tools.mem_tracker import MemTracker

    module, inputs, labels = Wide(), torch.rand(1000, 500), torch.zeros(1000, dtype=torch.long)
    optimizer, tracker = torch.optim.SGD(module.parameters(), 0.01, 0.9, weight_decay=5e-4), MemTracker()
    tracker.track_external(module, optimizer, inputs, labels)
    with tracker:
        for _ in range(2):
            torch.nn.functional.cross_entropy(module(inputs), labels).backward()
            optimizer.step()
            optimizer.zero_grad()
            tracker.reset_mod_stats()
    metrics = measured(tmp_path, *MEMORY).metrics
    expected = tracker.get_tracker_snapshot("peak")[torch.device("cpu")]["Total"] / 1e6
    assert metrics["memory/peak_mb"] == pytest.approx(expected, rel=0.02)
    assert sum(metrics[f"memory/{kind}_mb"] for kind in MEMORY_KINDS) == pytest.approx(
        metrics["memory/peak_mb"]
    )
    assert metrics["memory/parameters_mb"] == metrics["memory/optimizer_mb"] == pytest.approx(WEIGHTS_MB)


def test_a_tensor_counts_once_in_the_first_row_that_saves_it(tmp_path):
    found = measured(tmp_path, *MEMORY)
    saved = {name: round(size / ROW_MB) for name, size in column(found, "saved_mb").items() if size > 0.1}
    assert saved == dict.fromkeys(
        ["blocks.0.first", "blocks.0.relu", "blocks.1.first", "blocks.1.relu", "head"], 1000
    )
    assert column(found, "forward_mb")["blocks.0.relu"] == column(found, "forward_mb")["blocks.0.view"] == 0
    by_depth = {(row["depth"], row["name"]): row["saved_mb"] for row in found.tables["memory_by_depth"]}
    assert by_depth[1, "blocks"] == 2 * by_depth[2, "blocks.1"] == pytest.approx(4000 * ROW_MB)
    assert found.tables["memory_by_type"][0]["name"] == "Linear"


def test_rows_have_the_names_of_layers(tmp_path, fixed_ceilings):
    timed = measured(tmp_path, *WIDE, "benchmark=layers", "benchmark.iterations=1", "warmup.seconds=0")
    names = [row["name"] for row in timed.tables["layers"] if not row["name"].startswith("(")]
    assert list(column(measured(tmp_path, *MEMORY), "name")) == [*names, "cross_entropy"]


@pytest.mark.parametrize("planted", ["saved_mb", "scratch_mb"])
def test_planted_memory_is_in_its_own_row_and_no_other(tmp_path, planted):
    before, after = (measured(tmp_path, *MEMORY, f"+model.args.{planted}={mb}") for mb in (0, 100))
    grown = {
        (name, key): round(size - column(before, key)[name])
        for key in memory.SIZES
        for name, size in column(after, key).items()
        if abs(size - column(before, key)[name]) > 0.01
    }
    assert {name for name, _ in grown} == {"ballast"} and grown["ballast", "forward_mb"] in (98, 100)
    assert grown.get(("ballast", "saved_mb")) == (100 if planted == "saved_mb" else None)
    if planted == "scratch_mb":
        assert memory.peak_place(after.tables["memory_timeline"]) == "in the forward pass of ballast"


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "benchmark.backward=false",
        "accumulate=4 checkpointing=true",
        "model.optimizer.name=adamw precision=bf16",
    ],
)
def test_a_prediction_equals_the_measurement_and_is_labelled(tmp_path, settings):
    real, fake = (measured(tmp_path, *MEMORY, *settings.split(), *more) for more in ([], [PREDICT]))
    assert fake.metrics["memory/predicted_peak_mb"] == pytest.approx(real.metrics["memory/peak_mb"], rel=0.02)
    assert [name for name in fake.metrics if name.endswith("_mb") and "predicted" not in name] == []
    assert any("leaves out" in note for note in fake.notes)


def test_a_prediction_takes_none_of_the_memory_and_finds_the_largest_batch(tmp_path):
    huge = "batch_size=100000000", "benchmark.limit_gb=0.1"
    found = measured(tmp_path, *MEMORY, PREDICT, *huge)
    assert found.metrics["memory/predicted_peak_mb"] > 1e6
    largest = int(found.metrics["memory/max_batch_size"])
    peaks = (
        measured(tmp_path, *MEMORY, f"batch_size={size}").metrics["memory/peak_mb"]
        for size in (largest, largest + 1)
    )
    assert next(peaks) <= 100 < next(peaks)


@pytest.mark.slow
def test_a_language_model_is_predicted_without_its_weights(tmp_path):
    model = tiny(tmp_path, "llama", hidden_size=2**17, tie_word_embeddings=True)
    found = measured(tmp_path, *model, "benchmark=memory", PREDICT, "weights_dtype=bf16")
    assert found.model["parameters"] > 3e10
    assert found.metrics["memory/predicted_parameters_mb"] == pytest.approx(
        2 * found.model["parameters"] / 1e6, rel=1e-4
    )


def test_shapes_that_depend_on_the_data_are_measured_and_not_predicted(tmp_path):
    model = *MEMORY, "model.target=tests.benchmarks.memory_toys.Selects"
    with pytest.raises(Unsupported, match=r"depend on its data: aten\.nonzero.*memory_toys\.py, line"):
        measured(tmp_path, *model, PREDICT)
    found = measured(tmp_path, *model, "benchmark.limit_gb=1")
    assert found.metrics["memory/peak_mb"] > 0 and found.notes[-1].startswith("No largest batch.")


@pytest.mark.parametrize(
    ("overrides", "reason"),
    [
        ("model.target=tests.engines.toys.Recurrent model.input_size=[2,4]", "recurrent layers"),
        ("benchmark.backward=false fold_batch_norm=true", "needs real weights"),
    ],
)
def test_what_fake_tensors_would_get_wrong_is_not_predicted(tmp_path, overrides, reason):
    with pytest.raises(Unsupported, match=reason):
        measured(tmp_path, *MEMORY, PREDICT, *overrides.split())


@pytest.mark.parametrize("backward", [True, False])
def test_a_view_of_a_real_constant_adds_nothing_to_a_prediction(tmp_path, backward):
    def peak_mb(toy):
        model = f"model.target=tests.benchmarks.memory_toys.{toy}", f"benchmark.backward={backward}"
        return measured(tmp_path, *MEMORY, PREDICT, *model).metrics["memory/predicted_peak_mb"]

    assert peak_mb("KeepsRealTable") - peak_mb("Wide") == pytest.approx(100, abs=1)


def test_a_constant_that_is_no_buffer_is_there_from_the_start_and_in_no_row(tmp_path):
    found = measured(tmp_path, *MEMORY, "model.target=tests.benchmarks.memory_toys.KeepsTable")
    assert found.tables["memory_timeline"][0]["parameters_mb"] == pytest.approx(WEIGHTS_MB + 100)
    assert max(map(memory.size_mb, found.tables["memory"])) < 10


def test_the_search_for_the_largest_batch_does_not_train_batch_norm_on_one_item(tmp_path):
    model = "model.target=torch.nn.BatchNorm1d", "+model.args.num_features=500"
    found = measured(tmp_path, *MEMORY, *model, PREDICT, "benchmark.limit_gb=1e-6")
    assert found.metrics["memory/max_batch_size"] == 0


@given(
    st.lists(st.tuples(st.integers(1, 10**6), st.integers(0, 10**4)), min_size=1, max_size=5),
    st.integers(1, 10**7),
    st.integers(1, 500),
)
def test_the_largest_batch_is_exact_and_takes_few_predictions(lines, limit, start):
    fixed, per_item = np.array([*lines, (1, 1)]).T
    asked = []

    def totals_at(size):
        asked.append(size)
        return fixed + per_item * size

    found = largest_batch(totals_at, {start: totals_at(start)}, limit, range(1, 2**60))
    assert len(asked) <= 4 and (not found or totals_at(found).max() <= limit)
    assert totals_at(found + 1).max() > limit


@pytest.mark.parametrize("predict", ["false", "true"])
def test_the_terminal_and_the_chart_show_the_peak_and_its_place(tmp_path, predict):
    overrides = *MEMORY, "+model.args.scratch_mb=50", f"benchmark.predict={predict}"
    found = measured(tmp_path, *overrides)
    result = make_result(
        config=config(*overrides), metrics=found.metrics, tables=found.tables, scopes=found.scopes
    )
    peak, (layers, _) = key_figures.figures(result)[0], tables.text_tables(result)
    assert "in the forward pass of ballast" in peak.detail and charts.names(result.tables) == ["memory.png"]
    assert ("predicted" in peak.label) == ("predicted" in layers.title) == (predict == "true")
    (label,) = charts.memory_timeline.draw(result).axes[0].texts
    assert label.get_text() == f"peak {peak.value}, in the forward pass of ballast"


@pytest.mark.parametrize(
    ("overrides", "reason"),
    [
        ("benchmark=memory compile=true", "eager PyTorch's tensors"),
        ("benchmark=layers batch_size=max", "batch_size=max is for"),
        ("benchmark=memory benchmark.predict=true batch_size=max", "benchmark.limit_gb"),
        ("benchmark=memory benchmark.limit_gb=8 batch_size=max", "one or the other"),
        ("benchmark=train batch_size=4 accumulate=8", "too small"),
        ("benchmark=train sharding=fsdp", "needs several ranks"),
    ],
)
def test_settings_that_cannot_run_together(overrides, reason):
    assert reason in conflict(run_spec(*overrides.split()))
