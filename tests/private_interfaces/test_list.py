"""Check that docs/private-interfaces.md lists every private library name in runner/, and a test for each."""

import ast
import re

import pytest

from tests.support import ROOT

PAGE = (ROOT / "docs/private-interfaces.md").read_text()
ROWS = [line.split(" | ") for line in PAGE.splitlines() if re.match(r"\| (?!what \||--- )", line)]
DOCUMENTED = {"_exit", "_asdict", "_fields", "_make", "_replace", "_repr_html_", "_repr_pretty_"}
"""Public names: `os._exit`, those of a named tuple, and IPython's for showing an object."""


def private_part(dotted):
    """Drop what comes before the first private name, so `torch._C.Foo` gives `_C.Foo`."""
    found = re.search(r"(?:^|\.)(_(?!_\w+__\b)\w.*)", dotted)
    return found[1] if found else None


def imports(nodes):
    """Yield each name that an import of a library binds, with the dotted name that it imports."""
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
            for alias in node.names:
                dotted = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                if dotted.partition(".")[0] not in ("runner", "__future__"):
                    yield alias.asname or alias.name.partition(".")[0], dotted


def own_names(nodes):
    """Yield the names that the code defines: functions, classes, variables and attributes of `self`."""
    for node in nodes:
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(id=name, ctx=ast.Store()):
                yield name
            case ast.Attribute(value=ast.Name(id="self" | "cls"), attr=name, ctx=ast.Store()):
                yield name


def uses(nodes, own):
    """Yield the dotted names that may belong to a library."""
    libraries = dict(imports(nodes))
    yield from (dotted for _, dotted in imports(nodes))
    inner = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    for node in nodes:
        match node:
            case ast.Attribute(attr=name):
                dotted = ast.unparse(node)
                if dotted.partition(".")[0] in libraries and re.fullmatch(r"[\w.]+", dotted):
                    yield from [] if node in inner else [dotted]
                elif name not in own:
                    yield name
            case ast.Call(func=function, args=[ast.Constant(value=str(name)), *_]):
                if ast.unparse(function).endswith(("import_module", "resolve_name")):
                    yield from [] if name.startswith("runner.") else [name.replace(":", ".")]
            case ast.Call(func=function, args=[_, ast.Constant(value=str(name)), *_]):
                if ast.unparse(function).endswith("attr") and name not in own:
                    yield name
            case ast.Subscript(value=ast.Call(func=ast.Name(id="vars")), slice=ast.Constant(value=str(name))):
                yield from [] if name in own else [name]


def private_names(sources):
    files = [list(ast.walk(ast.parse(source))) for source in sources]
    own = {name for nodes in files for name in own_names(nodes)}
    return {private_part(dotted) for nodes in files for dotted in uses(nodes, own)} - {None, *DOCUMENTED}


def test_every_private_name_is_listed():
    listed = {private_part(name) for row in ROWS for name in re.findall(r"`([\w.]+)`", row[0])} - {None}
    used = private_names(file.read_text() for file in (ROOT / "runner").rglob("*.py"))
    unlisted = {name for name in used if not any(f"{name}.".startswith(f"{each}.") for each in listed)}
    assert not unlisted, "Use a public interface, or add a test and a row in docs/private-interfaces.md."


def test_every_row_names_tests_that_exist():
    source = "".join(file.read_text() for file in (ROOT / "tests").rglob("test_*.py"))
    for row in ROWS:
        tests = re.findall(r"`(test_\w+)`", row[-1])
        assert tests and [name for name in tests if f"def {name}(" not in source] == [], row[0]


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("import torch._dynamo", {"_dynamo"}),
        ("from torch._dynamo.utils import counters", {"_dynamo.utils.counters"}),
        ("from torch import _C as native", {"_C"}),
        ("import torch as pt; pt._C._autograd.f().x", {"_C._autograd.f"}),
        ("import torch; _sleep = 1; torch.cuda._sleep(1)", {"_sleep"}),
        ("layer()._modules.items()", {"_modules"}),
        ("class A(B):\n def f(self): self._buffers", {"_buffers"}),
        ("getattr(layer, '_hooks'); vars(layer)['_call']", {"_hooks", "_call"}),
        ("importlib.import_module('torch._inductor.config')", {"_inductor.config"}),
        ("class A:\n def _f(self, other): self._x = other._x, other._f, other.__class__", set()),
        ("import os; from runner.a import _b; os._exit(row._replace())", set()),
    ],
)
def test_the_scan_finds_private_names_of_libraries_only(source, found):
    assert private_names([source]) == found
