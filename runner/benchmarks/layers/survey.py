"""Find a pass's rows, with their output shapes and costs, from untimed passes."""

import contextlib
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from torch import Tensor, nn

from runner.benchmarks.layers.passes import Passes
from runner.benchmarks.layers.probe import Probe, ProbePlan, Span, SpanKey
from runner.inputs import trees
from runner.inputs.trees import tensors
from runner.runtime.cost import Cost, CostCounter

GAP_TYPE = "(other code)"


@dataclass(frozen=True, eq=False)
class LayerCall:
    """A candidate row of the table: one call of a layer or function, or the gap between two calls."""

    key: SpanKey
    name: str
    type: str
    path: tuple[str, ...]
    """The names of the enclosing modules, outermost first, then its own name."""
    call: int = 1
    output_shapes: list[list[int]] = field(default_factory=list)
    parameters: int = 0
    """The number of parameters that it uses and no earlier row does."""
    frozen: bool = False


@dataclass(frozen=True)
class Survey:
    """What the untimed passes found: the calls, their costs in each direction, and how to probe them."""

    plan: ProbePlan
    layers: list[LayerCall]
    """Calls, and the gaps between them, in execution order."""
    forward: dict[SpanKey, Cost]
    backward: dict[SpanKey, Cost]
    caveats: list[str]


class ObservedCall(NamedTuple):
    """One call of a leaf module or of a function, as a probe saw it."""

    target: Any
    inside: str
    """The name of the module that made the call."""
    parameters: list[nn.Parameter]
    shapes: list[list[int]]
    tracked: list[Tensor]
    """The outputs that have a gradient. Later code may yet put hooks on them."""


class ModuleTracker:
    """Tracks the stack of running modules, and which modules have called others."""

    def __init__(self, root: nn.Module) -> None:
        # A parametrization, such as weight norm, is a part of its layer.
        named = [(n, m) for n, m in root.named_modules() if "parametrizations" not in n.split(".")]
        self.names = {module: getattr(module, "layer_name", None) or name for name, module in named}
        self.names[root], self._root = "", root
        self.stack: list[nn.Module] = []
        self.called: set[nn.Module] = set()
        self.callers: set[nn.Module] = set()

    @contextlib.contextmanager
    def tracking(self) -> Iterator[None]:
        with (
            nn.modules.module.register_module_forward_pre_hook(self._enter),
            nn.modules.module.register_module_forward_hook(self._leave),
        ):
            yield

    def _enter(self, module: nn.Module, args: Any) -> None:
        if module in self.names:
            self.callers.update(self.stack[-1:])
            self.called.add(module)
            self.stack.append(module)

    def _leave(self, module: nn.Module, args: Any, output: Any) -> None:
        if module in self.names:
            self.stack.pop()

    def leaves(self) -> list[nn.Module]:
        """Return the modules that have been called, and have called no other."""
        # Only one of PyTorch's own modules can be both root and leaf. Any other root is looked into, so
        # that a model which calls only functions still gets a row for each.
        root_can_be_leaf = type(self._root).__module__.startswith("torch.")
        innermost = self.called - self.callers
        return [m for m in self.names if m in innermost and (m is not self._root or root_can_be_leaf)]

    def observed(self, target: Any, arguments: Any, output: Any) -> ObservedCall:
        """Describe a call that has just returned, without keeping its output alive."""
        own = list(target.parameters()) if isinstance(target, nn.Module) else []
        used = own + [tensor for tensor in tensors(arguments) if isinstance(tensor, nn.Parameter)]
        shapes = [list(tensor.shape) for tensor in tensors(output)]
        return ObservedCall(target, self.current_name(), used, shapes, [])

    def current_name(self) -> str:
        """Return the name of the innermost running module."""
        return self.names[self.stack[-1]] if self.stack else ""


def survey(passes: Passes) -> Survey:
    root = passes.module
    tracker = ModuleTracker(root)
    with tracker.tracking(), passes.forward_context():
        trees.call(root, passes.inputs)
    leaves = tracker.leaves()
    seen: list[ObservedCall] = []

    def observe(target: Any, arguments: Any, output: Any) -> None:
        tracked = [tensor for tensor in tensors(output) if tensor.requires_grad]
        seen.append(tracker.observed(target, arguments, output)._replace(tracked=tracked))

    with tracker.tracking(), CostCounter() as counter:
        spans, backward = passes.probed(Probe(ProbePlan(leaves), lambda: counter.total, observer=observe))
    calls = list(zip(seen, spans[1::2], strict=True))
    seen.clear()  # The probe is in a reference cycle, and would keep every output alive.
    working = {
        call.target
        for call, span in calls
        if isinstance(call.target, nn.Module) or call.shapes or span.end != span.start
    }
    hooked = {call.target for call, _ in calls if any(tensor._backward_hooks for tensor in call.tracked)}
    ignored = frozenset(call.target for call, _ in calls) - working
    layers = list(named_calls([(call, span) for call, span in calls if call.target in working], tracker))
    order = [call.target for call, _ in calls if call.target in working]
    before_function = {
        first for first, second in itertools.pairwise(order) if not isinstance(second, nn.Module)
    }
    plan = ProbePlan(leaves, ignored, hooked, set(leaves) - before_function)
    return Survey(
        plan, layers, _costs(spans, spans, working), _costs(backward, spans, working), counter.caveats()
    )


def merged_gaps(forward: list[Span], working: set[Any]) -> dict[SpanKey, SpanKey]:
    """Return the row that each span belongs to. A call that does no work joins the gaps on either side."""
    merged, gap = {}, forward[-1].key
    for span in reversed(forward):
        if span.key.gap and span.key.target in working:
            gap = span.key
        merged[span.key] = span.key if span.key.target in working else gap
    return merged


def _costs(spans: list[Span], forward: list[Span], working: set[Any]) -> dict[SpanKey, Cost]:
    """Return each span's cost, under the key that a timed pass, which skips the ignored calls, gives it."""
    merged = merged_gaps(forward, working)
    costs: dict[SpanKey, Cost] = defaultdict(Cost)
    for span in spans:
        key = merged.get(span.key, span.key)
        costs[key] = costs[key].plus(span.end - span.start)
    return dict(costs)


def named_calls(calls: list[tuple[ObservedCall, Span]], tracker: ModuleTracker) -> Iterator[LayerCall]:
    """Yield the gap before each call, then the call, and at the end the last gap."""
    counted: set[nn.Parameter] = set()
    repeats = Counter[str]()
    before = "the input"
    for (target, inside, used, shapes, _), span in calls:
        if isinstance(target, nn.Module):
            kind = getattr(target, "layer_type", None) or type(target).__name__
            name = tracker.names[target] or kind
        else:
            kind = _function_name(target)
            name = f"{inside}.{kind}" if inside else kind
        between = f"(between {before} and {name})"
        yield LayerCall(
            span.key._replace(gap=True), between, GAP_TYPE, (*filter(None, inside.split(".")), between)
        )
        repeats[name] += 1
        new = set(used) - counted
        counted |= new
        path = (name,) if hasattr(target, "layer_name") else tuple(name.split("."))
        frozen = bool(used) and not any(parameter.requires_grad for parameter in used)
        yield LayerCall(
            span.key, name, kind, path, repeats[name], shapes, sum(p.numel() for p in new), frozen
        )
        before = name
    yield LayerCall(SpanKey(None, 1, True), f"(after {before})", GAP_TYPE, (f"(after {before})",))


def _function_name(function: Any) -> str:
    name = getattr(function, "__name__", str(function))
    if name in ("__get__", "__set__"):  # A property, such as Tensor.T.
        name = getattr(function.__self__, "__name__", name)
    return name.strip("_")
