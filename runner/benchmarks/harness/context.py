"""What the worker hands to a benchmark."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from runner import models
from runner.benchmarks.harness import input_changes, weight_checks
from runner.data.feed import Feed, FeedRequest
from runner.data.loaders import custom, text
from runner.data.loaders.synthetic import SyntheticFeed
from runner.data.opening import open_feed
from runner.errors import Unsupported
from runner.formats import counted
from runner.models.folding import fold_batch_norm
from runner.models.network import BuildOptions, Network
from runner.models.objective import STAND_IN_NOTE
from runner.result import RunWarning, Section
from runner.result.paired_accuracy import Fp32Scores
from runner.runtime import engines, model_code, switches
from runner.runtime.clocks import HostClock
from runner.runtime.devices import Device
from runner.runtime.engines.base import Compilation, Engine
from runner.runtime.engines.pytorch.engine import PyTorchEngine
from runner.runtime.hardware.gpu import Card
from runner.runtime.measure import time_once
from runner.runtime.process_group import RankGroup
from runner.runtime.settings import WEIGHT_TYPES
from runner.runtime.torch_flags import cudnn_off
from runner.spec.attempt import BUILDING, Attempt
from runner.spec.benchmark import BatchUse
from runner.spec.run import RunSpec

Progress = Callable[[str, int, int | None], None]
"""Called with a label, the number of items done, and their total if it is known. It does not draw."""


@dataclass(frozen=True)
class Context:
    """A run's settings, device and ranks, from which a benchmark builds its network and its feed."""

    spec: RunSpec
    device: Device
    folder: Path
    """The run's folder, for the files named in `Section.artifacts`."""
    progress: Progress = field(default=lambda label, done, total: None)
    card: Card | None = None
    """The GPU's NVML interface. None on a CPU, or if NVML cannot read the GPU."""
    group: RankGroup = field(default_factory=RankGroup)
    attempt: Attempt = field(default_factory=Attempt)
    wanted_switches: switches.Switches = field(default_factory=switches.read)
    """PyTorch's switches as the settings left them, before any of the model's code ran."""
    fp32_scores: Fp32Scores = field(default_factory=dict)
    _notes_on_undoing: set[str] = field(default_factory=set)

    @cached_property
    def engine(self) -> Engine:
        return engines.select(self.spec, self.device)

    @property
    def pytorch(self) -> PyTorchEngine:
        """The engine of a benchmark that trains, which no other engine can."""
        if not isinstance(self.engine, PyTorchEngine):
            raise Unsupported(f"engine={self.spec.engine} cannot train. Pass engine=torch.")
        return self.engine

    @cached_property
    def _compiled_so_far(self) -> Callable[[], Compilation]:
        """Return a function that reports what has been compiled since the first call."""
        return self.engine.watch_compiler("model")

    def network(self, section: Section, inference: bool = False) -> Network:
        """Build a new network on the device, the same at every call, and describe it in `section`."""
        self.progress(BUILDING, 0, None)
        self._compiled_so_far()
        built: list[Network] = []
        # A model that is to be sharded may not fit on one device, so it waits in the host's memory.
        stays_on_host = bool(self.spec.sharding) and not inference and self.spec.trains
        place = torch.device("cpu") if stays_on_host else self.device.torch
        options = self.build_options(place, inference)
        torch.manual_seed(self.spec.seed)
        seconds = time_once(lambda: built.append(models.build(self.spec.model, options)), HostClock())
        network = built[0]
        self.enforce_settings(section)
        section.add(weight_checks.check(network.module, self.spec, self.device))
        if not stays_on_host:
            self.device.place(network.module)
        section.metrics["model/build_seconds"] = seconds
        self.describe(network, section)
        if self.spec.model.runs_users_code and not (options.generates or stays_on_host):
            input_changes.guard(network, self.sample_inputs(network, at_least=2), section)
        if self.spec.fold_batch_norm:
            self._fold(network, section, inference)
        return network

    def build_options(self, place: torch.device, inference: bool) -> BuildOptions:
        dataset, generates = self.spec.dataset, self.spec.benchmark.generates
        example = None
        if dataset.kind == "custom":
            example = custom.example(dataset, not inference, self._input_names)
        elif dataset.kind == "text":
            example = text.example(dataset, self.spec.tokenizer, not inference)
        dtype = WEIGHT_TYPES[self.spec.weights_dtype]
        return BuildOptions(place, dtype, example, generates, dataset.kind == "text")

    def describe(self, network: Network, section: Section) -> None:
        only_infers = self.spec.benchmark.times_inference and not self.spec.trains
        section.notes += [each for each in network.notes if not (only_infers and each == STAND_IN_NOTE)]
        section.environment |= model_code.describe(
            self.spec.model, network.file.paths[1:] if network.file else ()
        )
        section.environment |= model_code.describe_dataset(self.spec.dataset)
        section.model.update(
            name=network.name,
            parameters=network.parameters,
            total_parameters=network.total_parameters,
            input_size=list(network.preprocess.size),
            task=network.task.kind,
            loss=network.loss_name,
            trained=network.trained,
            **network.details,
        )
        section.model |= {"own_preprocessing": True} if network.own_preprocessing else {}

    @property
    def _input_names(self) -> tuple[str, ...]:
        return tuple(getattr(self.spec.model, "inputs", None) or ())

    def sample_inputs(self, network: Network, at_least: int = 1) -> Any:
        """Return synthetic inputs, at the smallest batch size that the network takes."""
        size = network.signature.nearest_batch(at_least)
        return next(SyntheticFeed(self.request(network, size, training=False)).batches(size)).inputs

    def enforce_settings(self, section: Section) -> None:
        """Undo any change that the model's code has made to the run's settings, and say so in a note."""
        if changed_switches := switches.changed(self.wanted_switches):
            switches.restore(self.wanted_switches)
            changes = switches.as_text(changed_switches)
            note = f"The model's code set {changes}. Runner set that back to the run's settings."
            self._notes_on_undoing.add(note)
            section.add(Section(notes=[note]))

    def read_back_settings(self, section: Section) -> None:
        """Call after timed steps. If they changed the settings, record those that were in force, and warn."""
        if not (self.spec.compile or self.spec.needs_export) and self._compiled_so_far().happened:
            section.environment["compiled_by_model"] = True
        if changed_switches := switches.changed(self.wanted_switches):
            changes = switches.as_text(changed_switches)
            message = f"The model sets {changes} as it runs, so that is what was timed."
            warning = RunWarning("settings_changed", message, "Remove that from its forward pass.")
            environment = switches.as_environment(changed_switches, self.device.is_gpu)
            section.add(Section(environment=environment, warnings=[warning]))
            section.notes[:] = [note for note in section.notes if note not in self._notes_on_undoing]

    def _fold(self, network: Network, section: Section, inference: bool) -> None:
        if not inference:
            if not self.spec.benchmark.times_inference:
                remedy = "It applies to test, latency, and layers with benchmark.backward=false."
                section.warnings.append(
                    RunWarning("no_effect", "No effect here: fold_batch_norm=true.", remedy)
                )
            return
        with cudnn_off():
            folded = fold_batch_norm(network.module, self.sample_inputs(network))
        section.metrics["model/folded_layers"] = folded
        section.environment["fold_batch_norm"] = bool(folded)
        if not folded:
            message = f"No effect: {network.name} has no batch norm that is a convolution's only consumer."
            section.warnings.append(RunWarning("no_effect", message, "Pass fold_batch_norm=false."))

    def batch_size(self, use: BatchUse, network: Network) -> int:
        """Return the batch size over all ranks. Unless it is a number, it is one that the network takes."""
        size = self.attempt.batch_sizes.get(use) or self.spec.batch(use, self.device.is_gpu)
        allowed, parts = network.signature.batch_sizes, self.group.size
        parts *= self.spec.accumulate if use == "train" else 1
        if size < parts and parts > self.group.size:
            raise Unsupported(f"accumulate={self.spec.accumulate} cannot split a batch of {size}. Lower it.")
        if max(size // parts, 1) in allowed and math.ceil(size / parts) in allowed:
            return size
        least, most = parts * allowed[0], parts * allowed[-1]
        if not isinstance(self.spec.batch_size, int):
            return min(max(size, least), most)
        takes = (
            f"only {least}" if least == most else f"at least {least}" if size < least else f"at most {most}"
        )
        raise Unsupported(f"batch_size={size}: {network.name} takes {takes}. Pass batch_size=auto.")

    def rank_share(self, items: int, what: str = "batch_size") -> int:
        """Return this rank's share of `items`. `what` is the config key to name if there are too few."""
        if items < self.group.size:
            images = counted(items, "image")
            raise Unsupported(f"{images} cannot be shared by {self.group.size} ranks. Raise {what}.")
        return self.group.share(items)

    def request(self, network: Network, batch_size: int, training: bool) -> FeedRequest:
        return FeedRequest(
            training=training,
            preprocess=network.preprocess,
            task=network.task,
            batch_size=batch_size,
            device=self.device.torch,
            channels_last=self.spec.channels_last,
            seed=self.spec.seed,
            threads=torch.get_num_threads(),
            rank=self.group.rank,
            ranks=self.group.size,
            signature=network.signature,
            input_names=self._input_names,
            dtype=WEIGHT_TYPES[self.spec.weights_dtype],
            tokenizer=self.spec.tokenizer,
        )

    def feed(
        self,
        network: Network,
        batch_size: int,
        training: bool,
        on_demand: bool = False,
        sampled: bool = False,
    ) -> Feed:
        """Open the dataset's feed. With `on_demand`, batches load only on request, with no prefetching."""
        self.progress("opening the dataset", 0, None)
        dataset = self.spec.dataset
        if on_demand and hasattr(dataset, "workers"):
            dataset = dataset.model_copy(update={"workers": 0})
        return open_feed(dataset, replace(self.request(network, batch_size, training), sampled=sampled))
