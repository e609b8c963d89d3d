"""Fetch a model's config and weights, and build it on its device. No code from the Hub ever runs."""

import contextlib
import copy
import importlib.util
import itertools
from collections.abc import Iterator
from typing import Any

import torch
import transformers
from transformers.utils import cached_file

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
    if any(getattr(each, "quantization_config", None) for each in (found, text)):
        raise Unsupported(
            f"{spec.name} has quantized weights, which Runner does not load. "
            "Load it in a function of yours, and pass model=custom."
        )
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
    with _fetching(spec, "the weights"), _attention_checked(spec):
        built, report = model_class.from_pretrained(
            spec.name,
            config=config,
            device_map={"": options.device},
            output_loading_info=True,
            use_kernels=False,
            **settings,
        )
    with torch.device("meta"):
        as_constructed = model_class._from_config(copy.deepcopy(config), **settings)
    frozen = {name for name, each in as_constructed.named_parameters() if not each.requires_grad}
    for name, each in built.named_parameters():
        if name in frozen:  # Loading makes every weight learnable, even a table of fixed positions.
            each.requires_grad_(False)
        # A weight that was cut from a fused one keeps all of that alive.
        if each.untyped_storage().nbytes() > each.nbytes:
            each.data = each.data.clone()
    return built, sorted(report["missing_keys"])


def image_processor(spec: TransformersSpec) -> Any:
    """Return the model's own image processor, or None if it has none."""
    if not _has(spec, "preprocessor_config.json", "processor_config.json"):
        return None
    with _fetching(spec, "the image processor"):
        return transformers.AutoImageProcessor.from_pretrained(spec.name, trust_remote_code=False)


def feature_extractor(spec: TransformersSpec, config: Any) -> Any:
    """Return what makes the model's input from sound: its own, or else its architecture's, or None."""
    with _fetching(spec, "the feature extractor"):
        if _has(spec, "preprocessor_config.json", "processor_config.json"):
            return transformers.AutoFeatureExtractor.from_pretrained(spec.name, trust_remote_code=False)
    with contextlib.suppress(KeyError, ImportError):  # Some need a library that is not installed.
        return transformers.FEATURE_EXTRACTOR_MAPPING[type(config)]()
    return None


def padding_id(spec: TransformersSpec) -> int | None:
    """Return the id with which the model's own tokenizer pads, if it has both."""
    if not _has(spec, "tokenizer_config.json"):
        return None
    with _fetching(spec, "the tokenizer"):
        return transformers.AutoTokenizer.from_pretrained(spec.name, trust_remote_code=False).pad_token_id


def _has(spec: TransformersSpec, *files: str) -> bool:
    for name in files:
        with contextlib.suppress(OSError):
            if cached_file(spec.name, name):
                return True
    return False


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
