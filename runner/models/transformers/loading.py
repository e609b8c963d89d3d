"""Fetch a model's config and weights, and build it on its device. No code from the Hub ever runs."""

import contextlib
import importlib.util
import itertools
from collections.abc import Iterator
from typing import Any

import torch
import transformers

from runner.errors import InputError, Unsupported, first_line, suggest
from runner.models.network import BuildOptions
from runner.models.weights import load_state
from runner.spec.model import TransformersSpec

ATTENTION_PACKAGES = {"flash_attention_2": "flash_attn", "flash_attention_3": "flash_attn_interface"}


def config(spec: TransformersSpec) -> Any:
    """Return the config, changed by `model.args`."""
    with _fetching(spec, "the config"):
        found, unknown = transformers.AutoConfig.from_pretrained(
            spec.name, trust_remote_code=False, return_unused_kwargs=True, **spec.args
        )
    if wrong := [key for key in spec.args if key in unknown]:
        raise InputError(
            f"model.args: the config of {spec.name} has no {wrong[0]}.{suggest(wrong[0], found.to_dict())}"
        )
    text = found.get_text_config(decoder=True)
    if (types := vars(text).get("layer_types")) and len(types) != getattr(
        text, "num_hidden_layers", len(types)
    ):
        text.layer_types = list(itertools.islice(itertools.cycle(types), text.num_hidden_layers))
    for each in (found, text):
        each.use_cache, each.return_dict = False, True  # Only generation needs a KV cache, and asks for one.
    return found


def model(
    spec: TransformersSpec, config: Any, model_class: Any, options: BuildOptions
) -> tuple[Any, list[str]]:
    """Return the model, and the names of any weights that its checkpoint lacks."""
    if (package := ATTENTION_PACKAGES.get(spec.attention)) and not importlib.util.find_spec(package):
        raise Unsupported(f"model.attention={spec.attention} needs the {package} package. Install it.")
    # Name the attention even as None, because a config may name a kernel on the Hub.
    settings = {
        "dtype": options.dtype,
        "attn_implementation": None if spec.attention == "auto" else spec.attention,
    }
    if not spec.pretrained:
        with _attention_checked(spec), torch.device(options.device):
            built = model_class._from_config(config, **settings)
        if spec.weights:
            load_state(built, spec.weights)
        return built, []
    if getattr(config, "quantization_config", None):
        raise Unsupported(f"{spec.name} has quantized weights, which Runner does not load.")
    with _fetching(spec, "the weights"), _attention_checked(spec):
        built, report = model_class.from_pretrained(
            spec.name,
            config=config,
            device_map={"": options.device},
            output_loading_info=True,
            use_kernels=False,
            **settings,
        )
    return built, sorted(report["missing_keys"])


def image_settings(spec: TransformersSpec) -> dict[str, Any]:
    """Return the settings of the model's image processor. They are fetched only along with weights."""
    local = spec.name.startswith("/")
    if not (local or spec.pretrained or spec.weights):
        return {}
    try:
        return transformers.ImageProcessingMixin.get_image_processor_dict(spec.name)[0]
    except OSError:
        return {}


@contextlib.contextmanager
def _fetching(spec: TransformersSpec, what: str) -> Iterator[None]:
    try:
        yield
    except (InputError, torch.OutOfMemoryError):
        raise
    except Exception as error:  # The Hub's client, JSON and each config's validation all have their own.
        if "trust_remote_code" in str(error):
            raise Unsupported(
                f"{spec.name} needs code from its own repository, which Runner does not run. "
                "Build it in a function of yours, and pass model=custom."
            ) from error
        remedy = "Check model.args." if spec.args and not isinstance(error, OSError) else ""
        raise InputError(
            f"Could not load {what} of model.name={spec.name}: {first_line(error)}. "
            + (remedy or "Give a Hub id that this machine can reach, or a folder from save_pretrained.")
        ) from error


@contextlib.contextmanager
def _attention_checked(spec: TransformersSpec) -> Iterator[None]:
    try:
        yield
    except (ValueError, ImportError) as error:
        if spec.attention != "auto" and "attention" in str(error).lower():
            raise Unsupported(f"model.attention={spec.attention}: {first_line(error, 200)}.") from error
        raise InputError(f"Could not build {spec.name}: {first_line(error)}.") from error
