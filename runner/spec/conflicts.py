"""Settings that are each valid but cannot run together."""

from runner.spec.run import GRAPH_MODES, RunSpec

OPENVINO_ON_A_GPU = "engine=openvino does not run on an NVIDIA GPU. Pass gpu=cpu, or engine=onnxruntime."


def conflict(spec: RunSpec) -> str | None:
    """Return why the settings cannot run together and how to fix that, or None if they can."""
    if reason := _engine_conflict(spec) or _memory_conflict(spec):
        return reason
    if spec.cuda_graphs and spec.compile in GRAPH_MODES:
        return (
            f"compile={spec.compile} captures CUDA graphs of its own. "
            "Pass cuda_graphs=false, or compile=max-autotune-no-cudagraphs."
        )
    if spec.cuda_graphs and spec.precision == "fp16" and spec.fused_optimizer is False:
        return (
            "A CUDA graph cannot capture fp16 loss scaling without the fused optimizer. "
            "Pass fused_optimizer=auto."
        )
    if spec.weights_dtype == spec.precision == "fp16" and spec.trains:
        return (
            "precision=fp16 scales the loss, which needs fp32 weights. "
            "Pass weights_dtype=fp32, or train in plain fp16 with precision=fp32."
        )
    if spec.model.kind == "exported" and spec.weights_dtype != "fp32":
        return "model=exported runs the file as it is. Remove weights_dtype, and export in that type."
    if spec.benchmark.kind == "loader" and spec.dataset.kind == "custom":
        return (
            "benchmark=loader times the stages of Runner's own loaders. With dataset=custom, "
            "benchmark=train and benchmark=test give the rate of the loader alone."
        )
    return _generate_conflict(spec) or (_multi_rank_conflict(spec) if spec.ranks > 1 else None)


def pytorch_only_settings(spec: RunSpec) -> list[str]:
    """Return the keys that are set, and that no other engine can apply."""
    keys = ("compile", "freeze", "cuda_graphs", "channels_last", "fold_batch_norm")
    others = {"weights_dtype": spec.weights_dtype != "fp32", "cudnn.enabled": not spec.cudnn.enabled}
    return [key for key, is_set in ({key: getattr(spec, key) for key in keys} | others).items() if is_set]


def _engine_conflict(spec: RunSpec) -> str | None:
    if spec.model.kind == "onnx" and spec.engine == "torch":
        return "PyTorch cannot run an ONNX file. Pass engine=onnxruntime or engine=openvino."
    if spec.provider != "auto" and (spec.engine != "onnxruntime" or spec.gpu == "cpu"):
        return f"provider={spec.provider} is for engine=onnxruntime on a GPU. Remove it."
    if not spec.needs_export:
        return None
    benchmark, in_pytorch = spec.benchmark, spec.engine == "torch"
    setting = "quantize=int8" if in_pytorch else f"engine={spec.engine}"
    if benchmark.kind in ("standard", "train"):
        return (
            f"{setting} cannot train, and benchmark={benchmark.kind} trains. "
            "Pass benchmark=test or benchmark=latency."
        )
    if benchmark.kind == "layers" and in_pytorch:
        return "benchmark=layers times int8 layers only in engine=onnxruntime or engine=openvino. Pass one."
    if benchmark.kind == "layers" and benchmark.mode == "train":
        return f"{setting} cannot train. Pass benchmark.mode=eval."
    if benchmark.kind not in ("test", "latency", "layers"):
        return f"{setting} is for benchmark=test, latency and layers, not {benchmark.kind}. Remove it."
    if in_pytorch:
        return None if spec.weights_dtype == "fp32" else f"{setting} needs weights_dtype=fp32."
    if keys := pytorch_only_settings(spec):
        return f"{setting} optimizes the model in its own way, and cannot apply {keys[0]}. Remove {keys[0]}."
    return OPENVINO_ON_A_GPU if spec.engine == "openvino" and spec.named_gpus else None


def _memory_conflict(spec: RunSpec) -> str | None:
    benchmark, size = spec.benchmark, spec.batch_size
    if benchmark.kind == "memory" and (spec.compile or spec.cuda_graphs):
        return "benchmark=memory follows eager PyTorch's tensors. Pass compile=false and cuda_graphs=false."
    if size == "max" and benchmark.kind not in ("standard", "train", "test", "latency", "memory"):
        return f"batch_size=max is for train, test, latency and memory, not {benchmark.kind}. Give a number."
    if size == "max" and benchmark.kind == "memory" and (benchmark.predict or benchmark.limit_gb):
        return (
            "batch_size=max tries real steps, within memory_limit_gb, and benchmark.limit_gb predicts the "
            "largest batch. Use one or the other."
        )
    if not spec.trains:
        return None
    if isinstance(size, int) and spec.ranks <= size < spec.smallest_batch("train"):
        return f"accumulate={spec.accumulate} splits each rank's batch, so batch_size={size} is too small."
    if spec.sharding and benchmark.kind == "memory":
        return (
            "benchmark=memory measures one device. With sharding, benchmark=train gives each rank's memory."
        )
    if spec.sharding and spec.ranks == 1:
        return "sharding=fsdp needs several ranks. Pass gpu=[0,1], or world_size=2."
    if spec.sharding and spec.channels_last:
        return "sharding=fsdp needs contiguous weights. Pass channels_last=false."
    return None


def _generate_conflict(spec: RunSpec) -> str | None:
    if spec.benchmark.kind != "generate":
        return None
    if spec.model.kind not in ("transformers", "custom"):
        return "benchmark=generate needs a language model. Pass model=transformers model.name=NAME."
    if spec.dataset.kind != "synthetic":
        return "benchmark=generate makes its own prompts, of benchmark.prompt_tokens each. Remove dataset."
    if spec.compile and spec.benchmark.cache == "dynamic":
        return "A dynamic cache grows, so every token would compile anew. Pass benchmark.cache=static."
    if spec.cuda_graphs:
        return (
            "cuda_graphs=true captures a whole step, and generation decides on the host after each token. "
            "Pass compile=reduce-overhead, which captures the decoding of one token."
        )
    return None


def _multi_rank_conflict(spec: RunSpec) -> str | None:
    kind = spec.benchmark.kind
    if kind not in ("standard", "train", "test"):
        return f"benchmark={kind} measures one device. To time each card in turn, sweep: -m gpu=0,1."
    if isinstance(spec.batch_size, int) and spec.batch_size < spec.ranks:
        return (
            f"batch_size={spec.batch_size} is the global batch, too small for {spec.ranks} ranks. Raise it."
        )
    if spec.cuda_graphs and kind != "test":
        return (
            "cuda_graphs=true does not capture the exchange of gradients. "
            "Pass compile=reduce-overhead instead."
        )
    return None


def gpu_count_conflict(spec: RunSpec, local_ranks: int) -> str | None:
    """Return an error message if `gpu` does not name one GPU for each rank on this host, or else None."""
    if spec.named_gpus and len(spec.named_gpus) != local_ranks:
        return (
            f"gpu names {len(spec.named_gpus)} GPU(s) for {local_ranks} rank(s) on this host. "
            "Name one for each, or pass gpu=auto."
        )
    return None
