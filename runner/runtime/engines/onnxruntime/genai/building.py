"""Convert a language model with ONNX Runtime GenAI's model builder."""

import json
import logging
import shutil
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

import onnxruntime
import onnxruntime_genai
import torch

from runner.errors import Unsupported
from runner.models.network import Network
from runner.runtime.engines.conversion import language_model
from runner.runtime.engines.conversion.stages import Stage, Stages, refusing
from runner.spec.run import RunSpec

LIBRARY = "ONNX Runtime GenAI"
CONFIG, GRAPH = "genai_config.json", "model.onnx"
OPTIONS = ("hf_token=false", "hf_remote=false", "windowed_kv_cache=false")
"""A cache that keeps only a sliding window fails on a CPU, once a request outgrows it."""
PADDING = -1
"""The library masks every token that has the padding id, and a model's own may be in a prompt."""


def build(network: Network, stages: Stages, on_gpu: bool) -> Path:
    """Return the folder of the converted model."""
    spec = stages.spec
    stage: Stage = "quantize" if spec.quantize else "export"
    language_model.require_fp32_decoder(network, LIBRARY)
    _require_stock_layers(network)
    with stages.timed(stage), refusing(f"{LIBRARY} cannot convert {network.name}", "Try another engine."):
        tokenizer, chosen = language_model.tokenizer(spec), _arguments(spec, on_gpu)
        key = [
            language_model.identity(network, stages),
            language_model.tokenizer_identity(tokenizer),
            [onnxruntime_genai.__version__, onnxruntime.__version__, metadata.version("onnx"), chosen],
        ]
        return stages.cached(stage, key, partial(_write, network.module, tokenizer, *chosen))


def _require_stock_layers(network: Network) -> None:
    """The builder takes only the weights, and writes the graph from what it knows of the architecture."""
    for layer in network.module.modules():
        if not type(layer).__module__.startswith(("transformers.", "torch.")):
            raise Unsupported(
                f"{LIBRARY} builds the standard architecture, and would leave out the code of "
                f"{type(layer).__name__} in {network.name}. Try another engine."
            )


def _arguments(spec: RunSpec, on_gpu: bool) -> tuple[str, str, list[str]]:
    """Return the builder's precision, its provider and its further options."""
    options = list(OPTIONS)
    if spec.quantize:
        options.append(f"block_size={language_model.GROUP_SIZE}")
    if spec.quantize and spec.precision == "bf16":
        options.append("use_cuda_bf16=true")
    precision = spec.quantize or ("fp32" if spec.precision == "tf32" else spec.precision)
    return precision, "cuda" if on_gpu else "cpu", options


def _write(
    module: Any, tokenizer: Any, precision: str, provider: str, options: list[str], folder: Path
) -> None:
    source = folder / "source"  # The model as it was built, with `model.args`, random weights and all.
    module.save_pretrained(source)
    (tokenizer or _placeholder_tokenizer()).save_pretrained(source)
    plain = folder if (precision, provider) == ("fp32", "cpu") else source / "in fp32"
    _run_builder(module, source, plain, "fp32", "cpu", list(OPTIONS))
    language_model.require_same_logits(module, partial(_logits, plain), LIBRARY)
    if plain != folder:
        shutil.rmtree(plain)
        _run_builder(module, source, folder, precision, provider, options)
    shutil.rmtree(source)
    for path in [] if tokenizer else folder.glob("tokenizer*"):
        path.unlink()


def _run_builder(
    module: Any, source: Path, folder: Path, precision: str, provider: str, options: list[str]
) -> None:
    from onnxruntime_genai.models import builder

    logging.getLogger("onnxruntime.quantization.matmul_nbits_quantizer").disabled = True  # It logs each node.
    arguments = None, str(source), str(folder), precision, provider, str(source / "scratch")
    try:
        builder.create_model(*arguments, **builder.parse_extra_options(*arguments, options))
    except NotImplementedError as error:
        if str(source) not in str(error):
            raise
        raise Unsupported(
            f"{LIBRARY} lacks the architecture {type(module).__name__}. Try another engine."
        ) from error
    except KeyError as error:
        raise Unsupported(
            f"{LIBRARY}'s builder finds no {error} in this config of {type(module).__name__}. "
            "Try another engine."
        ) from error


def _logits(folder: Path, ids: torch.Tensor, prompt: int) -> torch.Tensor:
    config = onnxruntime_genai.Config(str(folder))
    config.overlay(json.dumps({"model": {"pad_token_id": PADDING}}))
    settings = onnxruntime_genai.GeneratorParams(model := onnxruntime_genai.Model(config))
    settings.set_search_options(max_length=ids.shape[1], num_beams=1, num_return_sequences=1)
    generator, logits = onnxruntime_genai.Generator(model, settings), []
    for part in (ids[0, :prompt], *ids[0, prompt:-1].split(1)):
        generator.append_tokens(part.int().numpy())
        logits.append(torch.tensor(generator.get_logits()).flatten())
    return torch.stack(logits)[None]


def _placeholder_tokenizer() -> Any:
    """The builder insists on one."""
    import tokenizers
    import transformers

    words = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 0}, "?"))
    return transformers.PreTrainedTokenizerFast(tokenizer_object=words, eos_token="?")
