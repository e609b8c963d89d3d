"""Find, in the script's source, the lines that make a model's input and those that compute the loss."""

import ast
import functools
import linecache
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from runner.script_hooks.frames import HOOKS, Frame, is_own

Line = tuple[str, int, str]
"""A file and a line, and the name of a function that is called there, or "" for all of the line."""
Function = ast.FunctionDef | ast.AsyncFunctionDef
_NEW_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Statement(NamedTuple):
    """A simple statement, or the head of a loop."""

    lines: range
    writes: set[str]
    reads: set[str]
    arguments: set[str]
    """The names that it passes to calls."""
    innermost_calls: set[str]
    """The functions that it calls only to pass their values on."""


def classify(forward: Iterable[Iterable[Frame]], backward: Iterable[Iterable[Frame]]) -> dict[Line, str]:
    """Return `data` or `forward` for some lines, given the stacks of the forward and backward calls."""
    whole_stacks = [[each for each in stack if not each.file.startswith(HOOKS)] for stack in forward]
    direct_calls = {stack[-1] for stack in whole_stacks if stack}
    forward_stacks = [[each for each in stack if is_own(each.file)] for stack in whole_stacks]
    ends = [own[-1] for stack in backward if (own := [each for each in stack if is_own(each.file)])]
    calls = {(each.file, each.line) for stack in forward_stacks for each in stack}
    found: dict[Line, str] = {}
    for stack in forward_stacks:
        for frame in reversed(stack):
            own_calls = {line for file, line in calls if file == frame.file}
            own_ends = {each.line for each in ends if each.file == frame.file}
            parts, reads_parameters = _of_scope(frame, own_calls, own_ends)
            found |= {(frame.file, *place): part for place, part in parts.items()}
            if frame in direct_calls:  # As in `loss = criterion(model(x), y)`.
                found[frame.file, frame.line, ""] = "forward"
            if not reads_parameters:  # Otherwise the input was made by the caller.
                break
    return found


def _of_scope(frame: Frame, calls: set[int], ends: set[int]) -> tuple[dict[tuple[int, str], str], bool]:
    if not (scope := _scope(frame.file, frame.line)):
        return {}, False
    statements = list(_statements(scope))
    forward = [each for each in statements if calls.intersection(each.lines)]
    backward = [each for each in statements if ends.intersection(each.lines)]
    others = [each for each in statements if each not in forward + backward]
    if not forward:
        return {}, False
    outputs = _following(set().union(*(each.writes for each in forward)), others)
    inputs = _leading_to(set().union(*(each.arguments for each in forward)), others)
    losses = _leading_to(set().union(*(each.reads for each in backward)), others)
    first, last = forward[0].lines.start, max((each.lines.stop for each in backward), default=0)
    parts = {(line, name): "data" for each in forward for line in each.lines for name in each.innermost_calls}
    for each in others:
        whole = [(line, "") for line in each.lines]
        is_before, is_independent = each.lines.start < first, not each.reads & outputs
        if (is_before and each.writes & (inputs | losses)) or (is_independent and each.writes & inputs):
            parts |= dict.fromkeys(whole, "data")
        elif each.lines.start < last and each.writes & (inputs | losses):
            parts |= dict.fromkeys(whole, "forward")
    parameters = (
        {each.arg for each in ast.walk(scope.args) if isinstance(each, ast.arg)}
        if isinstance(scope, Function)
        else set()
    )
    return parts, bool(inputs & parameters - {"self"})


def _leading_to(names: set[str], statements: list[Statement]) -> set[str]:
    """Return these names, and all that they are computed from."""
    more = names.union(*(each.reads for each in statements if each.writes & names))
    return names if more == names else _leading_to(more, statements)


def _following(names: set[str], statements: list[Statement]) -> set[str]:
    """Return these names, and all that are computed from them."""
    more = names.union(*(each.writes for each in statements if each.reads & names))
    return names if more == names else _following(more, statements)


def _scope(file: str, line: int) -> ast.Module | Function | None:
    if not (tree := _parsed(file)):
        return None
    functions = (each for each in ast.walk(tree) if isinstance(each, Function))
    around = [each for each in functions if each.lineno <= line <= (each.end_lineno or 0)]
    return max(around, key=lambda each: each.lineno) if around else tree


@functools.cache
def _parsed(file: str) -> ast.Module | None:
    try:
        return ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError):  # It may be for a newer Python.
        return None


def _statements(parent: ast.AST) -> Iterator[Statement]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.For):
            head = _statement(range(node.lineno, (node.iter.end_lineno or 0) + 1), node.target, node.iter)
            yield head._replace(innermost_calls=_called(ast.walk(node.iter)))
        if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr | ast.Return):
            yield _statement(range(node.lineno, (node.end_lineno or 0) + 1), node)
        elif not isinstance(node, (*_NEW_SCOPES, ast.expr)):
            yield from _statements(node)


def _statement(lines: range, *parts: ast.AST) -> Statement:
    nodes = [node for part in parts for node in ast.walk(part)]
    names = [each for each in nodes if isinstance(each, ast.Name)]
    calls = [each for each in nodes if isinstance(each, ast.Call)]
    passed = [node for call in calls for each in (*call.args, *call.keywords) for node in ast.walk(each)]
    inner = [each for each in passed if isinstance(each, ast.Call)]
    leaves = [each for each in inner if sum(isinstance(node, ast.Call) for node in ast.walk(each)) == 1]
    items = [
        each.value for each in nodes if isinstance(each, ast.Subscript) and isinstance(each.ctx, ast.Store)
    ]
    return Statement(
        lines,
        writes={each.id for each in names if isinstance(each.ctx, ast.Store) or each in items},
        reads={each.id for each in names if isinstance(each.ctx, ast.Load)},
        arguments={each.id for each in passed if isinstance(each, ast.Name)},
        innermost_calls=_called(leaves),
    )


def _called(nodes: Iterable[ast.AST]) -> set[str]:
    return {ast.unparse(each.func).rpartition(".")[2] for each in nodes if isinstance(each, ast.Call)}
