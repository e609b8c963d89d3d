"""Models and data that once gave a wrong figure, for `model.target` and `dataset.target`."""

import torch
from torch import nn
from torch.utils.data import TensorDataset


def own(name, size=None, **args):
    """The overrides that choose one of these models."""
    chosen = ["model=custom", f"model.target={__name__}.{name}", "warmup.seconds=0", "warmup.iterations=1"]
    sizes = [f"model.input_size={size}"] if size else []
    return *chosen, *sizes, *(f"+model.args.{key}={value}" for key, value in args.items())


def items(name):
    return "dataset=custom", "dataset.workers=0", f"dataset.target={__name__}.{name}"


def linear():
    torch.manual_seed(0)
    return nn.Linear(4, 3)


def half_labelled():
    x = torch.randn(8, 4, generator=torch.Generator().manual_seed(0))
    return TensorDataset(x, torch.tensor([0, 1, 2, 0, -100, -100, -100, -100]))


def summed(output, target):
    return nn.functional.cross_entropy(output, target, reduction="sum")


def changes_its_target(output, target):
    return (output * target.add_(1)[:, None]).mean()


class Shares(nn.Module):
    """A blank row gives NaN for every class."""

    def forward(self, x):
        return x / x.sum(1, keepdim=True)


def some_blank_rows():
    """30 rows that `Shares` gets right, and 10 blank ones."""
    labels = torch.arange(40) % 4
    x = torch.eye(4)[labels]
    x[labels == 2] = 0
    return TensorDataset(x, labels)


class Masked(nn.Module):
    def __init__(self, value="-inf"):
        super().__init__()
        self.out, self.value = nn.Linear(8, 4), float(value)

    def forward(self, x):
        return self.out(x).masked_fill(torch.arange(4) == 0, self.value)


class Scaled(nn.Module):
    """Scales its input in place, and notes the largest value that each call got."""

    seen = []  # noqa: RUF012

    def __init__(self, notes=False):
        super().__init__()
        self.out, self.notes = nn.Linear(8, 4), notes

    def forward(self, x):
        if self.notes:
            self.seen.append(x.max().item())
        x -= 0.5
        x /= 255
        return self.out(x)


class Padded(nn.Module):
    """Runs its body only when the batch is a multiple of four. With `shifts`, the arithmetic is the same."""

    def __init__(self, shifts=False):
        super().__init__()
        self.body, self.out, self.shifts = nn.Linear(16, 16, bias=False), nn.Linear(16, 4, bias=False), shifts

    def forward(self, x):
        if x.shape[0] % 4 == 0:
            x = x + 1 if self.shifts else self.body(x)
        return self.out(x)


class Noisy(nn.Module):
    def __init__(self):
        super().__init__()
        self.out = nn.Linear(8, 4)

    def forward(self, x):
        return self.out(x) + torch.rand_like(x[:, :4])


class TimeFirst(nn.Module):
    def __init__(self, layer="lstm", transposes=False):
        super().__init__()
        self.first, self.transposes = nn.Linear(4, 4), transposes
        self.layer = {
            "lstm": lambda: nn.LSTM(4, 4),
            "attention": lambda: nn.TransformerEncoderLayer(4, 2, 4),
            "cell": CellLoop,
            "int8": lambda: torch.ao.quantization.quantize_dynamic(nn.Sequential(nn.LSTM(4, 4)), {nn.LSTM}),
            "script": lambda: torch.jit.script(nn.TransformerEncoderLayer(4, 2, 4)),
        }[layer]()

    def forward(self, x):
        return self.layer(self.first(x.transpose(0, 1) if self.transposes else x))


class CellLoop(nn.Module):
    def __init__(self):
        super().__init__()
        self.cell = nn.GRUCell(4, 4)

    def forward(self, x):
        state = None
        for step in x:
            state = self.cell(step, state)
        return state


class FillsACache(nn.Module):
    """Computes a large table at the first call with each batch size."""

    def __init__(self):
        super().__init__()
        self.out, self.tables = nn.Linear(8, 4, bias=False), {}

    def forward(self, x):
        if len(x) not in self.tables:
            self.tables[len(x)] = torch.ones(len(x), 512) @ torch.ones(512, 512)
        return self.out(x)


def without_products():
    return nn.LayerNorm(8)


class Graph(nn.Module):
    """Its adjacency is a sparse buffer of 1,000 entries."""

    def __init__(self, layout="coo"):
        super().__init__()
        cells = torch.arange(1000) * 4
        indices = torch.stack([cells // 100, cells % 100])
        links = torch.sparse_coo_tensor(
            indices, torch.ones(1000), (100, 100), check_invariants=True
        ).coalesce()
        if layout == "attribute":
            self.links = links
        else:
            self.register_buffer("links", links if layout == "coo" else links.to_sparse_csr().clone())

    def forward(self, x):
        return torch.sparse.mm(self.links, x.T).T


class Skipping(nn.Module):
    """Skips each of its 8 layers one time in ten, as LayerDrop does."""

    def __init__(self):
        super().__init__()
        self.layers, self.out = (
            nn.ModuleList(nn.Linear(64, 64, bias=False) for _ in range(8)),
            nn.Linear(64, 1),
        )
        self.scale = nn.Parameter(torch.ones(()))

    def forward(self, x):
        x = x * self.scale
        for layer in self.layers:
            x = x if torch.rand(()) < 0.1 else layer(x)
        return self.out(x)


class MostlyUncast(nn.Module):
    """Three quarters of its multiply-adds keep out of autocast."""

    def __init__(self):
        super().__init__()
        self.kept, self.cast = nn.Linear(8, 24), nn.Linear(8, 8)

    def forward(self, x):
        with torch.autocast(x.device.type, enabled=False):
            kept = self.kept(x)
        return kept[:, :8] + self.cast(x)


class UncastInTraining(MostlyUncast):
    def forward(self, x):
        return super().forward(x) if self.training else self.cast(x)


class Adapted(nn.Module):
    """Frozen bf16 weights, with a small adapter in fp32 that comes first among the parameters."""

    def __init__(self):
        super().__init__()
        self.adapter, self.base = (
            nn.Linear(256, 1, bias=False),
            nn.Linear(256, 256).bfloat16().requires_grad_(False),
        )

    def forward(self, x):
        return self.base(x.bfloat16()) + self.adapter(x)


class Recompiling(nn.Module):
    """Compiles a part of itself again at each of the calls that `at` lists."""

    def __init__(self, at=()):
        super().__init__()
        self.out, self.calls, self.at = nn.Linear(4, 2), 0, set(at)
        torch.compiler.reset()
        self.scaled = torch.compile(lambda x, name: x * len(name), backend="eager")

    def forward(self, x):
        self.calls += 1
        return self.scaled(self.out(x), "x" * sum(each <= self.calls for each in self.at))


def large():
    return nn.Sequential(*(nn.Linear(160, 160) for _ in range(1000)))


class Overflowing(nn.Module):
    """Its gradients are infinite at each of the calls that `at` lists."""

    def __init__(self, at=()):
        super().__init__()
        self.out, self.calls, self.at = nn.Linear(4, 2), 0, set(at)

    def forward(self, x):
        self.calls, y = self.calls + 1, self.out(x / 1000)
        if self.calls in self.at:
            y.register_hook(lambda gradient: gradient * torch.inf)
        return y


def sparse_table():
    return nn.Embedding(50, 4, sparse=True)


class CountingCalls(nn.Linear):
    def __init__(self):
        super().__init__(4, 2)
        self.calls = 0

    def forward(self, x):
        self.calls += 1
        return super().forward(x)


class SmallDifference(nn.Linear):
    def __init__(self):
        super().__init__(64, 64)

    def forward(self, x):
        return super().forward(x) - super().forward(1.0001 * x)


class Remembering(nn.Linear):
    """Keeps every input. If it `reads` them too, each call is more work than the last."""

    def __init__(self, reads):
        super().__init__(4, 2)
        self.seen, self.reads = [], reads

    def forward(self, x):
        self.seen.append(x.detach().mean(0))
        return super().forward(x + torch.stack(self.seen).mean(0) if self.reads else x)


class OverlapAdding(nn.Linear):
    def __init__(self):
        super().__init__(4, 64)

    def forward(self, x):
        frames = super().forward(x).transpose(1, 2)
        return nn.functional.fold(frames, (1, 1063), (1, 64)).pow(2).repeat(1, 1, 1, 128).sin()
