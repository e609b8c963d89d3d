"""Run a language model's requests in ONNX Runtime GenAI."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime_genai as genai
import torch
from torch import Tensor

from runner.errors import Unsupported
from runner.inputs.batches import Batch
from runner.models.network import Network
from runner.runtime.clocks import HostClock
from runner.runtime.devices import Device
from runner.runtime.engines.base import InferenceRequest
from runner.runtime.engines.conversion import language_model
from runner.runtime.engines.conversion.stages import Stages, refusing
from runner.runtime.engines.generation import Generation, Inspected, Prompts, Work
from runner.runtime.engines.onnxruntime import providers
from runner.runtime.engines.onnxruntime.genai import building, products
from runner.runtime.engines.onnxruntime.genai.building import LIBRARY, PADDING
from runner.runtime.engines.own_memory import free_gpu_bytes, require_within_limit
from runner.spec.run import RunSpec

INSTALL = (
    "Uninstall onnxruntime and onnxruntime-genai and run pip install '.[onnxruntime-genai-gpu]', "
    "or pass gpu=cpu."
)


class OnnxRuntimeGeneration(Generation):
    """Each request has a `Generator` of its own, so none finds an earlier one's cache."""

    def __init__(self, network: Network, request: InferenceRequest, spec: RunSpec, device: Device) -> None:
        super().__init__(network.module, spec)
        _check(spec, device)
        self._spec, self._device, self._clock = spec, device, HostClock()
        stages = Stages(spec, request, can_fork=not device.is_gpu)
        folder = building.build(network, stages, device.is_gpu)
        saved = json.loads((folder / building.CONFIG).read_bytes())
        self._decoder = saved["model"]["decoder"]
        self.cache_kind = "preallocated" if saved["search"]["past_present_share_buffer"] else "dynamic"
        self._products = products.read(folder / building.GRAPH, device.is_gpu)
        if (window := _window(network)) and min(self._products.windows, default=window) > window:
            length = request.batches[0].inputs["input_ids"].shape[1] + self.new_tokens
            language_model.limit_length(stages, length, window, f"{LIBRARY} leaves out the sliding window")
        language_model.record(
            network,
            stages,
            language_model.files_in(folder, building.CONFIG),
            "dynamic" if "int8" in self._products.macs else "weight-only",
            self._products.weights,
            language_model.weights_mb(network),
        )
        self._free_before = self._least_free = free_gpu_bytes(device)
        with stages.timed("setup"), refusing(f"{LIBRARY} cannot run {network.name}", "Try another engine."):
            self._model = self._load(folder)
            if self._model.device_type != ("CUDA" if device.is_gpu else "CPU"):
                raise Unsupported(f"{LIBRARY} has put the model on the {self._model.device_type}. {INSTALL}")
            self.timed_request(request.batches[0].inputs)
        provider = providers.CUDA if device.is_gpu else providers.CPU
        request.section.environment |= {"engine": spec.engine, "provider": provider}

    def _load(self, folder: Path) -> Any:
        session = {
            "intra_op_num_threads": torch.get_num_threads(),
            "session.force_spinning_stop": "1",  # Or its idle threads take cores from whatever runs next.
            "session.set_denormal_as_zero": str(int(self._spec.flush_denormals and not self._device.is_gpu)),
        }
        config = genai.Config(str(folder))
        model = {"pad_token_id": PADDING, "decoder": {"session_options": session}}
        config.overlay(json.dumps({"model": model}))
        if self._device.is_gpu:
            genai.set_current_gpu_device_id(self._device.torch.index)
            config.set_provider_option("cuda", "device_id", str(self._device.torch.index))
        return genai.Model(config)

    def _prefilled(self, prompts: Prompts, new_tokens: int) -> Any:
        ids = _padded_on_the_right(prompts)
        settings, length = genai.GeneratorParams(self._model), ids.shape[1] + new_tokens
        settings.set_search_options(
            batch_size=len(ids),
            max_length=length,
            min_length=length,  # It cannot go on past an end token, so it takes the next likeliest.
            do_sample=False,
            num_beams=1,
            num_return_sequences=1,
            repetition_penalty=1.0,
            no_repeat_ngram_size=0,
        )
        generator = genai.Generator(self._model, settings)
        generator.append_tokens(ids)
        return generator

    def timed_request(self, prompts: Prompts) -> tuple[Tensor, list[float]]:
        self._clock.start()
        generator, tokens = self._prefilled(prompts, self.new_tokens), []
        while not generator.is_done():
            generator.generate_next_token()
            tokens.append(generator.get_next_tokens().copy())  # On a GPU, this waits for them.
            self._clock.mark()
        return torch.from_numpy(np.stack(tokens, axis=1)).long(), self._clock.stop()

    def forced(self, prompts: Prompts, tokens: Tensor) -> Inspected:
        generator, logits = self._prefilled(prompts, tokens.shape[1]), []
        for column in tokens.cpu().numpy().T:
            logits.append(torch.tensor(found := generator.get_logits()).reshape(len(column), -1))
            if len(logits) < tokens.shape[1]:
                _go_on_with(generator, column, found)
        self._least_free = min(self._least_free, free_gpu_bytes(self._device))
        return Inspected(tuple(logits), self._cache_bytes(generator))

    def _cache_bytes(self, generator: Any) -> int:
        return sum(generator.get_output(name).nbytes for name in self._products.state_outputs)

    def work(self, batch: Batch) -> Work:
        found, (size, length) = self._products, batch.inputs["input_ids"].shape
        macs = None
        if found.is_complete:
            macs = Counter({name: size * length * count for name, count in found.macs.items()})
            macs[found.float_type] += (
                2 * size * found.attention_heads * self._decoder["head_size"] * length**2
            )
        first_cache_bytes = self._cache_bytes(self._prefilled(batch.inputs, 1))
        filled = (
            length + self.new_tokens / 2
        )  # On average. A preallocated cache has a slot that is never read.
        read = [min(window, filled) / (filled + 0.5) for window in found.windows] or [1.0]
        weight_bytes = found.weight_bytes if found.is_complete else None
        return Work(None, weight_bytes, macs, first_cache_bytes, [], sum(read) / len(read))

    def own_gpu_memory_mb(self) -> float:
        megabytes = (self._free_before - min(self._least_free, free_gpu_bytes(self._device))) / 1e6
        require_within_limit(LIBRARY, megabytes, self._spec)
        return megabytes


def _check(spec: RunSpec, device: Device) -> None:
    if not device.is_gpu:
        providers.choose(spec, device)
        return
    if not genai.is_cuda_available():
        raise Unsupported(
            f"This build of {LIBRARY} has no CUDA provider, so it cannot use the GPU. {INSTALL}"
        )
    # For fp32 it has no attention with a KV cache, and its builder writes a graph that does not load.
    if spec.precision not in (types := ("fp16",) if spec.quantize == "int8" else ("fp16", "bf16")):
        raise Unsupported(f"On a GPU, {LIBRARY} computes this in {' or '.join(types)}. Pass precision=fp16.")
    if spec.cudnn.deterministic:
        raise Unsupported(f"{LIBRARY} cannot apply cudnn.deterministic. Remove it.")


def _go_on_with(generator: Any, tokens: np.ndarray, logits: np.ndarray) -> None:
    if len(tokens) == 1:
        generator.append_tokens(tokens.astype(np.int32))
        return
    # A batch takes tokens only once, so it is given logits that make it choose these.
    chosen = np.zeros_like(logits).reshape(len(tokens), -1)
    chosen[np.arange(len(tokens)), tokens] = 1
    generator.set_logits(chosen.reshape(logits.shape))
    generator.generate_next_token()


def _window(network: Network) -> int | None:
    module: Any = network.module
    config = module.config.get_text_config()
    has_one = "sliding_attention" in (getattr(config, "layer_types", None) or ["sliding_attention"])
    return getattr(config, "sliding_window", None) if has_one else None


def _padded_on_the_right(prompts: Prompts) -> np.ndarray:
    """Its attention kernels take each row's first tokens for the real ones."""
    ids, is_real = prompts["input_ids"].cpu().numpy(), prompts["attention_mask"].cpu().numpy() != 0
    moved = np.full(ids.shape, PADDING, np.int32)
    moved[is_real[:, ::-1]] = ids[is_real]
    return moved
