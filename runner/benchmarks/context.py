"""What the worker hands to a benchmark."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import torch

from runner import models
from runner.clocks import HostClock
from runner.data.feed import Feed, Request
from runner.data.opening import open_feed
from runner.data.synthetic import SyntheticFeed
from runner.errors import Unsupported
from runner.execution.device import Device
from runner.execution.group import Group
from runner.execution.settings import cudnn_off
from runner.hardware.gpu import Card
from runner.measure import time_once
from runner.messages import BUILDING, Attempt
from runner.models.folding import fold_batch_norm
from runner.models.network import Network
from runner.result import Caution, Section
from runner.spec.run import RunSpec

Progress = Callable[[str, int, int | None], None]
"""Takes what is going on, the items done and their total if it is known. It draws nothing itself."""


@dataclass(frozen=True)
class Context:
    spec: RunSpec
    device: Device
    folder: Path
    """The run's folder, for the files named in `Section.artifacts`."""
    progress: Progress = field(default=lambda label, done, total: None)
    card: Card | None = None
    """The GPU as NVML sees it, where there is one."""
    group: Group = field(default_factory=Group)
    attempt: Attempt = field(default_factory=Attempt)

    def network(self, section: Section, inference: bool = False) -> Network:
        """A newly built network on the device, the same at every call, described in `section`."""
        self.progress(BUILDING, 0, None)
        torch.manual_seed(self.spec.seed)
        built: list[Network] = []
        seconds = time_once(lambda: built.append(models.build(self.spec.model)), HostClock())
        network = built[0]
        self.device.place(network.module)
        section.metrics["model/build_seconds"] = seconds
        section.notes.extend(network.notes)
        section.model.update(
            name=network.name,
            parameters=network.parameters,
            input_size=list(network.preprocess.size),
            task=network.task.kind,
            loss=network.loss_name,
            trained=network.trained,
        )
        if self.spec.fold_batch_norm:
            self._fold(network, section, inference)
        return network

    def _fold(self, network: Network, section: Section, inference: bool) -> None:
        if not inference:
            if self.spec.benchmark.kind != "standard":
                remedy = "It applies to test, latency, and layers with benchmark.backward=false."
                section.warnings.append(Caution("no_effect", "No effect here: fold_batch_norm=true.", remedy))
            return
        batch = next(SyntheticFeed(self.request(network, 1, training=False)).batches(1))
        with cudnn_off():
            section.metrics["model/folded_layers"] = folded = fold_batch_norm(network.module, batch.images)
        section.environment["fold_batch_norm"] = bool(folded)
        if not folded:
            message = f"No effect: {network.name} has no batch norm that alone reads a convolution."
            section.warnings.append(Caution("no_effect", message, "Pass fold_batch_norm=false."))

    def batch_size(self, use: Literal["train", "test", "single"]) -> int:
        return self.attempt.batch_sizes.get(use) or self.spec.batch(use, self.device.is_cuda)

    def own_share(self, images: int, what: str = "batch_size") -> int:
        """This rank's part of a global number of images."""
        if images < self.group.size:
            raise Unsupported(f"{images} image(s) cannot be shared by {self.group.size} ranks. Raise {what}.")
        return self.group.share(images)

    def request(self, network: Network, batch_size: int, training: bool) -> Request:
        return Request(
            training=training,
            preprocess=network.preprocess,
            task=network.task,
            batch_size=batch_size,
            device=self.device.torch,
            channels_last=self.spec.channels_last,
            seed=self.spec.seed,
            threads=torch.get_num_threads(),
            rank=self.group.seat.rank,
            ranks=self.group.size,
        )

    def feed(self, network: Network, batch_size: int, training: bool, on_demand: bool = False) -> Feed:
        """`on_demand`: each batch is loaded when it is asked for, with nothing in the background."""
        self.progress("opening the dataset", 0, None)
        dataset = self.spec.dataset
        if on_demand and dataset.kind != "synthetic":
            dataset = dataset.model_copy(update={"workers": 0})
        return open_feed(dataset, self.request(network, batch_size, training))
