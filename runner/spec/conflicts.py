"""Settings that are each valid but cannot run together."""

from runner.spec.run import GRAPH_MODES, RunSpec


def conflict(spec: RunSpec) -> str | None:
    """Return why the settings cannot run together and how to fix that, or None if they can."""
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
    if spec.weights_dtype == spec.precision == "fp16" and spec.benchmark.kind in ("standard", "train"):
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
