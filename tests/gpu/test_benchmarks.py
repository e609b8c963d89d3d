"""Every benchmark and every kind of stored data, on the GPU's path."""

import pytest

from runner import cli
from runner.data.sources.datum import raw_datum
from tests.data.support import database, noise, tree, voc_tree
from tests.gpu.support import GPU
from tests.models.builders import small
from tests.servers import local_uri, runs_at
from tests.support import TINY, codes, measured

pytestmark = [pytest.mark.gpu, pytest.mark.usefixtures("fixed_ceilings")]

HEADLINES = {
    "train": "train/images_per_s",
    "test": "test/images_per_s",
    "latency": "latency/median_ms",
    "layers": "layers/optimized_ms",
}
FAULTS = {"no_effect", "nonfinite_output", "autotuned", "no_nvml", "wrong_result"}


@pytest.mark.parametrize("precision", ["fp32", "tf32", "fp16", "bf16"])
@pytest.mark.parametrize("benchmark", HEADLINES)
def test_each_benchmark_runs_in_each_precision_as_a_cuda_graph(tmp_path, benchmark, precision):
    amount = "benchmark.images=10" if benchmark == "test" else "benchmark.iterations=3"
    settings = f"precision={precision}", "cuda_graphs=true", "channels_last=true", "batch_size=4"
    found = measured(
        tmp_path, GPU, *TINY, "+model.args.norm=true", f"benchmark={benchmark}", amount, *settings
    )
    assert found.metrics[HEADLINES[benchmark]] > 0 and not FAULTS & set(codes(found))
    assert (found.environment["device"], found.environment["precision"]) == ("cuda:0", precision)


def test_a_model_s_operators_are_right_in_every_precision(tmp_path):
    every = "benchmark.precisions=all", "benchmark.cache=cold", "benchmark.iterations=2"
    found = measured(tmp_path, GPU, *TINY, "benchmark=operators", "benchmark.shapes=model", *every)
    rows = found.tables["operators"]
    assert {row["precision"] for row in rows if row["status"] == "ok"} >= {"fp32", "fp16"}
    assert {row["status"] for row in rows} <= {"ok", "unsupported"}


@pytest.mark.parametrize(
    ("kind", "setting"),
    [("folder", "dataset.loader=fast"), ("folder", "dataset.loader=torch"), ("lmdb", "cuda_graphs=true")],
)
def test_stored_images_train_and_score_as_on_the_cpu(tmp_path, kind, setting):
    if kind == "folder":
        tree(tmp_path / "set")
    else:
        database(
            tmp_path / "set", [raw_datum(noise(index).transpose(2, 0, 1), index % 2) for index in range(10)]
        )
    model = *TINY, "model.target=tests.toys.Brightest", "batch_size=4", "benchmark.iterations=3"
    model += ("model.class_names=[a,b,c]",)
    data = f"dataset={kind}", f"dataset.path={tmp_path / 'set'}", "dataset.workers=1", setting
    on_gpu, on_cpu = (measured(tmp_path, device, *model, *data).metrics for device in (GPU, "gpu=cpu"))
    for name in ("train/images", "test/images", "test/top1"):
        assert on_gpu[name] == on_cpu[name]


@pytest.mark.usefixtures("ready_store")
def test_a_detector_trains_and_tests_on_photos_and_is_logged(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    data = "dataset=voc", f"dataset.path={voc_tree(tmp_path / 'voc', images=3)}", "batch_size=2"
    short = (
        "benchmark.iterations=1",
        "cudnn.benchmark=false",
        "warmup.iterations=1",
        "warmup.seconds=0",
        "threads=1",
    )
    assert cli.main([*small("vgg16_refinedet"), GPU, *data, *short]) == 0
    assert "fp32, TF32 off" in capsys.readouterr().out
    (run,) = runs_at(local_uri(tmp_path))
    assert (run.info.status, run.data.tags["environment.device"]) == ("FINISHED", "cuda:0")
    assert (run.data.metrics["train/images"], run.data.metrics["test/images"]) == (2, 3)
    assert {"test/map", "test/end_to_end_fps"} <= run.data.metrics.keys()
