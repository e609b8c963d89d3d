"""Settings that are each valid but cannot run together."""

from runner import kinds
from runner.formats import counted
from runner.spec.run import GRAPH_MODES, RunSpec

OPENVINO_ON_A_GPU = "engine=openvino does not run on an NVIDIA GPU. Pass gpu=cpu, or engine=onnxruntime."


def conflict(spec: RunSpec) -> str | None:
    """Return why the settings cannot run together and how to fix that, or None if they can."""
    kind = kinds.of(spec)
    own = kind.conflict(spec, spec.benchmark) if kind.conflict else None
    return (
        _engine_conflict(spec)
        or own
        or _text_conflict(spec)
        or _batch_conflict(spec)
        or _arithmetic_conflict(spec)
        or _multi_rank_conflict(spec)
    )


def _text_conflict(spec: RunSpec) -> str | None:
    if spec.dataset.kind != "text":
        return None
    if spec.model.kind not in ("transformers", "custom", "onnx", "exported"):
        return "dataset=text needs a model that reads text. Pass model=transformers model.name=NAME."
    if not spec.tokenizer:
        return (
            f"model={spec.model.kind} comes with no tokenizer. Set dataset.tokenizer to a Hub id or a folder."
        )
    return None


def _arithmetic_conflict(spec: RunSpec) -> str | None:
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
    return None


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
    if spec.quantize == "int4" and not spec.benchmark.generates:
        return f"quantize=int4 is for benchmark=generate, not {spec.benchmark.kind}. Pass quantize=int8."
    kind, in_pytorch = kinds.of(spec), spec.engine == "torch"
    setting = f"quantize={spec.quantize}" if in_pytorch else f"engine={spec.engine}"
    if spec.trains and kinds.block_metrics(kind.name):
        return (
            f"{setting} cannot train, and benchmark={kind.name} trains. "
            "Pass benchmark=test or benchmark=latency."
        )
    if not kind.reads_engine:
        others = kinds.benchmarks_that(lambda each: each.reads_engine)
        return f"{setting} is for benchmark={others}, not {kind.name}. Remove it."
    if in_pytorch:
        is_fine = spec.weights_dtype == "fp32" or spec.benchmark.generates
        return None if is_fine else f"{setting} needs weights_dtype=fp32."
    if keys := pytorch_only_settings(spec):
        return f"{setting} optimizes the model in its own way, and cannot apply {keys[0]}. Remove {keys[0]}."
    return OPENVINO_ON_A_GPU if spec.engine == "openvino" and spec.named_gpus else None


def _batch_conflict(spec: RunSpec) -> str | None:
    name, size = spec.benchmark.kind, spec.batch_size
    if size == "max" and not kinds.can_search_batch(name):
        others = kinds.benchmarks_that(lambda each: kinds.can_search_batch(each.name))
        return f"batch_size=max is for benchmark={others}, not {name}. Give a number."
    if not spec.trains:
        return None
    if isinstance(size, int) and spec.ranks <= size < spec.smallest_batch("train"):
        return f"accumulate={spec.accumulate} splits each rank's batch, so batch_size={size} is too small."
    if spec.sharding and spec.ranks == 1:
        return "sharding=fsdp needs several ranks. Pass gpu=[0,1], or world_size=2."
    if spec.sharding and spec.channels_last:
        return "sharding=fsdp needs contiguous weights. Pass channels_last=false."
    return None


def _multi_rank_conflict(spec: RunSpec) -> str | None:
    if spec.ranks == 1:
        return None
    if spec.instances > 1 and spec.world_size != "auto":
        return "benchmark.instances starts its own processes. Run it without world_size or torchrun."
    if spec.instances > 1 and spec.batch_size == "max":
        return "batch_size=max is for one instance. Give a number."
    if spec.benchmark.kind == "serve":
        if spec.instances >= (needed := max(len(spec.named_gpus), 2)):
            return None
        return f"benchmark=serve runs one process for each instance. Pass benchmark.instances={needed}."
    if not (kind := kinds.of(spec)).reads_ranks:
        return f"benchmark={kind.name} measures one device. To time each card in turn, sweep: -m gpu=0,1."
    if isinstance(spec.batch_size, int) and spec.batch_size < spec.ranks:
        return (
            f"batch_size={spec.batch_size} is the global batch, too small for {spec.ranks} ranks. Raise it."
        )
    if spec.cuda_graphs and spec.trains:
        return (
            "cuda_graphs=true does not capture the exchange of gradients. "
            "Pass compile=reduce-overhead instead."
        )
    return None


def gpu_count_conflict(spec: RunSpec, local_ranks: int) -> str | None:
    """Return an error message if `gpu` does not name one GPU for each rank on this host, or else None."""
    if spec.instances >= max(len(spec.named_gpus), 2):  # Instances may share a GPU.
        return None
    if spec.named_gpus and not kinds.of(spec).only_keys and len(spec.named_gpus) != local_ranks:
        gpus, ranks = counted(len(spec.named_gpus), "GPU"), counted(local_ranks, "rank")
        return f"gpu names {gpus} for {ranks} on this host. Name one for each, or pass gpu=auto."
    return None
