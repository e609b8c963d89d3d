"""`model=transformers`: a text, vision or speech model, by Hub id or folder."""

import importlib.util
import logging
import os

from runner.errors import MissingExtra

# transformers reads these when it is imported. Left alone, it downloads and runs kernels, reports on its
# use, and asks the Hub to convert old checkpoints.
os.environ.update(USE_HUB_KERNELS="0", HF_HUB_DISABLE_TELEMETRY="1", DISABLE_SAFETENSORS_CONVERSION="1")
if not all(map(importlib.util.find_spec, ("transformers", "accelerate"))):
    raise MissingExtra("model=transformers needs an optional extra. Run: pip install '.[transformers]'")
if importlib.util.find_spec("torchao"):  # transformers imports it, and it warns on the user's terminal.
    logging.getLogger("torch.utils._pytree").setLevel(logging.ERROR)

from runner.models.transformers.builder import build

__all__ = ["build"]
