"""`benchmark=serve`: the model behind a queue, with requests that arrive at random."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from runner import scratch
from runner.benchmarks.harness import (
    accuracy_drop,
    arithmetic_types,
    detection,
    inference,
    multi_rank,
    output_checks,
    shapes,
)
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import NOW_EAGER, Phase
from runner.benchmarks.harness.spoiled_steps import RECOMPILED, REMEDIES, TRIES
from runner.benchmarks.harness.workload import Workload
from runner.benchmarks.serve import schedule
from runner.benchmarks.serve.queueing import Batching
from runner.benchmarks.serve.requests import Requests
from runner.benchmarks.serve.server import Server
from runner.data.opening import open_feed
from runner.errors import Unsupported, WrongFigure
from runner.inputs.batches import head
from runner.kinds.serve import ServeSpec
from runner.result import Section
from runner.runtime.engines.base import Step


def run(context: Context) -> Iterator[Section]:
    asked = context.spec.benchmark
    assert isinstance(asked, ServeSpec)
    phase = Phase(context, "serve", is_trial=context.attempt.is_trial)
    workload, forward, step, requests = _prepare(phase, asked)
    batching = Batching(asked.instances, asked.max_batch, asked.max_wait_ms / 1000 * (asked.max_batch > 1))
    phase.drop_warmup_from_peak()
    with scratch.folder() as folder:
        server = Server(context, step, requests, batching, context.group.gather(folder)[0])
        record = _without_compiling(phase, partial(schedule.measure, phase, server, asked))
    phase.record_peak_memory()
    multi_rank.merge_sections(context.group, phase.section)
    if context.group.rank == 0:
        context.progress("serve: replaying the service times", 0, None)
        work = "network, box decoding and NMS" if workload.network.detect else "network"
        work = f"batching, {work}" if workload.stored else work
        data = "requests loaded beforehand" if workload.stored and context.spec.dataset.kind != "text" else ""
        source = ", ".join(filter(None, [workload.feed.description, data]))
        phase.section.scopes["serve"] = f"{work}; {source}{context.engine.scope_suffix(inference=True)}"
        record()
        accuracy_drop.report(phase, workload, forward)
    yield phase.section


def _prepare(phase: Phase, asked: ServeSpec) -> tuple[Workload, Step, Step, Requests]:
    """Return the workload, the network's step, that step with any post-processing, and the requests."""
    context, size = phase.context, asked.max_batch
    network = context.network(phase.section, inference=True)
    if 1 not in (sizes := network.signature.batch_sizes) or size not in sizes:
        raise Unsupported(
            f"{network.name} takes batches of {sizes[0]} to {sizes[-1]:,}, and benchmark=serve needs 1 to "
            f"benchmark.max_batch={size}. Export it with an open batch axis."
        )
    dataset = context.spec.dataset
    dataset = dataset.model_copy(update={"workers": 0}) if hasattr(dataset, "workers") else dataset
    feed = open_feed(dataset, replace(context.request(network, size, training=False), rank=0, ranks=1))
    batch = phase.first_batch(network, feed, size)._replace(target=None)
    phase.has_many_shapes |= size > 2
    phase.record(batch_size=size)
    arithmetic_types.observe(phase, network, batch, training=False)
    needs_reference = phase.is_trial and not context.spec.needs_export
    expected = output_checks.fp32_outputs(context, batch) if needs_reference else None
    context.progress("serve: loading the requests", 0, None)
    requests = Requests(context, network, batch)
    forward = inference.prepare(phase, network, [batch, head(batch, 1)] if size > 1 else [batch])
    step = detection.followed_by(forward, detection.post_processing(network))
    phase.warm_up(step, [batch])
    output_checks.check_values(phase, output := forward(batch))
    if expected:
        output_checks.record_error(phase, output, expected)
    if size > 1 or phase.has_many_shapes:
        shapes.warm_up(phase, step, requests.of_every_shape(size))
    return Workload(network, feed, size), forward, step, requests


def _without_compiling(phase: Phase, measure: Callable[[], schedule.Recorder]) -> schedule.Recorder:
    context, warnings = phase.context, phase.section.warnings
    before = len(warnings)
    for _ in range(TRIES):
        del warnings[before:]
        watch = context.engine.watch_compiler(phase.name)
        record, compiled = measure(), watch()
        if context.group.max_over_ranks(compiled.gave_up):
            raise WrongFigure(NOW_EAGER.format(phase.name))
        if not context.group.max_over_ranks(compiled.happened or compiled.captured or phase.autotuned):
            return record
        phase.note("serve: it was timed again, as a new shape was set up in the timed steps.")
    raise WrongFigure(f"serve: no figure, as {RECOMPILED}, in {TRIES} tries. {REMEDIES[RECOMPILED]}")
