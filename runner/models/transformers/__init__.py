"""`model=transformers`: a text, vision or speech model, by Hub id or folder."""

import importlib.util
import os
import sys

from runner.errors import MissingExtra

# transformers reads these when it is imported. Left alone, it downloads and runs kernels, reports on its
# use, and asks the Hub to convert old checkpoints.
os.environ.update(USE_HUB_KERNELS="0", HF_HUB_DISABLE_TELEMETRY="1", DISABLE_SAFETENSORS_CONVERSION="1")
if not all(map(importlib.util.find_spec, ("transformers", "accelerate"))):
    raise MissingExtra("model=transformers needs an optional extra. Run: pip install '.[transformers]'")

# transformers would import torchao, whose import calls CUDA. A fork server that has done so is of no use.
_hides_torchao = sys.modules.setdefault("torchao", None) is None  # type: ignore[arg-type]
try:
    from runner.models.transformers.builder import build
finally:
    if _hides_torchao:
        del sys.modules["torchao"]

__all__ = ["build"]
