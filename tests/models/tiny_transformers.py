"""Configs of tiny transformers models, so that tests need no network."""

import json
import random

SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
TEXT = SIZES | {"vocab_size": 50, "max_position_embeddings": 24}
IDS = {"pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2, "decoder_start_token_id": 2}
TWO_STACKS = {"d_model": 16, "vocab_size": 50, **IDS} | {
    f"{side}_{key}": value
    for side in ("encoder", "decoder")
    for key, value in {"layers": 1, "attention_heads": 2, "ffn_dim": 16}.items()
}
CONFIGS = {
    "bert": ("BertForSequenceClassification", TEXT),
    "deberta-v2": (
        "DebertaV2ForSequenceClassification",
        TEXT | {"relative_attention": True, "pos_att_type": ["c2p", "p2c"], "pooler_hidden_size": 16},
    ),
    "roberta": ("RobertaForMaskedLM", TEXT | {"pad_token_id": 1}),
    "gpt2": (
        "GPT2LMHeadModel",
        {"n_embd": 16, "n_layer": 2, "n_head": 2, "vocab_size": 50, "n_positions": 24}
        | {"bos_token_id": 2, "eos_token_id": 2},
    ),
    "openai-gpt": ("OpenAIGPTLMHeadModel", {"n_embd": 16, "n_layer": 1, "n_head": 2, "vocab_size": 50}),
    "llama": ("LlamaForCausalLM", TEXT | {"num_key_value_heads": 1, "dtype": "bfloat16"}),
    "mixtral": ("MixtralForCausalLM", TEXT | {"num_key_value_heads": 1, "num_local_experts": 4}),
    "t5": (
        "T5ForConditionalGeneration",
        {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2, "vocab_size": 50}
        | {"decoder_start_token_id": 0},
    ),
    "bart": ("BartForSequenceClassification", TWO_STACKS | {"max_position_embeddings": 24}),
    "vit": ("ViTForImageClassification", SIZES | {"image_size": 16, "patch_size": 8}),
    "whisper": (
        "WhisperForConditionalGeneration",
        TWO_STACKS | {"num_mel_bins": 4, "max_source_positions": 10, "max_target_positions": 24},
    ),
    "wav2vec2": (
        "Wav2Vec2ForCTC",
        SIZES
        | {"conv_dim": [8], "conv_stride": [320], "conv_kernel": [400], "vocab_size": 20}
        | {"num_conv_pos_embeddings": 4, "num_conv_pos_embedding_groups": 2},
    ),
    "yolos": (
        "YolosForObjectDetection",
        SIZES | {"image_size": [16, 16], "patch_size": 8, "num_detection_tokens": 4},
    ),
    "segformer": (
        "SegformerForSemanticSegmentation",
        {"hidden_sizes": [8] * 4, "depths": [1] * 4, "num_attention_heads": [1] * 4, "image_size": 64}
        | {"decoder_hidden_size": 8},
    ),
    "clip": (
        "CLIPModel",
        {"text_config": TEXT | IDS, "vision_config": SIZES | {"image_size": 16, "patch_size": 8}},
    ),
}
SHORT = ("warmup.seconds=0", "warmup.iterations=1")


def tiny(folder, kind, length=8, **changes):
    """Write the config, and return the overrides that choose it."""
    architecture, settings = CONFIGS[kind]
    (place := folder / f"tiny {kind}").mkdir(exist_ok=True)
    config = {"model_type": kind, "architectures": [architecture]} | settings | changes
    (place / "config.json").write_text(json.dumps(config))
    lengths = [f"model.sequence_length={length}"] if length else []
    return "model=transformers", f"model.name='{place}'", *lengths, *SHORT


WORDS = [f"w{number}" for number in range(40)]


def with_tokenizer(folder, kind, **changes):
    """Save the model with weights, and a tokenizer that gives each of WORDS one token. Return it too."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers

    overrides, place = tiny(folder, kind, length=None, **changes), folder / f"tiny {kind}"
    vocabulary = {word: at for at, word in enumerate(["[PAD]", "[UNK]", "[END]", *WORDS])}
    words = Tokenizer(models.WordLevel(vocabulary, "[UNK]"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=words).save_pretrained(folder / "tokenizer")
    config = transformers.AutoConfig.from_pretrained(place)
    torch.manual_seed(0)
    (model := getattr(transformers, config.architectures[0])(config).eval()).save_pretrained(place)
    return model, (
        *overrides,
        "model.pretrained=true",
        "dataset=text",
        f"dataset.tokenizer='{folder}/tokenizer'",
    )


def random_texts(count, shortest=2, longest=20):
    """Return each text, with its ids."""
    generator = random.Random(0)
    chosen = [generator.choices(range(40), k=generator.randint(shortest, longest)) for _ in range(count)]
    return [(" ".join(WORDS[at] for at in each), [at + 3 for at in each]) for each in chosen]


def as_lines(folder, texts):
    (folder / "texts.txt").write_text("\n".join(text for text, _ in texts))
    return f"dataset.path='{folder}/texts.txt'"
