"""What a pass consists of, learnt from untimed passes: its rows, their shapes and their work."""

import contextlib
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from torch import Tensor, nn

from runner.models.classifier import tensors
from runner.profiling.cost import Cost, Meter
from runner.profiling.passes import Passes
from runner.profiling.probe import Key, Outline, Probe, Span

GAP_TYPE = "(other code)"


@dataclass(frozen=True, eq=False)
class Layer:
    key: Key
    name: str
    type: str
    path: tuple[str, ...]
    """The modules around it, outermost first, then its own name."""
    call: int = 1
    output_shapes: list[list[int]] = field(default_factory=list)
    parameters: int = 0
    """Those not already used by an earlier row."""
    frozen: bool = False


@dataclass(frozen=True)
class Survey:
    outline: Outline
    layers: list[Layer]
    """Calls, and the gaps between them, in execution order."""
    forward: dict[Key, Cost]
    backward: dict[Key, Cost]
    caveats: list[str]


class _Call(NamedTuple):
    target: Any
    inside: str
    """The name of the module that made the call."""
    parameters: list[nn.Parameter]
    shapes: list[list[int]]
    tracked: list[Tensor]
    """The outputs that have a gradient. Later code may yet put hooks on them."""


class Nesting:
    """Follows which modules are running."""

    def __init__(self, root: nn.Module) -> None:
        # A parametrization, such as weight norm, is a part of its layer.
        named = [(n, m) for n, m in root.named_modules() if "parametrizations" not in n.split(".")]
        self.names = {module: getattr(module, "layer_name", None) or name for name, module in named}
        self.names[root] = ""
        self.stack: list[nn.Module] = []
        self.called: set[nn.Module] = set()
        self.callers: set[nn.Module] = set()

    @contextlib.contextmanager
    def followed(self) -> Iterator[None]:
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

    def inner(self) -> str:
        return self.names[self.stack[-1]] if self.stack else ""


def survey(passes: Passes) -> Survey:
    root = passes.module
    nesting = Nesting(root)
    with nesting.followed(), passes.mode():
        root(passes.images)
    # The root is always opened up, so that a model made of bare functions has rows too.
    stock = type(root).__module__.startswith("torch.")
    leaves = [m for m in nesting.names if m in nesting.called - nesting.callers and (m is not root or stock)]

    seen: list[_Call] = []

    def observe(target: Any, arguments: Any, output: Any) -> None:
        own = list(target.parameters()) if isinstance(target, nn.Module) else []
        used = own + [tensor for tensor in tensors(arguments) if isinstance(tensor, nn.Parameter)]
        shapes = [list(tensor.shape) for tensor in tensors(output)]
        tracked = [tensor for tensor in tensors(output) if tensor.requires_grad]
        seen.append(_Call(target, nesting.inner(), used, shapes, tracked))

    with nesting.followed(), Meter() as meter:
        spans, backward = passes.probed(Probe(Outline(leaves), lambda: meter.total, observer=observe))
    calls = list(zip(seen, spans[1::2], strict=True))
    seen.clear()  # The probe is in a reference cycle, and would keep every output alive.
    busy = {
        call.target
        for call, span in calls
        if isinstance(call.target, nn.Module) or call.shapes or span.end != span.start
    }
    hooked = {call.target for call, _ in calls if any(tensor._backward_hooks for tensor in call.tracked)}
    ignored = frozenset(call.target for call, _ in calls) - busy
    layers = list(_layers([(call, span) for call, span in calls if call.target in busy], nesting))
    order = [call.target for call, _ in calls if call.target in busy]
    followed = {first for first, second in itertools.pairwise(order) if not isinstance(second, nn.Module)}
    outline = Outline(leaves, ignored, hooked, set(leaves) - followed)
    return Survey(outline, layers, _costs(spans, spans, busy), _costs(backward, spans, busy), meter.caveat())


def _costs(spans: list[Span], forward: list[Span], busy: set[Any]) -> dict[Key, Cost]:
    """By the keys of a timed pass, where the gaps around an ignored call are one gap."""
    merged, gap = {}, forward[-1].key
    for span in reversed(forward):
        if span.key.gap and span.key.target in busy:
            gap = span.key
        merged[span.key] = span.key if span.key.target in busy else gap
    costs: dict[Key, Cost] = defaultdict(Cost)
    for span in spans:
        key = merged.get(span.key, span.key)
        costs[key] = costs[key].plus(span.end - span.start)
    return dict(costs)


def _layers(calls: list[tuple[_Call, Span]], nesting: Nesting) -> Iterator[Layer]:
    counted: set[nn.Parameter] = set()
    repeats = Counter[str]()
    before = "the input"
    for (target, inside, used, shapes, _), span in calls:
        if isinstance(target, nn.Module):
            kind = getattr(target, "layer_type", None) or type(target).__name__
            name = nesting.names[target] or kind
        else:
            kind = _function_name(target)
            name = f"{inside}.{kind}" if inside else kind
        between = f"(between {before} and {name})"
        yield Layer(
            span.key._replace(gap=True), between, GAP_TYPE, (*filter(None, inside.split(".")), between)
        )
        repeats[name] += 1
        new = set(used) - counted
        counted |= new
        path = (name,) if hasattr(target, "layer_name") else tuple(name.split("."))
        frozen = bool(used) and not any(parameter.requires_grad for parameter in used)
        yield Layer(span.key, name, kind, path, repeats[name], shapes, sum(p.numel() for p in new), frozen)
        before = name
    yield Layer(Key(None, 1, True), f"(after {before})", GAP_TYPE, (f"(after {before})",))


def _function_name(function: Any) -> str:
    name = getattr(function, "__name__", str(function))
    if name in ("__get__", "__set__"):  # A property, such as Tensor.T.
        name = getattr(function.__self__, "__name__", name)
    return name.strip("_")
