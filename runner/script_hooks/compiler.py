"""Read what torch.compile has done in the script, and keep it from compiling the hooks."""

import inspect
import re
import sys
from collections.abc import Iterable, Iterator
from types import CodeType, ModuleType
from typing import Any

import torch

from runner.script_hooks import frames


def compilations() -> int:
    """Return the number of graphs so far."""
    state = sys.modules.get("torch._dynamo.utils")
    return state.counters["stats"].get("unique_graphs", 0) if state else 0


def describe() -> dict[str, Any]:
    """Return the number of graphs, and each graph break and recompilation as its line and its cause."""
    state = sys.modules.get("torch._dynamo.utils")
    if state is None:
        return {"graphs": 0, "graph_breaks": [], "recompilations": []}
    breaks = [
        (
            frames.own_frame(_frames_of(each.user_stack)) or _frames_of(each.user_stack)[-1],
            _cause(each.reason),
        )
        for each in state.graph_break_reasons
        if each.user_stack
    ]
    again = [
        (_guarded_line(code, str(cause)), _cause(re.sub(r"^\d+/\d+: ", "", str(cause)).partition("  #")[0]))
        for code, causes in state.guard_failures.items()
        for cause in causes
    ]
    graphs = state.counters["stats"]["unique_graphs"]
    return {"graphs": graphs, "graph_breaks": list(dict.fromkeys(breaks)), "recompilations": again}


def _frames_of(summaries: Iterable[Any]) -> list[frames.Frame]:
    return [frames.Frame(each.filename, _function(each.name), each.lineno) for each in summaries]


def _guarded_line(code: CodeType, cause: str) -> frames.Frame:
    """A guard's text names the line that reads the value. Failing that, give the function's first."""
    for file, line, function in re.findall(r"# (\S+):(\d+) in (\S+)", cause):
        if code.co_filename.endswith(file):
            return frames.Frame(code.co_filename, _function(function), int(line))
    return frames.Frame(code.co_filename, _function(code.co_name), code.co_firstlineno)


def _function(name: str) -> str:
    return re.sub(r"^torch_dynamo_resume_in_(.*)_at_\d+$", r"\1", name)


def _cause(text: str) -> str:
    return text.strip().partition("\n")[0]


def hide(modules: Iterable[ModuleType]) -> None:
    """Have the compiler pass over these modules' functions, though not over what they call."""
    evaluation: Any = torch._C._dynamo.eval_frame
    strategy = evaluation._FrameExecStrategy(evaluation._FrameAction.SKIP, evaluation._FrameAction.DEFAULT)
    for module in modules:
        members = [*vars(module).values()]
        members += [each for kind in members if inspect.isclass(kind) for each in vars(kind).values()]
        for function in filter(inspect.isfunction, members):
            if function.__code__.co_filename.startswith(frames.HOOKS):
                for code in _with_inner(function.__code__):
                    evaluation.set_code_exec_strategy(code, strategy)


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner(constant)
