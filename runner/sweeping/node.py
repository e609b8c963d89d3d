"""One job of a sweep, on the host that the cluster gave it."""

import os
import pickle
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from runner.isolation import signals
from runner.plan import Job
from runner.recorder import keep
from runner.report.progress import ProgressLine
from runner.result import Result, Sweep
from runner.station import Station
from runner.sweeping import resuming
from runner.tracking.courier import Courier

ORDER = ".order.pickle"


@dataclass(frozen=True)
class Order:
    job: Job
    """Without its environment and password, which the cluster passes on."""
    sweep: Sweep
    logging: bool


def run(_: DictConfig) -> tuple[Result, bool]:
    """Hydra's task. Returns the result, and whether bad input ended it."""
    folder = Path(HydraConfig.get().runtime.output_dir)
    # After a kill of the submitter, a resumed sweep may submit a job that is still queued or running.
    with FileLock(folder / ".job.lock"), signals.deferred() as interrupted:
        order: Order = pickle.loads((folder / ORDER).read_bytes())
        uri = order.job.tracking_uri and os.environ.get("MLFLOW_TRACKING_URI", order.job.tracking_uri)
        job, earlier = resuming.review(
            replace(order.job, environ=dict(os.environ), tracking_uri=uri), order.sweep
        )
        if earlier:
            return earlier, False
        with Station([job], interrupted, ProgressLine()) as station:
            station.prepare(job)
            courier = Courier(uri, job.spec.tracking.experiment) if order.logging else None
            result, refused = station.measure(job, order.sweep, job.name)
            keep(result, folder)
            if courier:
                courier.deliver(result, folder)
    return result, refused
