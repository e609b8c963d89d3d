"""Stamp the start and end of every layer call, forward and backward.

A stamp is whatever `stamp()` returns: a time, a CUDA event, or a running count of FLOPs. So time,
kernels and FLOPs are all divided among the rows at the same points.

In the forward pass, a row is a call of a leaf module, or of a torch function outside any leaf.

Autograd numbers its nodes as they are created, and the backward pass runs them from the highest number
down. So each row's nodes run consecutively, and a hook on the first to run marks the row's start. Module
backward hooks are not used, because they fail on an in-place ReLU.
"""

import bisect
import contextlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from runner.inputs.trees import tensors

_sequence = torch._C._autograd._get_sequence_nr
_modes = torch._C._len_torch_function_stack
_pop_mode = torch._C._pop_torch_function_stack
_push_mode = torch._C._push_on_torch_function_stack

Observer = Callable[[Any, Any, Any], None]
"""Takes the module or function, its arguments and its output."""


class SpanKey(NamedTuple):
    """Identifies the same span in every pass."""

    target: Any
    """The module or function; None for the end of the pass."""
    call: int
    """Which of the target's calls in the pass this is, counting from 1."""
    gap: bool
    """True for the gap just before the call, False for the call itself."""


class Span(NamedTuple):
    """One call, or the gap before one, with the stamps at its start and end."""

    key: SpanKey
    start: Any
    end: Any


class ProbePlan(NamedTuple):
    """Which modules a probe wraps, and what is known beforehand that lowers its overhead."""

    leaves: Collection[nn.Module]
    ignored: Collection[Any] = ()
    """Functions that do no work."""
    hooked: Collection[Any] = ()
    """Leaves and functions whose outputs carry tensor hooks."""
    no_function_after: Collection[nn.Module] = ()
    """Leaves after which no torch function is called before the next leaf, so none need be intercepted."""


class Probe(TorchFunctionMode):
    """Divides a pass into spans, by wrapping the leaf modules and intercepting torch functions."""

    def __init__(self, plan: ProbePlan, stamp: Callable[[], Any], observer: Observer | None = None) -> None:
        super().__init__()
        self._stamp = stamp
        self._ignored = plan.ignored
        self._hooked = plan.hooked
        self._observer = observer
        self._log: list[tuple[Any, Any, Any, int, int]] = []
        self._hooked_outputs: list[tuple[int, Any]] = []
        self._keys: list[SpanKey] = []
        self._depth = _modes()
        self._intercepting = self._inside = False
        self._wrappers = {leaf: self._wrap(leaf, leaf not in plan.no_function_after) for leaf in plan.leaves}

    def _wrap(self, leaf: nn.Module, intercept_after: bool) -> Callable[..., Any]:
        call, stamp, record, depth = leaf._call_impl, self._stamp, self._log.append, self._depth
        watched = self._observer is not None or leaf in self._hooked

        def probed(*args: Any, **kwargs: Any) -> Any:
            if self._inside or (self._intercepting and _modes() != depth + 1):  # Within another row.
                return call(*args, **kwargs)
            if self._intercepting:
                _pop_mode()
                self._intercepting = False
            self._inside = True
            try:
                first, start = _sequence(), stamp()
                output = call(*args, **kwargs)
                record((leaf, start, stamp(), first, _sequence()))
            finally:
                self._inside = False
            if watched:
                self._watch(leaf, (args, kwargs), output)
            if intercept_after and _modes() == depth:
                _push_mode(self)
                self._intercepting = True
            return output

        return probed

    def __torch_function__(self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        if func in self._ignored:
            return func(*args, **kwargs) if kwargs else func(*args)
        stamp = self._stamp
        first, start = _sequence(), stamp()
        output = func(*args, **kwargs) if kwargs else func(*args)
        self._log.append((func, start, stamp(), first, _sequence()))
        if self._observer or func in self._hooked:
            self._watch(func, (args, kwargs), output)
        return output

    def _watch(self, target: Any, arguments: Any, output: Any) -> None:
        if self._observer:
            self._observer(target, arguments, output)
        if target in self._hooked:
            self._hooked_outputs.append((len(self._log) - 1, output))

    def forward(self, run: Callable[[], Any]) -> tuple[Any, list[Span]]:
        """Run the forward pass. Return its output, and spans that cover it: gap, call, ..., call, gap."""
        self._log.clear()
        self._hooked_outputs.clear()
        with self._installed():
            began = self._stamp()
            output = run()
            ended = self._stamp()
        spans, calls, edge = [], Counter[Any](), began
        for target, start, end, _, _ in self._log:
            calls[target] += 1
            spans += [
                Span(SpanKey(target, calls[target], True), edge, start),
                Span(SpanKey(target, calls[target], False), start, end),
            ]
            edge = end
        spans.append(Span(SpanKey(None, 1, True), edge, ended))
        self._keys = [span.key for span in spans]
        return output, spans

    def backward(
        self, roots: Sequence[Tensor], run: Callable[[], object], ready: Callable[[], object]
    ) -> list[Span]:
        """Run the backward pass of the last `forward`, and return spans that cover it.

        `ready` is called after the hooks are set and before the first stamp.
        """
        marks: list[tuple[SpanKey, Any]] = []
        stamp, record = self._stamp, marks.append
        edges = [number for *_, first, after in self._log for number in (first, after)]
        firsts = {bisect.bisect_right(edges, number): node for number, node in sorted(_nodes(roots).items())}
        for index, node in firsts.items():
            node.register_prehook(lambda _, key=self._keys[index]: record((key, stamp())))
        for call, output in self._hooked_outputs:
            for tensor in tensors(output):
                _hook_first(tensor, lambda _, key=self._keys[2 * call + 1]: record((key, stamp())))
        self._hooked_outputs.clear()
        ready()
        record((AUTOGRAD_SETUP, stamp()))
        run()
        ends = [*(moment for _, moment in marks[1:]), stamp()]
        return [Span(key, start, end) for (key, start), end in zip(marks, ends, strict=True)]

    @contextlib.contextmanager
    def _installed(self) -> Iterator[None]:
        # Wrap _call_impl rather than forward, so that a module's own hooks count in its time.
        for leaf, wrapper in self._wrappers.items():
            vars(leaf)["_call_impl"] = wrapper
        _push_mode(self)
        self._intercepting = True
        try:
            yield
        finally:
            if self._intercepting:
                _pop_mode()
            for leaf in self._wrappers:
                del vars(leaf)["_call_impl"]


AUTOGRAD_SETUP = SpanKey(None, 0, True)
"""The span in which autograd prepares, before it runs its first node."""


def _nodes(roots: Sequence[Tensor]) -> dict[int, Any]:
    """Return the autograd graph's nodes by sequence number.

    Gradient accumulators are left out, because each runs right after the row that it belongs to.
    """
    found: dict[int, Any] = {}
    pending: list[Any] = [root.grad_fn for root in roots]
    while pending:
        node = pending.pop()
        if node is not None and not hasattr(node, "variable") and node._sequence_nr() not in found:
            found[node._sequence_nr()] = node
            pending += [following for following, _ in node.next_functions]
    return found


def _hook_first(tensor: Tensor, hook: Callable[..., None]) -> None:
    """Put `hook` before the tensor's existing hooks, if it has any.

    A tensor's hooks run before its node's hooks, so the row's start must be stamped ahead of them.
    """
    if hooks := tensor._backward_hooks:
        existing = dict(hooks)
        hooks.clear()
        hooks.update({-1: hook} | existing)
