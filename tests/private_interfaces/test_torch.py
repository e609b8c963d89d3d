"""What Runner relies on in PyTorch's modules, autograd, dispatcher and process groups."""

import json
import os
from unittest import mock

import pytest
import torch
import torch.distributed as dist
from torch import nn, profiler
from torch.multiprocessing.spawn import ProcessExitedException, start_processes
from torch.nn import functional
from torch.nn.parallel import DistributedDataParallel
from torch.overrides import TorchFunctionMode

from runner.runtime.convolution_shapes import ConvolutionWatcher
from runner.runtime.cost import CostCounter
from runner.runtime.devices.out_of_memory import is_certainly_out_of_memory


class Calls(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self.seen = []

    def __torch_function__(self, func, types, args=(), kwargs=None):
        self.seen.append(func)
        return func(*args, **(kwargs or {}))


def test_the_inference_guard_is_inference_mode():
    with torch._C._InferenceMode(True):
        output = nn.Linear(2, 2)(torch.ones(2))
    assert output.is_inference() and not output.requires_grad and not torch.is_inference_mode_enabled()


def test_an_instances_call_impl_runs_around_its_hooks():
    layer, order = nn.Identity(), []
    layer.register_forward_pre_hook(lambda *_: order.append("pre-hook"))
    layer.register_forward_hook(lambda *_: order.append("hook"))
    call = layer._call_impl
    vars(layer)["_call_impl"] = lambda x: (order.append("start"), call(x), order.append("end"))
    layer(torch.ones(1))
    assert order == ["start", "pre-hook", "hook", "end"]


def test_autograd_numbers_its_nodes_in_order_and_runs_the_highest_first():
    x, ran = torch.ones(1, requires_grad=True), []
    first = torch._C._autograd._get_sequence_nr()
    branches = [x.sin(), x.cos(), x.exp()]
    numbers = [branch.grad_fn._sequence_nr() for branch in branches]
    assert numbers == list(range(first, torch._C._autograd._get_sequence_nr()))
    for number, branch in zip(numbers, branches, strict=True):
        branch.grad_fn.register_prehook(lambda _, number=number: ran.append(number))
    (branches[1] + branches[2] + branches[0]).backward()
    assert ran == numbers[::-1]


def test_only_a_gradient_accumulator_has_a_variable():
    x = torch.ones(1, requires_grad=True)
    node = x.sin().grad_fn
    assert node.next_functions[0][0].variable is x and not hasattr(node, "variable")


def test_a_tensors_hooks_run_in_the_order_of_their_dictionary():
    y, ran = torch.ones(1, requires_grad=True).sin(), []
    assert not y._backward_hooks
    y.register_hook(lambda _: ran.append("theirs"))
    theirs = dict(y._backward_hooks)
    y._backward_hooks.clear()
    y._backward_hooks.update({-1: lambda _: ran.append("ours")} | theirs)
    y.backward()
    assert ran == ["ours", "theirs"]


def test_a_function_mode_can_be_pushed_and_popped():
    mode, x, depth = Calls(), torch.ones(1), torch._C._len_torch_function_stack()
    torch._C._push_on_torch_function_stack(mode)
    try:
        torch.sin(x)
        assert torch._C._len_torch_function_stack() == depth + 1
    finally:
        assert torch._C._pop_torch_function_stack() is mode
    torch.cos(x)
    assert mode.seen == [torch.sin]


def test_a_function_mode_can_be_disabled():
    x = torch.ones(1)
    with Calls() as mode:
        with torch._C.DisableTorchFunction():
            torch.cos(x)
        torch.sin(x)
    assert mode.seen == [torch.sin]


def test_a_trace_has_record_functions_marks(tmp_path):
    with profiler.profile(activities=[profiler.ProfilerActivity.CPU]) as run, profiler.record_function("m"):
        pass
    run.export_chrome_trace(str(tmp_path / "trace.json"))
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert [e["name"] for e in events if e.get("cat") == "user_annotation" and e["ts"] > 0] == ["m"]


def attention(x):
    return functional.scaled_dot_product_attention(x, x, x)


@pytest.mark.parametrize(
    ("layer", "shape", "macs"),
    [
        (nn.Conv2d(4, 6, 3, groups=2), (1, 4, 5, 5), 6 * 9 * 2 * 9),
        (nn.ConvTranspose2d(4, 6, 3), (1, 4, 5, 5), 4 * 25 * 6 * 9),
        (nn.Linear(4, 6), (3, 4), 3 * 4 * 6),
        (attention, (1, 2, 5, 8), 2 * 5 * 5 * 16),
        (nn.LSTM(4, 6), (5, 1, 4), 5 * 4 * 6 * (4 + 6)),
    ],
    ids=["convolution", "transposed", "linear", "attention", "lstm"],
)
def test_a_dispatch_mode_sees_operators_under_the_expected_names(layer, shape, macs):
    with CostCounter() as forward:
        output = layer(torch.randn(shape, requires_grad=True))
    with CostCounter() as backward:
        (output[0] if isinstance(output, tuple) else output).sum().backward()
    assert (forward.total.macs, backward.total.macs) == (macs, 2 * macs)
    assert not forward.unknown | backward.unknown


def test_views_are_free_and_pointwise_operators_are_tagged():
    x = torch.ones(2, 3)
    with CostCounter() as counter:
        x.t().sin()
    assert (counter.total.flops, counter.total.bytes, counter.total.operators) == (6, 48, 2)


@pytest.mark.parametrize("mode", [torch.enable_grad, torch.inference_mode])
def test_convolutions_are_seen_with_and_without_autograd(mode):
    watcher, layer, x = ConvolutionWatcher(), nn.Conv2d(1, 2, 3), torch.ones(1, 1, 4, 4)
    with mode():
        assert watcher.count_new_shapes(lambda: layer(x)) == 1 and not watcher.may_depend_on_data
        watcher.count_new_shapes(lambda: (x.nonzero(), layer(x)))
    assert watcher.seen == {(x.shape, layer.weight.shape)} and watcher.may_depend_on_data


def test_a_dispatch_mode_can_leave_compiled_code_and_higher_order_operators_alone():
    graphs, x = [], torch.ones(2)
    compiled = torch.compile(lambda x: x.sin(), backend=lambda graph, _: graphs.append(graph) or graph)
    with ConvolutionWatcher():
        compiled(x)
        chosen = torch.cond(torch.tensor(True), torch.sin, torch.cos, (x,))
    assert len(graphs) == 1 and torch.equal(chosen, x.sin())


def test_convolutions_share_a_base_class_that_makes_their_weights():
    base = nn.modules.conv._ConvNd
    assert all(issubclass(each, base) for each in (nn.Conv1d, nn.Conv2d, nn.Conv3d, nn.ConvTranspose2d))
    layer = base(4, 6, (3,), (2,), (1,), (5,), True, (0,), padding_mode="zeros", groups=2, bias=True)
    assert (layer.weight.shape, layer.bias.shape, layer.transposed) == ((4, 3, 3), (6,), True)
    assert (layer.stride, layer.padding, layer.dilation) == ((2,), (1,), (5,))


def test_batch_norms_base_class_makes_its_statistics():
    layer = nn.modules.batchnorm._BatchNorm(3, 0.5, 0.25, False)
    assert (layer.eps, layer.momentum, layer.weight) == (0.5, 0.25, None)
    assert (layer.running_mean.tolist(), layer.running_var.tolist()) == ([0] * 3, [1] * 3)


def test_a_modules_dictionary_has_a_shared_child_under_each_name():
    child = nn.Identity()
    assert dict(nn.Sequential(child, child)._modules) == {"0": child, "1": child}


def test_fused_sgd_uses_a_momentum_buffer_that_it_is_given():
    weight = nn.Parameter(torch.zeros(1))
    optimizer = torch.optim.SGD([weight], lr=1, momentum=0.5, fused=True)
    optimizer.state[weight]["momentum_buffer"], weight.grad = torch.full((1,), 4.0), torch.ones(1)
    optimizer.step()
    assert weight.item() == -3


def test_the_host_running_out_of_memory_is_recognised():
    with pytest.raises(RuntimeError) as raised:
        torch.empty(2**60, dtype=torch.uint8)
    assert is_certainly_out_of_memory(raised.value)


@pytest.mark.parametrize("required", [True, False])
def test_ddp_broadcasts_buffers_under_no_sync_unless_told_not_to(monkeypatch, required):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
    try:
        parallel = DistributedDataParallel(nn.BatchNorm1d(2))
        assert parallel.require_forward_param_sync
        parallel.require_forward_param_sync = required
        with mock.patch.object(dist, "_broadcast_coalesced") as broadcast, parallel.no_sync():
            parallel(torch.randn(3, 2))
    finally:
        dist.destroy_process_group()
    assert broadcast.called == required


def test_start_processes_says_which_process_failed():
    running = start_processes(lambda rank: os._exit(3 * rank), (), 2, join=False, start_method="fork")
    with pytest.raises(ProcessExitedException) as raised:
        while not running.join():
            pass
    assert raised.value.error_index == 1 and running.processes[1].exitcode == 3
