"""Write a language model's folder for OpenVINO GenAI, with weights that NNCF has compressed."""

import shutil
import traceback
from functools import partial
from pathlib import Path
from typing import Any

import openvino
import torch

from runner.models.network import Network
from runner.runtime.engines.conversion import language_model
from runner.runtime.engines.conversion.stages import Stages, refusing, versions
from runner.runtime.engines.openvino import settings
from runner.runtime.engines.openvino.genai import forcing, stateful

LIBRARY = "OpenVINO GenAI"
MODEL = "openvino_model.xml"


def convert(network: Network, stages: Stages) -> Path:
    """Return the folder of the converted model."""
    language_model.require_fp32_decoder(network, LIBRARY)
    stages, kind = settings.forking_if_safe(stages), stages.spec.quantize
    with refusing(f"{LIBRARY} cannot convert {network.name}", "Try another engine."):
        with stages.timed("export"):
            tokenizer = language_model.tokenizer(stages.spec)
            key = [
                language_model.identity(network, stages),
                language_model.tokenizer_identity(tokenizer),
                versions("openvino", "openvino-tokenizers"),
            ]
            folder = stages.cached("export", key, partial(_write, network.module, tokenizer))
        if not kind:
            return folder
        with stages.timed("quantize"):
            key = [folder.name, versions("nncf"), kind]
            return stages.cached("quantize", key, partial(_write_compressed, folder, kind))


def _write(module: Any, tokenizer: Any, folder: Path) -> None:
    model = stateful.convert(module)
    # A trace keeps the branches that its example took, such as its experts.
    language_model.require_same_logits(module, partial(_logits, model), LIBRARY)
    openvino.save_model(model, folder / MODEL, compress_to_fp16=False)
    module.config.save_pretrained(folder)
    (folder / "generation_config.json").write_text(module.generation_config.to_json_string())
    if not tokenizer:
        return
    from openvino_tokenizers import convert_tokenizer

    tokenizer.save_pretrained(folder)
    try:
        encoder, decoder = convert_tokenizer(tokenizer, with_detokenizer=True)
    except Exception:  # It has no one class for the tokenizers that it lacks. The model still takes ids.
        traceback.print_exc()
        return
    openvino.save_model(encoder, folder / "openvino_tokenizer.xml")
    openvino.save_model(decoder, folder / "openvino_detokenizer.xml")


def _logits(model: Any, ids: torch.Tensor, prompt: int) -> torch.Tensor:
    exact = {"INFERENCE_PRECISION_HINT": "f32", "KV_CACHE_PRECISION": "f32", "ENABLE_CPU_PINNING": False}
    request = settings.core().compile_model(model, "CPU", exact).create_infer_request()
    prompts = {"input_ids": ids[:, :prompt], "attention_mask": torch.ones_like(ids[:, :prompt])}
    return torch.stack(forcing.logits(request, prompts, ids[:, prompt:]), dim=1)


def _write_compressed(source: Path, kind: str, folder: Path) -> None:
    import nncf

    options: dict[str, Any] = {"mode": nncf.CompressWeightsMode.INT8_ASYM}
    if kind == "int4":  # It keeps the embedding and the last layer in int8.
        options = {"mode": nncf.CompressWeightsMode.INT4_ASYM, "group_size": language_model.GROUP_SIZE}
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns("openvino_model.*"), dirs_exist_ok=True)
    model = nncf.compress_weights(settings.core().read_model(source / MODEL), **options)
    openvino.save_model(model, folder / MODEL, compress_to_fp16=False)
