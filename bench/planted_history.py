"""A git repository of a small model, in which one commit adds a known share of work."""

import subprocess
from pathlib import Path

LAYERS = 20
NET = """\
from torch import nn

# Version {version}


def build():
    layers = [nn.Linear(384, 384) for _ in range({layers})]
    extra = nn.Sequential(*(nn.Linear(384, 384) for _ in range({extra})))
    model = nn.Sequential(*layers)
    model.add_module("extra", extra)
    return model
"""
OVERRIDES = ["model=custom", "model.target=net.build", "model.input_size=[384]", "gpu=cpu"]
OVERRIDES += ["benchmark=test", "batch_size=128"]


def make(folder: Path, commits: int, slow_from: int | None, share: float) -> list[str]:
    """Return the hashes of the first commit and of so many more. `share` is a multiple of 5%."""

    def git(*arguments: str) -> str:
        identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True).strip()

    folder.mkdir(parents=True, exist_ok=True)
    git("init", "--quiet", "--initial-branch=main")
    for version in range(commits + 1):
        extra = round(share * LAYERS) if slow_from is not None and version >= slow_from else 0
        (folder / "net.py").write_text(NET.format(version=version, layers=LAYERS, extra=extra))
        git("add", "net.py")
        git("commit", "--quiet", "--message", f"Version {version}")
    return git("rev-list", "--reverse", "HEAD").split()
