"""The architectures to check, and for each a small model that its library builds without Runner."""

import copy
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import timm
import torch
import torchvision
import transformers
from PIL.Image import Image
from torch import Tensor, nn
from transformers.models.auto import modeling_auto

from conformance import tiny_configs
from runner.models.transformers.tasks import MAPPINGS

MAX_PARAMETERS = 100_000_000
SMALL_NAMES = "test_ atto femto pico nano xxs tiny _ti _xs small _t _s 18 b0 _n 050 26 50".split()  # noqa: SIM905
"""Parts of timm's names for a family's smallest members, the surest first."""
SIZED_MEMBERS, SMALL_ENOUGH = 12, 15e6 * 224**2
"""The members that are sized, as their parameters times their input's pixels, until one is below this."""
ONLY_LARGE = ("beit", "deepseek_vit", "gemma4_vit", "naflexvit", "qwen3_vit", "vision_transformer_sam")


class Model(NamedTuple):
    """The library's own model, and how Runner is told to load the same one."""

    module: nn.Module
    group: str
    settings: dict[str, Any]
    """The keys under `model`."""
    task: str
    processor: Callable[[Image], Tensor] | None = None


def names() -> list[str]:
    return [
        *(f"transformers/{name}" for name in sorted(_tasks_by_type())),
        *(f"timm/{name}" for name in timm.list_modules()),
        *(f"torchvision/{name}" for name in sorted(_torchvision_families())),
    ]


def tasks(name: str) -> list[str]:
    library, _, family = name.partition("/")
    if library == "transformers":
        return _tasks_by_type()[family]
    return [
        {"detection": "object-detection", "segmentation": "semantic-segmentation"}.get(
            family.partition(".")[0], "image-classification"
        )
    ]


def candidates(name: str, task: str, folder: Path) -> Iterator[Model]:
    """Yield models of the architecture, the smallest first, each saved in `folder`."""
    library, _, family = name.partition("/")
    torch.manual_seed(0)
    if library == "transformers":
        yield from _from_transformers(family, task, folder)
    else:
        model = _from_timm(family) if library == "timm" else _from_torchvision(family, task)
        torch.save(model.module.state_dict(), weights := folder / "weights.pt")
        yield model._replace(settings=model.settings | {"weights": str(weights)})


def _tasks_by_type() -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for task, mappings in MAPPINGS.items():
        for kind in {kind for mapping in mappings for kind in getattr(modeling_auto, f"{mapping}_NAMES")}:
            found[kind].append(task)
    return found


def _from_transformers(kind: str, task: str, folder: Path) -> Iterator[Model]:
    config_class = transformers.CONFIG_MAPPING[kind]
    found = next(
        filter(None, (getattr(transformers, name).get(config_class, None) for name in MAPPINGS[task]))
    )
    model_class = found[0] if isinstance(found, tuple | list) else found
    failure: Exception | None = ValueError(f"every config has over {MAX_PARAMETERS:,} parameters")
    for config in tiny_configs.candidates(config_class, keeps_image_size=task == "image-classification"):
        own = (
            config.get_text_config()
            if model_class.config_class is config.sub_configs.get("text_config")
            else config
        )
        try:
            with torch.device("meta"):
                if model_class._from_config(copy.deepcopy(own)).num_parameters() > MAX_PARAMETERS:
                    continue
            module = model_class._from_config(own, dtype=torch.float32)
            module.save_pretrained(folder)
        except Exception as error:
            failure = failure and error
            continue
        failure = None
        settings = {"name": str(folder), "task": task, "pretrained": True, "sequence_length": 16}
        processor = _image_processor(config, folder) if task == "image-classification" else None
        yield Model(module, "transformers", settings | {"audio_seconds": 1}, task, processor)
    if failure:
        raise failure


def _image_processor(config: Any, folder: Path) -> Callable[[Image], Tensor] | None:
    """Save the architecture's default processor, unless it gives another size than the config's."""
    try:
        classes = transformers.IMAGE_PROCESSOR_MAPPING[type(config)]
        processor = next(filter(None, classes.values() if isinstance(classes, dict) else classes))()
        side = processor(torch.zeros(3, 64, 64), return_tensors="pt")["pixel_values"].shape[-1]
    except Exception:
        return None
    if getattr(getattr(config, "vision_config", config), "image_size", side) != side:
        return None
    processor.save_pretrained(folder)
    return lambda image: processor(image, return_tensors="pt")["pixel_values"][0]


def _from_timm(family: str) -> Model:
    name, args = (
        _smallest_in_timm(family),
        {"num_classes": 10} | ({"depth": 2} if family in ONLY_LARGE else {}),
    )
    module = timm.create_model(name, **args)  # type: ignore[arg-type]
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(module, use_test_size=True))
    return Model(module, "timm", {"name": name, "args": args}, "image-classification", transform)


def _smallest_in_timm(family: str) -> str:
    def size_by_name(name: str) -> int:
        return next((rank for rank, part in enumerate(SMALL_NAMES) if part in name), len(SMALL_NAMES))

    sizes: dict[str, float] = {}
    for name in sorted(timm.list_models(module=family), key=size_by_name)[:SIZED_MEMBERS]:
        with torch.device("meta"):
            built: Any = timm.create_model(name, num_classes=10)
        if not built.num_classes:  # It is an encoder alone.
            continue
        pixels = built.default_cfg["input_size"][-1] ** 2
        sizes[name] = sum(map(Tensor.numel, built.parameters())) * pixels
        if sizes[name] < SMALL_ENOUGH:
            break
    return min(sizes, key=sizes.__getitem__)


def _torchvision_families() -> dict[str, list[str]]:
    models, found = torchvision.models, defaultdict(list)
    for package in (models, models.detection, models.segmentation):
        for name in models.list_models(package):
            found[re.sub(r"^torchvision\.models\.", "", models.get_model_builder(name).__module__)].append(
                name
            )
    return found


def _from_torchvision(family: str, task: str) -> Model:
    def weights(name: str) -> Any:
        return torchvision.models.get_model_weights(name).DEFAULT

    name = min(_torchvision_families()[family], key=lambda each: weights(each).meta["num_params"])
    is_classifier = task == "image-classification"
    module = torchvision.models.get_model(name, **({} if is_classifier else {"weights_backbone": None}))
    transform = weights(name).transforms() if is_classifier else None
    return Model(module, "torchvision", {"name": name}, task, transform)
