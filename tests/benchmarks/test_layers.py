"""Attribution is checked on a clock that moves only when a planted delay moves it."""

import json

import pytest
import torch
from torch import nn, profiler
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from runner import models
from runner.benchmarks.layers import kernels, rows
from runner.benchmarks.layers.passes import Passes
from runner.benchmarks.layers.probe import Probe, Span
from runner.benchmarks.layers.survey import GAP_TYPE, survey
from runner.benchmarks.layers.timelines import EventTimeline, HostTimeline
from runner.benchmarks.layers.trace import trace
from runner.runtime.clocks import HostClock
from runner.runtime.roofline import Ceilings
from tests.fakes import Gpu, Time
from tests.support import TINY, codes, measured, run_spec

ROOF = Ceilings("fp32", 100.0, 10.0, "a test", "2026-01-01")


def profile(module, size=(1, 4, 8, 8), timeline=None, backward=True, **options):
    passes = Passes(module, torch.randn(size), backward, **options)
    found, timeline = survey(passes), timeline or HostTimeline(Time(tick=1e-9))
    probe = Probe(found.plan, timeline.stamp)
    probed = []
    for _ in range(2):
        timeline.reset()
        probed.append(tuple(map(timeline.resolve, passes.probed(probe))))
    assert [span.key for span in probed[0][0]] == [layer.key for layer in found.layers]
    return rows.table(found, probed, ROOF, None), probed


def table(*arguments, **options):
    return list(profile(*arguments, **options)[0].values())


def nonzero(found, column):
    return {(row["name"], row["call"]): round(row[column], 6) for row in found if row[column]}


class _Delay(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, spend, forward_s, backward_s):
        spend(forward_s)
        ctx.later = lambda: spend(backward_s)
        return x.clone()

    @staticmethod
    def backward(ctx, gradient):
        ctx.later()
        return gradient, None, None, None


class Slow(nn.Module):
    def __init__(self, spend, forward_s, backward_s):
        super().__init__()
        self.plan = (spend, forward_s, backward_s)

    def forward(self, x):
        return _Delay.apply(x, *self.plan) * 2


class Tangle(nn.Module):
    """In-place ReLU called twice, shared weights, a frozen layer, branches, and outputs in a dict."""

    def __init__(self, spend=lambda seconds: None):
        super().__init__()
        self.first, self.twin, self.frozen = (nn.Conv2d(4, 4, 3, padding=1) for _ in range(3))
        self.twin.weight = self.first.weight
        self.frozen.requires_grad_(False)
        self.relu = nn.ReLU(inplace=True)
        self.left, self.right = Slow(spend, 0.001, 0.002), nn.Sequential(Slow(spend, 0.004, 0.008))

    def forward(self, x):
        x = self.relu(self.first(x))
        y = self.twin(self.left(x))
        y += self.right(self.frozen(x))
        z = torch.cat([self.relu(y), self.left(x)], x.dim() - 3)
        return {"maps": (z.permute(0, 2, 3, 1), y), "size": x.shape}


def test_rows_follow_execution_with_work_between_modules():
    found = table(Tangle(), timeline=HostTimeline(Time()))
    names = ["first", "relu", "left", "twin", "frozen", "right.0", "add", "relu", "left", "cat", "permute"]
    assert [row["name"] for row in found] == names
    assert (found[7]["call"], found[-1]["output_shape"], found[4]["frozen"]) == (2, [1, 8, 8, 8], True)
    assert sum(row["parameters"] for row in found) == sum(p.numel() for p in Tangle().parameters())
    macs = 8 * 8 * 4 * 36
    assert nonzero(found, "forward_macs") == {(name, 1): macs for name in ("first", "twin", "frozen")}
    assert nonzero(found, "backward_macs") == {("first", 1): macs, ("twin", 1): 2 * macs, ("frozen", 1): macs}


@pytest.mark.parametrize("precision", [torch.enable_grad, lambda: torch.autocast("cpu", torch.bfloat16)])
def test_a_delay_shows_in_its_own_row_and_direction_and_in_no_other(precision):
    time = Time()
    found = table(Tangle(time.spend), timeline=HostTimeline(time), precision=precision)
    assert nonzero(found, "forward_ms") == {("left", 1): 1, ("left", 2): 1, ("right.0", 1): 4}
    assert nonzero(found, "backward_ms") == {("left", 1): 2, ("left", 2): 2, ("right.0", 1): 8}
    assert sum(row["share"] for row in found) == pytest.approx(1)


def test_on_a_gpu_rows_get_device_time_with_no_wait_for_any_layer():
    gpu = Gpu()
    found = table(Tangle(gpu.launch), timeline=EventTimeline(gpu.event, None), synchronize=gpu.synchronize)
    assert nonzero(found, "forward_ms") == {("left", 1): 1, ("left", 2): 1, ("right.0", 1): 4}
    assert nonzero(found, "backward_ms") == {("left", 1): 2, ("left", 2): 2, ("right.0", 1): 8}
    assert gpu.full_waits == 3 * 3  # Three for each of the survey's pass and the two timed ones.


def test_hooks_on_a_module_or_on_its_output_count_as_its_time():
    time = Time()
    module = nn.Sequential(*(nn.Conv2d(4, 4, 1) for _ in range(4)))
    module[1].register_forward_hook(lambda *_: time.spend(0.001))
    module[1].register_full_backward_hook(lambda *_: time.spend(0.002))
    module[2].register_forward_hook(
        lambda _, __, out: (out.register_hook(lambda _: time.spend(0.004)), None)[1]
    )
    found = table(module, timeline=HostTimeline(time))
    assert nonzero(found, "forward_ms") == {("1", 1): 1}
    assert nonzero(found, "backward_ms") == {("1", 1): 2, ("2", 1): 4}


def test_time_outside_every_call_gets_a_row_rather_than_a_neighbour():
    time = Time()

    class Idle(nn.Sequential):
        def forward(self, x):
            x = self[0](x)
            time.spend(0.005)
            return self[1](x.view(x.size()))

    found = table(Idle(nn.Conv2d(4, 4, 1), nn.ReLU()), timeline=HostTimeline(time))
    assert nonzero(found, "forward_ms") == {("(between 0 and view)", 1): 5}
    assert found[1]["type"] == GAP_TYPE


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.qkv, self.stock = nn.Linear(16, 48), nn.MultiheadAttention(16, 2, batch_first=True)

    def forward(self, x):
        x = functional.scaled_dot_product_attention(*self.qkv(x).view(1, 10, 3, 2, 8).permute(2, 0, 3, 1, 4))
        x = x.transpose(1, 2).reshape(1, 10, 16)
        return self.stock(x, x, x)[0]


def test_attention_is_counted_as_a_function_and_as_a_module():
    found = table(Attention(), (1, 10, 16))
    projection, attention = 10 * 16 * 16, 2 * 10 * 10 * 16
    expected = {
        "qkv": 3 * projection,
        "scaled_dot_product_attention": attention,
        "stock": 4 * projection + attention,
    }
    assert nonzero(found, "forward_macs") == {(name, 1): macs for name, macs in expected.items()}
    assert nonzero(found, "backward_macs")["scaled_dot_product_attention", 1] == 2 * attention


def test_a_grouped_convolution_costs_twice_its_forward_pass_backward():
    row = table(nn.Sequential(nn.Conv2d(4, 4, 1), nn.Conv2d(4, 4, 3, groups=4, bias=False)))[1]
    assert (row["forward_macs"], row["backward_macs"]) == (6 * 6 * 4 * 9, 2 * 6 * 6 * 4 * 9)
    assert row["forward_bytes"] == 4 * (4 * 64 + 36 + 4 * 36)
    assert row["forward_bound"] == "memory"


def test_checkpointing_weight_norm_and_a_bare_layer_all_have_rows():
    class Saved(nn.Sequential):
        def forward(self, x):
            return checkpoint(self[1], self[0](x), use_reentrant=False)

    normed = nn.utils.parametrizations.weight_norm(nn.Conv2d(4, 4, 1))
    found = table(Saved(normed, nn.Conv2d(4, 4, 1)))
    assert nonzero(found, "forward_macs") == {("0", 1): 1024, ("1", 1): 1024}
    assert [row["name"] for row in table(nn.Conv2d(4, 4, 1), timeline=HostTimeline(Time()))] == ["Conv2d"]


def test_probing_changes_no_gradient_and_leaves_nothing_on_the_module():
    module, images = Tangle(), torch.randn(1, 4, 8, 8)
    passes = Passes(module, images, True)
    found, gradients = survey(passes), []
    for run in (lambda: passes.probed(Probe(found.plan, Time())), lambda: passes.plain(HostClock())):
        torch.manual_seed(0)
        run()
        gradients.append(module.first.weight.grad)
    torch.testing.assert_close(*gradients)
    assert not any("_call_impl" in vars(part) or part._forward_hooks for part in module.modules())


@pytest.mark.parametrize(
    ("model", "macs"),
    [
        ("caffenet", 724_406_816),
        ("vgg16_ssd", 31_373_537_792),
        ("vgg16_fssd", 37_816_954_368),
        ("vgg16_refinedet", 37_772_921_600),
        ("yolov2", 17_500_980_224),
    ],
)
@pytest.mark.slow
def test_forward_macs_are_the_published_ones(model, macs):
    network = models.build(run_spec(f"model={model}").model)
    found = survey(Passes(network.module.eval(), torch.zeros(1, *network.preprocess.size), False))
    assert sum(cost.macs for cost in found.forward.values()) == macs
    assert sum(layer.parameters for layer in found.layers) == network.parameters
    assert found.caveats == []


def test_roll_ups_and_the_trace_cover_the_same_time_as_the_rows():
    time = Time()
    found, probed = profile(Tangle(time.spend), timeline=HostTimeline(time))
    assert rows.by_type(found)[0] | {"name": "Slow", "calls": 3} == rows.by_type(found)[0]
    for depth in (1, 2):
        assert sum(
            row["forward_ms"] for row in rows.by_depth(found) if row["depth"] == depth
        ) == pytest.approx(6)
    slices = [
        (e["name"], e["ts"], e["dur"]) for e in trace("t", probed[0], found)["traceEvents"] if e.get("dur")
    ]
    assert slices[:4] == [
        ("forward", 0, 6000),
        ("left", 0, 1000),
        ("right", 1000, 4000),
        ("right.0", 1000, 4000),
    ]
    assert ("backward", 6000, 12000) in slices


def test_a_kernel_belongs_to_the_row_that_launched_it_however_late_it_runs():
    """The marks are the real profiler's; each convolution in its trace is given a launch and a kernel."""
    passes = Passes(Tangle(), torch.randn(1, 4, 8, 8), True)
    found = survey(passes)
    events, spans = kernels.record(passes, found, [profiler.ProfilerActivity.CPU])
    assert kernels.attribute(events, spans) is None
    durations = {"aten::convolution": 30, "aten::convolution_backward": 70}
    for number, event in enumerate([e for e in events if e["name"] in durations]):
        link = {"name": "k", "args": {"correlation": number}}
        events.append(link | {"cat": "cuda_runtime", "ts": event["ts"] + event["dur"] / 2, "dur": 1})
        events.append(link | {"cat": "kernel", "ts": 1e6 * number, "dur": durations[event["name"]]})
    on_gpu = kernels.attribute(events, spans)
    for seconds, microseconds in zip(on_gpu, durations.values(), strict=True):
        named = {layer.name: round(1e6 * seconds[layer.key]) for layer in found.layers if seconds[layer.key]}
        assert named == dict.fromkeys(("first", "twin", "frozen"), microseconds)


def test_kernels_that_overlap_count_once():
    events = [{"cat": "user_annotation", "name": kernels.MARK, "ts": moment} for moment in (0, 10, 20)]
    runs = [(1, 100, 40), (2, 110, 10), (3, 130, 30), (11, 150, 30), (12, 500, 5)]
    for launch, start, length in reversed(runs):
        link = {"name": "k", "args": {"correlation": launch}}
        events.append(link | {"cat": "cuda_runtime", "ts": launch})
        events.append(link | {"cat": "kernel", "ts": start, "dur": length})
    forward, _ = kernels.attribute(events, [([Span("a", 0, 1), Span("b", 1, 2)], [])])
    assert dict(forward) == pytest.approx({"a": 60e-6, "b": 25e-6})


@pytest.mark.usefixtures("fixed_ceilings")
def test_the_benchmark_squares_its_rows_with_the_uninstrumented_pass(tmp_path):
    found = measured(tmp_path, *TINY, "benchmark=layers")
    metrics = {name.removeprefix("layers/"): value for name, value in found.metrics.items()}
    for way in ("forward", "backward"):
        assert metrics[f"{way}_rows_ms"] == pytest.approx(
            sum(row[f"{way}_ms"] for row in found.tables["layers"])
        )
        explained = (
            metrics[f"{way}_rows_ms"] + metrics[f"{way}_unattributed_ms"] - metrics[f"{way}_overhead_ms"]
        )
        assert explained == pytest.approx(metrics[f"{way}_ms"])
    assert metrics["total_ms"] == pytest.approx(50 * (metrics["forward_ms"] + metrics["backward_ms"]))
    assert metrics["fps"] == pytest.approx(1000 / metrics["forward_ms"])
    assert json.loads((tmp_path / "trace.json").read_text())["traceEvents"]


@pytest.mark.usefixtures("fixed_ceilings")
@pytest.mark.slow
def test_compile_gives_one_labelled_total_and_leaves_the_rows_eager(tmp_path):
    found = measured(tmp_path, *TINY, "benchmark=layers", "benchmark.backward=false", "compile=true")
    assert "eager_rows" in codes(found) and "compile" in found.scopes["layers/optimized_ms"]
    assert "layers/backward_ms" not in found.metrics and found.tables["layers"][0]["backward_ms"] is None


def test_force_backward_adds_the_gradient_for_the_input(tmp_path, fixed_ceilings):
    tables = [
        measured(tmp_path, *TINY, "benchmark=layers", f"benchmark.force_backward={on}").tables["layers"]
        for on in ("false", "true")
    ]
    first_rows = [row for found in tables for row in found if row["name"] == "0"]
    assert [row["backward_macs"] / row["forward_macs"] for row in first_rows] == [1, 2]


def test_one_stall_does_not_rank_a_layer_and_is_flagged():
    time = Time(tick=1e-9)
    stalls = iter([0.0] * 4 + [0.0625] + [0.0] * 99)
    cheap = Slow(lambda seconds: time.spend(seconds + next(stalls)), 0.00135, 0)
    passes = Passes(nn.Sequential(cheap, Slow(time.spend, 0.003, 0)), torch.ones(1), False)
    found, timeline = survey(passes), HostTimeline(time)
    probe, probed = Probe(found.plan, timeline.stamp), []
    for _ in range(10):
        timeline.reset()
        probed.append(tuple(map(timeline.resolve, passes.probed(probe))))
    first, second = rows.table(found, probed, ROOF, None).values()
    assert (first["forward_ms"], first["forward_with_stalls_ms"]) == pytest.approx((1.35, 7.6), rel=1e-3)
    assert (first["stalls"], second["stalls"]) == (1, 0) and first["share"] < second["share"]
