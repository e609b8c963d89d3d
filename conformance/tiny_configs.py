"""Shrink a transformers config to one that builds and runs in a moment."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

VOCABULARY = 128
DEPTHS = {
    r"(num|n)_(\w+_)?(layers?|blocks)|(en|de)coder_layers|depths?|layers_per_block": 2,
    r"(\w+_)?(num|n)_(local_|routed_)?experts|moe_num_experts": 4,
    r"num_experts_per_tok(en)?|moe_top_?k|moe_k|top_k_experts|num_selected_experts": 2,
    r"n_group|num_expert_group|topk_group|first_k_dense_replace|moe_layer_start_index|n_shared_experts": 1,
    r"num_kv_shared_layers|num_nextn_predict_layers": 0,
    r"max_position_embeddings|n_positions|max_seq_len": 512,
}
WIDTHS = {
    r"hidden_(size|dim)|d_model|n_embd|dim|emb_dim|d_embed|embed(ding)?_(size|dim)": 64,
    r"\w+_(hidden_size|embed_dim)": 64,
    r"(\w+_)?(intermediate_size|ffn_dim|ffn_hidden_size)(_mlp)?|d_ff|dff|d_inner|n_inner|mlp_dim|dim_ff": 64,
    r"word_embed_proj_dim|projection_dim|output_hidden_size|out_hidden_size|lru_width|feed_forward_size": 64,
    r"(num_|n_)?((en|de)coder_)?(attention_|key_value_|kv_|query_)?heads?|num_key_value_groups": 2,
    r"(v_|global_|attention_)?head_(dim|size)|d_kv|d_head|kv_channels|qk_head_dim": 32,
    r"qk_(rope|nope)_head_dim|(kv|q)_lora_rank|rotary_dim": 16,
    r"conv_dim|hidden_size_per_layer_input|laurel_rank|index_head_dim|o_lora_rank": 32,
    r"ffn_size|expert_ffn_hidden_size|moe_hidden_size|dense_intermediate_size|codebook_size": 64,
    r"upsample_groups|d_latents|pred_hidden_size|embedding_hidden_size": 64,
    r"num_filters": 8,
    r"pred_num_attention_heads|num_(self|cross)_attention_heads|num_self_attends_per_block": 2,
    r"n_groups|mamba_n_groups": 1,
    r"mamba_n_heads|mamba_num_heads|n_mamba_heads": 8,
    r"mamba_(d_head|head_dim|headdim|d_state|chunk_size)|ssm_state_size|state_size": 16,
    r"mamba_d_ssm": 128,
    r"linear_num_((key|value)_)?heads|num_sliding_attention_heads": 2,
    r"codebook_dim|share_expert_dim|encoder_hash_byte_group_vocab": 64,
}
"""The largest value for the keys that each pattern matches. A list has that limit for each item."""
DERIVED = ("stage_names", "out_features", "out_indices", "_out_features", "_out_indices")


LEFT_OPEN = {"decoder_start_token_id": 0, "prediction_length": 4, "num_experts_per_tok": 2}
LEFT_OPEN |= {
    "vocab_size": VOCABULARY,
    "n_routed_experts": 4,
    "n_shared_experts": 1,
    "num_key_value_heads": 2,
}
"""Values for keys that a default config may leave open, and every published one sets."""
OWN_CHANGES: dict[str, dict[str, Any]] = {
    "chameleon": {"vocabulary_map": {"<image>": 3}},
    "dbrx": {"attn_config": {"kv_n_heads": 2, "rope_theta": 1e4, "clip_qkv": 8}},
    "deepseek_ocr2_text": {"mlp_layer_types": ["dense", "sparse"], "num_experts_per_tok": 2},
    "efficientnet": {
        "width_coefficient": 1.0,
        "depth_coefficient": 0.5,
        "hidden_dim": 1280,
        "image_size": 64,
    },
    "falcon_h1": {"hidden_size": 64, "mamba_d_head": 16},
    "lfm2_moe": {"layer_types": ["conv", "full_attention"]},
    "mamba2": {"num_heads": 4, "head_dim": 32},
    "mimo_v2_flash": {"num_attention_heads": 4},
    "qwen4_exp_text": {"indexer_n_heads": 2, "indexer_kv_heads": 1, "indexer_head_dim": 32}
    | {"indexer_budget": 8, "indexer_compress_ratio": 2},
    "rf_detr": {"num_queries": 4},
    "moonshine_streaming": {"num_key_value_heads": 2},
    "cohere_compass_text": {
        "rope_parameters": {"full_attention": {"rope_type": "default", "rope_theta": 1e4}}
    },
    "granite4_vision": {
        "deepstack_layer_map": [[-1, 0]],
        "downsample_rate": "2/4",
        "spatial_target_layers": [],
    },
    **{f"blt_local_{side}": {"hidden_size_global": 64} for side in ("encoder", "decoder")},
    "shieldgemma2": {"yes_token_index": 5, "no_token_index": 6},
    "step3p5": {"sliding_window": 8},
    "vjepa2": {"frames_per_clip": 4, "crop_size": 64},
    "xmod": {"default_language": "en_XX"},
    **{kind: {"attention_hidden_size": 128, "attention_head_dim": 64} for kind in ("zamba", "zamba2")},
}
"""What some architectures, or parts of them, need besides."""
WITH_ROTARY_SECTIONS = r"(qwen2(_5)?_(vl|omni)|glm4v(_moe)?|glm_image|hunyuan_vl|ernie4_5_vl_moe)_text"
"""Their default config leaves `mrope_section` to the model, whose own default fits only its full size."""
PATCHES = 4


def candidates(config_class: Any, keeps_image_size: bool) -> Iterator[Any]:
    """Yield the configs to try, the smallest first. Not every architecture can take every change."""
    default = config_class().to_dict()
    if default.get("is_encoder_decoder"):
        default.setdefault("decoder_start_token_id", None)
    default |= {key: value for key, value in LEFT_OPEN.items() if default.get(key, value) is None}
    smallest = _with_own_changes(_shrunk(default, DEPTHS | WIDTHS))
    if not keeps_image_size:
        smallest = _with_small_images(smallest)
    for config in (smallest, _shrunk(default, WIDTHS), _shrunk(default, DEPTHS), default):
        try:
            yield config_class.from_dict(config)
        except Exception:  # Each config validates itself in its own way.
            continue


def _with_own_changes(config: dict[str, Any]) -> dict[str, Any]:
    found = {key: _with_own_changes(each) if isinstance(each, dict) else each for key, each in config.items()}
    return found | OWN_CHANGES.get(config.get("model_type", ""), {})


def _with_small_images(config: dict[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {
        key: _with_small_images(each) if isinstance(each, dict) else each for key, each in config.items()
    }
    if (
        type(found.get("patch_size")) is int
        and type(found.get("image_size")) is int
        and "window_size" not in found
    ):
        found["image_size"] = min(found["image_size"], max(PATCHES * found["patch_size"], 64))
    return found


def _shrunk(config: dict[str, Any], limits: dict[str, int]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in config.items():
        limit = next((most for pattern, most in limits.items() if re.fullmatch(pattern, str(key))), None)
        if re.search("vocab_size|^n_words", str(key)) and type(value) is int:
            limit = VOCABULARY
        elif re.search(r"_token_(id|index)s?$|_idx$|suppress_tokens", str(key)):
            value = _in_vocabulary(value)
        is_part = isinstance(value, dict) and key not in ("id2label", "label2id")
        found[key] = _shrunk(value, limits) if is_part else _at_most(value, limit)
    if isinstance(config.get("depths"), list):  # Its layers are stages, which other lists follow.
        return found | {key: config[key] for key in ("num_layers", "num_hidden_layers") if key in config}
    before, after = (
        next((each[k] for k in ("num_hidden_layers", "num_layers") if k in each), 0)
        for each in (config, found)
    )
    for key, value in found.items():
        is_by_layer = (
            isinstance(value, list) and len(value) == before != after and not key.startswith("conv_")
        )
        if is_by_layer and type(after) is int and key not in ("depths", *DERIVED):
            found[key] = _one_of_each(value, after)
    if before != after:
        found = {key: value for key, value in found.items() if key not in (*DERIVED, "per_layer_config")}
    if config.get("qk_rope_head_dim") and config.get("head_dim") == config["qk_rope_head_dim"]:
        found["head_dim"] = found["qk_rope_head_dim"]
    if found.get("head_dim", 0) is None and found.get("hidden_size") == 64:
        found["head_dim"] = 32
    _fit_rotary_sections(found)
    return found


def _one_of_each(values: list[Any], count: int) -> list[Any]:
    """Keep each kind of layer, as far as there is room."""
    kinds = [each for index, each in enumerate(values) if each not in values[:index]]
    return list(itertools.islice(itertools.cycle(kinds), count))


def _fit_rotary_sections(config: dict[str, Any]) -> None:
    rope = config.get("rope_parameters")
    if not isinstance(rope, dict) or config.get("hidden_size") != 64:
        return
    if "mrope_section" in rope or re.fullmatch(WITH_ROTARY_SECTIONS, config.get("model_type", "")):
        width = config.get("qk_rope_head_dim") or config.get("head_dim") or 32
        half = int(width * rope.get("partial_rotary_factor", 1)) // 2
        others = len(rope.get("mrope_section") or "thw") - 1
        rope["mrope_section"] = [*[half // 4] * others, half - others * (half // 4)]


def _at_most(value: Any, limit: int | None) -> Any:
    if isinstance(value, list | tuple):
        return [_at_most(each, limit) for each in value]
    return min(value, limit) if type(value) is int and limit is not None else value


def _in_vocabulary(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_in_vocabulary, value))
    return VOCABULARY - 1 - value % 32 if type(value) is int and value >= VOCABULARY else value
