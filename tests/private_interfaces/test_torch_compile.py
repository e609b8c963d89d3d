"""What Runner relies on in Dynamo and Inductor. A matrix product compiles without a C++ kernel."""

import pytest
import torch
from torch import nn
from torch._inductor import config as inductor_config

from runner.models.weights import load_state
from runner.runtime.engines.pytorch import compilation
from runner.runtime.engines.pytorch.compilation import Counts

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _nothing_compiled():
    torch.compiler.reset()
    yield
    torch.compiler.reset()


def square(x):
    return torch.mm(x, x)


def counted(function, **options):
    before = Counts.now()
    torch.compile(function, **options)(torch.ones(4, 4))
    return Counts.now().since(before)


def codes(counts):
    return [caution.code for caution in compilation.warnings_of("test", counts)]


def test_a_graph_is_counted_once():
    first, again = counted(square, backend="eager"), counted(square, backend="eager")
    assert (first, codes(first)) == (Counts(1, 0, 0, 0), [])
    assert (again, codes(again)) == (Counts(0, 0, 0, 0), [])


def test_a_graph_break_is_counted():
    eager = torch.compiler.disable(square)
    counts = counted(lambda x: eager(x + 1) + 1, backend="eager")
    assert (counts, codes(counts)) == (Counts(2, 1, 0, 0), ["graph_breaks"])


def test_a_cache_hit_is_counted():
    counted(square)
    torch.compiler.reset()
    assert counted(square).cache_hits == 1


def test_a_skipped_cuda_graph_is_counted():
    counts = counted(square, mode="reduce-overhead")  # A CUDA graph cannot hold work on the CPU.
    assert (counts.cuda_graph_skips, codes(counts)) == (1, ["no_effect"])


@pytest.mark.parametrize("renamed", compilation.COUNTING_CODE)
def test_a_torch_that_lacks_a_counter_is_warned_of(tmp_path, monkeypatch, renamed):
    for number, (name, (package, code)) in enumerate(compilation.COUNTING_CODE.items()):
        (tmp_path / package).mkdir(exist_ok=True)
        (tmp_path / package / f"{number}.py").write_text(code.upper() if name == renamed else code)
    monkeypatch.setattr(torch, "__file__", str(tmp_path / "__init__.py"))
    (warning,) = compilation.warnings_of("test", Counts(1, 0, 0, 0))
    assert warning.code == "compile_unchecked" and f"does not count {renamed} where" in warning.message


@pytest.fixture
def freezing():
    # Undoing a monkeypatch would delete the setting.
    before, inductor_config.freezing = inductor_config.freezing, True
    yield
    inductor_config.freezing = before


@torch.no_grad()
def test_freezing_makes_the_weights_constants(freezing):
    layer, x = nn.Linear(4, 4, bias=False).eval(), torch.ones(4, 4)
    compiled = torch.compile(layer)
    before = compiled(x)
    layer.weight.data = layer.weight + 1
    assert torch.equal(compiled(x), before)


def test_weights_saved_from_a_compiled_module_load(tmp_path):
    saved, loaded = nn.Linear(2, 2), nn.Linear(2, 2)
    torch.save(torch.compile(saved, backend="eager").state_dict(), tmp_path / "weights.pt")
    load_state(loaded, tmp_path / "weights.pt")
    assert torch.equal(loaded.weight, saved.weight)
