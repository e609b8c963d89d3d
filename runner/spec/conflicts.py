"""Settings that are each valid but cannot run together."""

from runner.spec.run import GRAPH_MODES, RunSpec


def conflict(spec: RunSpec) -> str | None:
    """The reason, with its remedy."""
    if spec.cuda_graphs and spec.compile in GRAPH_MODES:
        return (
            f"compile={spec.compile} captures CUDA graphs of its own. "
            "Pass cuda_graphs=false, or compile=max-autotune-no-cudagraphs."
        )
    if spec.cuda_graphs and spec.precision == "fp16" and spec.fused_optimizer is False:
        return (
            "A CUDA graph cannot hold fp16 loss scaling without the fused optimizer. "
            "Pass fused_optimizer=auto."
        )
    return _between_ranks(spec) if spec.ranks > 1 else None


def _between_ranks(spec: RunSpec) -> str | None:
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


def seating_conflict(spec: RunSpec, local_ranks: int) -> str | None:
    """Why the GPUs named do not suit the ranks on one host."""
    if spec.named_gpus and len(spec.named_gpus) != local_ranks:
        return (
            f"gpu names {len(spec.named_gpus)} GPU(s) for {local_ranks} rank(s) on this host. "
            "Name one for each, or pass gpu=auto."
        )
    return None
