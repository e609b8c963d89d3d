"""ONNX Runtime and OpenVINO: the same outputs, true labels, clear refusals and a cache by content."""

import subprocess
import sys
from unittest import mock

import pytest
import torch

from runner.benchmarks.harness import inference
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase
from runner.config import compose
from runner.config.conflicts import conflict
from runner.errors import InputError, MissingExtra, Unsupported, WrongFigure
from runner.inputs.batches import Batch
from runner.runtime.devices import CpuDevice
from runner.runtime.engines.conversion.stages import refusing
from runner.runtime.hardware import host
from runner.spec import extras
from tests.benchmarks.odd_models import own
from tests.engines.toys import PATCHES, SMALL, odd
from tests.models.tiny_transformers import tiny
from tests.support import child_environ, codes, run_spec

pytestmark = pytest.mark.slow
each_engine = pytest.mark.parametrize("engine", ["engine=onnxruntime", "engine=openvino"])
PRODUCT = ("model=custom", "model.target=tests.engines.toys.Product")
PRODUCT += ("model.inputs={x:{shape:[64]},unused:{shape:[2]}}",)


@each_engine
def test_a_test_with_a_partial_last_batch_scores_every_image_as_pytorch_does(run, engine):
    found = run(*SMALL, *PATCHES, engine, "benchmark=test", "batch_size=8")
    assert found.samples["test"].items == [8, 8, 8, 6] and found.scored["test"] == "1" * 30
    assert 0 <= found.metrics["engine/output_error"] < 1e-5 and "output_mismatch" not in codes(found)
    assert found.environment["engine"] == engine.removeprefix("engine=")
    assert found.model["parameters"] == 2851 and found.metrics["test/gflop_per_image"] > 0


@each_engine
def test_the_step_reads_the_batch_in_place_and_never_runs_the_module(tmp_path, shared_engine_cache, engine):
    spec = run_spec(*SMALL, engine, "benchmark=latency", shared_engine_cache)
    phase = Phase(context := Context(spec, CpuDevice(), tmp_path), "latency")
    network, original = (context.network(phase.section) for _ in range(2))
    first, second = (Batch.of_images(torch.rand(2, 3, 16, 16), torch.zeros(2)) for _ in range(2))
    step = inference.prepare(phase, network, [first])
    assert not sum(each.numel() for each in network.module.parameters())
    for batch in (first, first, second, first):
        batch.inputs.uniform_()  # A copy made when it was bound would be stale.
        torch.testing.assert_close(step(batch), original.module.eval()(batch.inputs))


@each_engine
def test_named_inputs_and_nested_outputs_keep_their_form(run, engine):
    assert run(*PRODUCT, engine).metrics["engine/output_error"] < 1e-5


@each_engine
def test_an_output_whose_length_depends_on_the_data_is_read_anew(run, engine):
    found = run(*odd("output of any length"), engine, "batch_size=5")
    assert found.metrics["engine/output_error"] < 1e-5


def test_a_model_that_fixes_its_batch_is_exported_for_each_size(run):
    sizes = "benchmark=test", "batch_size=3", "benchmark.images=7"
    found = run(*odd("loops over the batch"), "engine=onnxruntime", *sizes)
    assert found.samples["test"].items == [3, 3, 1] and found.environment["engine_batch_size"] == 3


@pytest.mark.parametrize(
    ("kind", "size", "setting"),
    [
        ("splits the batch", 9, "engine=onnxruntime"),
        ("splits the batch", 9, "quantize=int8"),
        ("does more for one item", 1, "engine=onnxruntime"),
    ],
)
def test_an_export_is_not_used_at_a_batch_size_that_it_does_not_hold_for(run, kind, size, setting):
    found = run(*odd(kind), setting, f"batch_size={size}")
    assert found.environment["engine_batch_size"] == size and found.metrics["engine/output_error"] < 0.05


def test_an_export_that_drops_items_is_made_again_for_the_batch(run, monkeypatch):
    monkeypatch.setattr("runner.runtime.engines.conversion.export.ANY_BATCH_FROM", 0)
    found = run(*odd("splits the batch"), "quantize=int8", "batch_size=9", "seed=1")
    assert found.environment["engine_batch_size"] == 9 and found.metrics["engine/output_error"] < 0.05


def test_an_edit_that_only_the_exporter_sees_is_exported_anew(run, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    model = "model=custom", "model.target=only_exported.Net", "model.input_size=[4]", "engine=onnxruntime"
    for code in ("x.relu()", "x.clamp(min=0.0)"):
        (tmp_path / "only_exported.py").write_text(
            "import torch\nclass Net(torch.nn.Module):\n    def forward(self, x):\n"
            f"        return {code} if torch.compiler.is_exporting() else x.relu()\n"
        )
        monkeypatch.delitem(sys.modules, "only_exported", raising=False)
        assert run(*model).metrics["engine/cache_hits"] == 0


def test_an_engines_own_out_of_memory_error_is_not_taken_for_a_refusal():
    from onnxruntime.capi.onnxruntime_pybind11_state import Fail

    with pytest.raises(MemoryError), refusing("It cannot", "Try."):
        raise Fail("CUDA failure 2: out of memory")


def test_a_transformers_model_runs(run, tmp_path):
    found = run(*tiny(tmp_path, "bert"), "engine=onnxruntime")
    assert found.metrics["engine/output_error"] < 1e-4 and found.metrics["latency/samples_per_s"] > 0


@pytest.mark.parametrize(
    ("kind", "named"),
    [
        ("no ONNX form", r"the operator \w+\.\w*bessel_j0"),
        ("branches on data", r"y.sum\(\) > 0.*toys.py, line"),
    ],
)
def test_a_model_that_does_not_export_is_unsupported_and_says_where(run, kind, named):
    with pytest.raises(Unsupported, match=f"does not export to ONNX: .*{named}"):
        run(*odd(kind), "engine=onnxruntime")


def test_outputs_that_differ_from_pytorchs_get_no_figure(run):
    with pytest.raises(WrongFigure, match="from those of eager PyTorch"):
        run(*odd("differs when exported"), "engine=onnxruntime")


def test_the_cache_follows_what_the_model_computes(run, monkeypatch, tmp_path):
    def misses(factor, *more):
        monkeypatch.setenv("FACTOR", factor)
        found = run(*odd("scaled"), "engine=onnxruntime", f"engine_cache='{tmp_path}/a cache'", *more)
        assert found.metrics["engine/output_error"] < 1e-5
        return found.metrics["engine/cache_misses"]

    assert (misses("2"), misses("2", "batch_size=7", "model.name=other")) == (2, 0)
    assert (misses("3"), misses("3", "seed=1")) == (2, 2)


def test_a_cache_that_cannot_be_written_is_named(run, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"Cannot write in engine_cache=.*file/cache"):
        run(*SMALL, "engine=onnxruntime", f"engine_cache={tmp_path}/file/cache")


def test_threads_are_read_back_from_the_engine(run):
    assert run(*SMALL, "engine=onnxruntime", "threads=3").environment["threads"] == 3
    assert run(*SMALL, "engine=openvino", "threads=1").environment["threads"] == 1
    capped = run(*SMALL, "engine=openvino", f"threads={host.describe()['cpu']['usable_cpus'] + 1}")
    assert capped.environment["threads"] < torch.get_num_threads() and "no_effect" in codes(capped)
    torch.set_num_threads(1)


def test_a_precision_is_used_or_refused_and_never_replaced(run):
    with pytest.raises(Unsupported, match="does not compute in bf16 on a CPU"):
        run(*SMALL, "engine=onnxruntime", "precision=bf16")
    if host.cpu_has("bf16"):
        assert run(*SMALL, "engine=openvino", "precision=bf16").metrics["engine/output_error"] > 1e-4
    elif "avx512f" not in host.cpu_flags():  # With AVX-512, OpenVINO emulates it.
        with pytest.raises(Unsupported, match="has no bf16 on this CPU"):
            run(*SMALL, "engine=openvino", "precision=bf16")


@pytest.mark.parametrize(
    ("overrides", "reason"),
    [
        ("engine=openvino", "cannot train"),
        ("engine=onnxruntime benchmark=train", "cannot train"),
        ("quantize=int8 benchmark=train", "cannot train"),
        ("engine=onnxruntime benchmark=layers benchmark.mode=train", "cannot train"),
        ("engine=onnxruntime benchmark=operators", "is for benchmark=test"),
        ("quantize=int8 benchmark=layers", "only in engine=onnxruntime"),
        ("engine=onnxruntime benchmark=test compile=true", "cannot apply compile"),
        ("engine=openvino benchmark=test channels_last=true", "cannot apply channels_last"),
        ("engine=openvino benchmark=test weights_dtype=bf16", "cannot apply weights_dtype"),
        ("engine=openvino benchmark=test gpu=0", "does not run on an NVIDIA GPU"),
        ("provider=tensorrt benchmark=test", "is for engine=onnxruntime on a GPU"),
    ],
)
def test_what_an_engine_cannot_apply_is_a_conflict(overrides, reason):
    assert reason in conflict(run_spec(*overrides.split()))


def test_a_missing_extra_is_named_before_any_job_runs(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(extras.MODULES, "openvino", ("no_such_module",))
    with pytest.raises(InputError, match=r"pip install '\.\[openvino\]'"):
        compose.plan(["-m", "benchmark=test", "engine=torch,openvino"])
    with pytest.raises(MissingExtra):
        extras.check(run_spec("engine=openvino"))


@pytest.mark.parametrize(
    "package", ["runtime.engines.onnxruntime", "runtime.engines.openvino", "models.onnx"]
)
def test_telemetry_is_off_before_an_engine_is_imported(package):
    """It runs only the package's `__init__`, which Python runs before any of its modules."""
    script = f"""
import os, pathlib, sys, runner
exec(pathlib.Path(runner.__path__[0], *{package!r}.split("."), "__init__.py").read_text())
assert not {{"onnxruntime", "openvino", "nncf"}} & sys.modules.keys()
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1" and sys.modules["openvino_telemetry"] is None
"""
    subprocess.run([sys.executable, "-c", script], env=child_environ(ORT_DISABLE_TELEMETRY="0"), check=True)


def test_the_libraries_still_have_the_switches_that_turn_telemetry_off():
    import onnxruntime
    from openvino.tools.ovc import telemetry_utils

    assert telemetry_utils.tm.__name__.endswith("telemetry_stub")
    with open(onnxruntime.capi.onnxruntime_pybind11_state.__file__, "rb") as library:  # noqa: PTH123
        assert b"ORT_DISABLE_TELEMETRY" in library.read()


def test_openvino_has_one_core_since_a_second_can_leave_signals_a_freed_stack(run):
    import openvino

    with mock.patch("openvino.Core", side_effect=openvino.Core) as made:
        found = run(*SMALL, "engine=openvino", "benchmark=layers", "benchmark.iterations=3")
    assert found.tables["layers"] and made.call_count <= 1


@pytest.mark.slow
@pytest.mark.parametrize("shifts", [False, True])
def test_an_export_follows_the_path_of_each_batch_that_is_timed(run, shifts):
    test = "benchmark=test", "batch_size=4", "benchmark.images=7"
    found = run(*own("Padded", [16], shifts=shifts), "engine=onnxruntime", *test)
    assert found.metrics["engine/output_error"] < 1e-5 and found.environment["engine_batch_size"] == 4


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Scaled", "Masked"])
def test_a_changed_input_and_a_masked_score_are_no_output_error(run, name):
    found = run(*own(name, [8]), "engine=onnxruntime")
    assert found.metrics["engine/output_error"] < 1e-5 and not codes(found)


@pytest.mark.slow
def test_a_model_with_random_outputs_has_no_output_error(run):
    found = run(*own("Noisy", [8]), "engine=onnxruntime")
    assert "latency/median_ms" in found.metrics and "engine/output_error" not in found.metrics
