"""Stamp the start and end of every layer call, forward and backward.

A stamp is whatever `stamp()` returns: a time, a CUDA event, or a running count of FLOPs. So time,
kernels and work are all cut at the same places.

Forward, a row is a call of a leaf module, or of a torch function outside any leaf. Backward, autograd
numbers its nodes as they are made and runs them from the highest down, so each row's nodes run in one
stretch, and a hook on the first of them marks its start. Module backward hooks would fail on an
in-place ReLU.
"""

import bisect
import contextlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from runner.models.classifier import tensors

_sequence = torch._C._autograd._get_sequence_nr
_modes = torch._C._len_torch_function_stack
_pop_mode = torch._C._pop_torch_function_stack
_push_mode = torch._C._push_on_torch_function_stack

Observer = Callable[[Any, Any, Any], None]
"""Takes the module or function, its arguments and its output."""


class Key(NamedTuple):
    """Identifies a stretch of the pass from one iteration to the next."""

    target: Any
    """The module or function; None for the end of the pass."""
    call: int
    gap: bool
    """The stretch just before that call, rather than the call."""


class Span(NamedTuple):
    key: Key
    start: Any
    end: Any


class Outline(NamedTuple):
    """What is known of a pass beforehand, which spares the probe work."""

    leaves: Collection[nn.Module]
    ignored: Collection[Any] = ()
    """Functions that do no work."""
    hooked: Collection[Any] = ()
    """Leaves and functions whose outputs carry tensor hooks."""
    silent: Collection[nn.Module] = ()
    """Leaves that no function follows before the next leaf."""


class Probe(TorchFunctionMode):
    def __init__(self, outline: Outline, stamp: Callable[[], Any], observer: Observer | None = None) -> None:
        super().__init__()
        self._stamp = stamp
        self._ignored = outline.ignored
        self._hooked = outline.hooked
        self._observer = observer
        self._log: list[tuple[Any, Any, Any, int, int]] = []
        self._kept: list[tuple[int, Any]] = []
        self._keys: list[Key] = []
        self._depth = _modes()
        self._listening = self._inside = False
        self._wrappers = {leaf: self._wrap(leaf, leaf not in outline.silent) for leaf in outline.leaves}

    def _wrap(self, leaf: nn.Module, listen_after: bool) -> Callable[..., Any]:
        call, stamp, record, depth = leaf._call_impl, self._stamp, self._log.append, self._depth
        watched = self._observer is not None or leaf in self._hooked

        def probed(*args: Any, **kwargs: Any) -> Any:
            if self._inside or (self._listening and _modes() != depth + 1):  # Within another row.
                return call(*args, **kwargs)
            if self._listening:
                _pop_mode()
                self._listening = False
            self._inside = True
            try:
                first, start = _sequence(), stamp()
                output = call(*args, **kwargs)
                record((leaf, start, stamp(), first, _sequence()))
            finally:
                self._inside = False
            if watched:
                self._watch(leaf, (args, kwargs), output)
            if listen_after and _modes() == depth:
                _push_mode(self)
                self._listening = True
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
            self._kept.append((len(self._log) - 1, output))

    def forward(self, run: Callable[[], Any]) -> tuple[Any, list[Span]]:
        """The output, and spans that cover the pass exactly: gap, call, gap, ..., call, gap."""
        self._log.clear()
        self._kept.clear()
        with self._installed():
            began = self._stamp()
            output = run()
            ended = self._stamp()
        spans, calls, edge = [], Counter[Any](), began
        for target, start, end, _, _ in self._log:
            calls[target] += 1
            spans += [
                Span(Key(target, calls[target], True), edge, start),
                Span(Key(target, calls[target], False), start, end),
            ]
            edge = end
        spans.append(Span(Key(None, 1, True), edge, ended))
        self._keys = [span.key for span in spans]
        return output, spans

    def backward(
        self, roots: Sequence[Tensor], run: Callable[[], object], ready: Callable[[], object]
    ) -> list[Span]:
        """Spans that cover the backward pass of the last `forward`. `ready` is called once hooks are set."""
        marks: list[tuple[Key, Any]] = []
        stamp, record = self._stamp, marks.append
        edges = [number for *_, first, after in self._log for number in (first, after)]
        firsts = {bisect.bisect_right(edges, number): node for number, node in sorted(_nodes(roots).items())}
        for index, node in firsts.items():
            node.register_prehook(lambda _, key=self._keys[index]: record((key, stamp())))
        for call, output in self._kept:
            for tensor in tensors(output):
                _hook_first(tensor, lambda _, key=self._keys[2 * call + 1]: record((key, stamp())))
        self._kept.clear()
        ready()
        record((ENGINE, stamp()))
        run()
        ends = [*(moment for _, moment in marks[1:]), stamp()]
        return [Span(key, start, end) for (key, start), end in zip(marks, ends, strict=True)]

    @contextlib.contextmanager
    def _installed(self) -> Iterator[None]:
        # Around _call_impl rather than forward, so that a module's own hooks count as its time.
        for leaf, wrapper in self._wrappers.items():
            vars(leaf)["_call_impl"] = wrapper
        _push_mode(self)
        self._listening = True
        try:
            yield
        finally:
            if self._listening:
                _pop_mode()
            for leaf in self._wrappers:
                del vars(leaf)["_call_impl"]


ENGINE = Key(None, 0, True)
"""Autograd's own preparation, before its first node."""


def _nodes(roots: Sequence[Tensor]) -> dict[int, Any]:
    """The graph's nodes by sequence number, less gradient accumulators: each runs right after its row."""
    found: dict[int, Any] = {}
    pending: list[Any] = [root.grad_fn for root in roots]
    while pending:
        node = pending.pop()
        if node is not None and not hasattr(node, "variable") and node._sequence_nr() not in found:
            found[node._sequence_nr()] = node
            pending += [following for following, _ in node.next_functions]
    return found


def _hook_first(tensor: Tensor, hook: Callable[..., None]) -> None:
    """A tensor's hooks run before its node's, so the row must begin before them."""
    if hooks := tensor._backward_hooks:
        theirs = dict(hooks)
        hooks.clear()
        hooks.update({-1: hook} | theirs)
