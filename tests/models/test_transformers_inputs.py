"""A transformers model's inputs come from its own processor, tokenizer and config."""

import json

import numpy as np
import pytest
import torch
from PIL import Image

from runner.errors import InputError, Unsupported
from runner.models.transformers import images, objective
from runner.workers.child.failures import ending_of
from tests.models.tiny_transformers import SHORT, SIZES, TEXT, tiny
from tests.support import measured

tf = pytest.importorskip("transformers")
PAD = 11
GENERATE = (
    "benchmark=generate",
    "benchmark.prompt_tokens=4",
    "benchmark.new_tokens=3",
    "benchmark.iterations=1",
)


def items(name):
    return "benchmark=test", "dataset=custom", "dataset.workers=0", f"dataset.target={__name__}.{name}"


def saved(folder, *parts, pretrained=True):
    for part in parts:
        part.save_pretrained(folder)
    return "model=transformers", f"model.name='{folder}'", f"model.pretrained={pretrained}", *SHORT


def config_in(folder, **config):
    (folder / "config.json").write_text(json.dumps(config))
    return "model=transformers", f"model.name='{folder}'", *SHORT


def folders(root, colours):
    for name, each in colours.items():
        (root / name).mkdir(parents=True)
        for number, colour in enumerate(each):
            Image.new("RGB", (48, 40), colour).save(root / name / f"{number}.png")
    return "benchmark=test", "dataset=folder", f"dataset.path='{root}'", "batch_size=2"


@pytest.mark.parametrize(
    ("name", "settings", "resize_to", "fit"),
    [
        ("MobileViT", {"size": {"shortest_edge": 72}, "crop_size": 64}, 72, "short_side"),
        ("ViT", {"size": {"height": 64, "width": 64}}, 64, "warp"),
        ("ConvNext", {"size": {"shortest_edge": 56}, "crop_pct": 0.875}, 64, "short_side"),
        ("ConvNext", {"size": {"shortest_edge": 224}, "crop_pct": 0.875}, 256, "short_side"),
        *[("ViT", {"size": {"height": n, "width": n}}, n, "warp") for n in (224, 256, 384, 512, 518)],
        ("DeiT", {"size": {"height": 80, "width": 80}, "crop_size": 64}, 80, "warp"),
        ("Levit", {"size": {"shortest_edge": 56}, "crop_size": 56}, 64, "short_side"),
    ],
)
def test_preprocessing_is_learned_from_what_the_processor_does(name, settings, resize_to, fit):
    processor = getattr(tf, f"{name}ImageProcessor")(**settings)
    found, colour = images.learned(processor), np.array([200, 90, 30])
    assert (found.resize_to, found.fit) == ((resize_to, resize_to), fit)
    expected = processor(Image.new("RGB", (90, 70), tuple(colour)), return_tensors="pt")["pixel_values"][
        0, :, 9, 9
    ]
    ours = ((colour[::-1] if found.bgr else colour) - np.array(found.mean)) / np.array(found.std)
    assert ours == pytest.approx(expected.numpy(), abs=1e-3)


def first_channel_model(names):
    """Its class is the strongest of the channels, in the order in which it gets them."""
    config = tf.ResNetConfig(
        embedding_size=3, hidden_sizes=[3], depths=[1], layer_type="basic", id2label=dict(enumerate(names))
    )
    model = tf.ResNetForImageClassification(config)
    with torch.no_grad():
        for layer in model.modules():
            if isinstance(layer, torch.nn.Conv2d):
                torch.nn.init.dirac_(layer.weight)
        torch.nn.init.eye_(model.classifier[1].weight)
        model.classifier[1].bias.zero_()
    return model


def test_a_processor_that_flips_the_channels_and_does_not_normalise_is_followed(tmp_path):
    processor = tf.MobileViTImageProcessor(size={"shortest_edge": 32}, crop_size=32)
    model = saved(tmp_path / "model", first_channel_model(["blue", "green", "red"]), processor)
    photos = folders(tmp_path / "photos", {"red": ["red"] * 2, "green": ["lime"] * 2, "blue": ["blue"] * 2})
    assert measured(tmp_path, *model, *photos).metrics["test/top1"] == 1


def test_images_are_refused_if_the_processor_does_what_the_loaders_cannot(tmp_path):
    padding = tf.MobileViTImageProcessor(size={"shortest_edge": 24}, crop_size=32)
    model = saved(tmp_path / "model", first_channel_model(["a", "b", "c"]), padding)
    with pytest.raises(Unsupported, match="cannot prepare images as the model's processor does"):
        measured(tmp_path, *model, *folders(tmp_path / "photos", {"a": ["white"] * 2}))


def test_the_size_is_the_processors_unless_the_user_gives_one(tmp_path):
    config = tf.Dinov2Config(**SIZES, image_size=70, patch_size=14)
    processor = tf.BitImageProcessor(size={"shortest_edge": 32}, crop_size=28)
    test = *saved(tmp_path, config, processor, pretrained=False), "benchmark=test", "benchmark.images=2"
    assert measured(tmp_path, *test).model["input_size"] == [3, 28, 28]
    assert measured(tmp_path, *test, "model.input_size=[3,42,42]").model["input_size"] == [3, 42, 42]


@pytest.mark.parametrize("background", [0, 1000])
def test_imagenets_folders_fit_a_model_with_a_background_class(tmp_path, background):
    names = [f"thing {number}" for number in range(1000)]
    names.insert(background, "background")
    model = first_channel_model(names)
    with torch.no_grad():
        model.classifier[1].weight.zero_()
        model.classifier[1].bias[names.index("thing 0")] = 1
    photos = folders(tmp_path / "photos", {"n01440764": ["black"] * 6, "n01443537": ["black"] * 2})
    found = measured(tmp_path, *saved(tmp_path / "model", model), *photos, "model.input_size=[3,16,16]")
    assert found.metrics["test/top1"] == 0.75


def reviews():
    """Half are padded on the right. The labels are the model's own, for each item alone and unpadded."""
    ids = torch.randint(10, (32, 8), generator=torch.Generator().manual_seed(1))
    ids[::2, 5:] = PAD
    model = decoder_classifier()
    labels = [model(row[row != PAD][None]).logits.argmax() for row in ids]
    return [
        {"input_ids": row, "attention_mask": (row != PAD).long(), "labels": y}
        for row, y in zip(ids, labels, strict=True)
    ]


def decoder_classifier():
    torch.manual_seed(0)
    sizes = {"vocab_size": 12, "n_embd": 16, "n_layer": 1, "n_head": 2, "n_positions": 16, "num_labels": 4}
    return tf.GPT2ForSequenceClassification(tf.GPT2Config(**sizes, bos_token_id=10, eos_token_id=10)).eval()


def test_the_padding_id_is_the_tokenizers_or_is_asked_for(tmp_path):
    import tokenizers

    test = *saved(tmp_path, decoder_classifier()), *items("reviews"), "batch_size=16"
    with pytest.raises(InputError, match=r"\+model.args.pad_token_id=11"):
        measured(tmp_path, *test)
    words = {str(number): number for number in range(10)} | {"<end>": 10, "<pad>": PAD}
    backend = tokenizers.Tokenizer(tokenizers.models.WordLevel(words, "<end>"))
    saved(
        tmp_path, tf.PreTrainedTokenizerFast(tokenizer_object=backend, eos_token="<end>", pad_token="<pad>")
    )
    assert measured(tmp_path, *test).metrics["test/top1"] == 1


def with_extra_axis():
    return [
        {"input_ids": torch.randint(3, 50, (1, 12)), "attention_mask": torch.ones(1, 12).long()}
        for _ in range(4)
    ]


def as_lists():
    return [{"input_ids": [5 + n] * 12, "attention_mask": [1] * 12, "label": n % 2} for n in range(4)]


@pytest.mark.parametrize("kind", ["gpt2", "bert"])
@pytest.mark.parametrize("name", ["with_extra_axis", "as_lists"])
def test_items_as_a_tokenizer_gives_them_have_their_true_length(tmp_path, kind, name):
    found = measured(tmp_path, *tiny(tmp_path, kind), *items(name))
    assert found.model["sequence_length"] == 12 and found.metrics["test/samples"] == 4
    assert found.metrics["test/tokens_per_s"] == pytest.approx(12 * found.metrics["test/samples_per_s"])


def test_a_second_of_sound_has_as_many_frames_as_the_feature_extractor_makes(tmp_path):
    config = tf.Wav2Vec2BertConfig(**SIZES, output_hidden_size=16)
    model = saved(tmp_path, config, tf.SeamlessM4TFeatureExtractor(), pretrained=False)
    found = measured(tmp_path, *model, "model.audio_seconds=2", "benchmark=test", "benchmark.images=2")
    assert found.model["inputs"] == {"input_features": [100, 160]}  # It stacks two frames of 10 ms.
    saved(tmp_path / "slow", tf.Wav2Vec2FeatureExtractor(sampling_rate=8000))
    slow = *tiny(tmp_path, "wav2vec2"), "model.audio_seconds=2", "benchmark=test", "benchmark.images=2"
    (tmp_path / "slow/preprocessor_config.json").rename(tmp_path / "tiny wav2vec2/preprocessor_config.json")
    assert measured(tmp_path, *slow).model["inputs"] == {"input_values": [16_000]}


@pytest.mark.parametrize("kind", ["dac", "speecht5"])
def test_sound_has_the_axes_that_the_feature_extractor_gives_it(tmp_path, kind):
    if kind == "dac":
        extractor, task = tf.DacFeatureExtractor(hop_length=500), "feature-extraction"
        config = tf.DacConfig(encoder_hidden_size=2, decoder_hidden_size=16, n_codebooks=1, codebook_size=4)
    else:  # Its config has mel bins, which are for its output.
        extractor, task = tf.SpeechT5FeatureExtractor(), "automatic-speech-recognition"
        layers = {"encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 8, "decoder_ffn_dim": 8}
        config = tf.SpeechT5Config(hidden_size=48, conv_dim=[8] * 7, **layers)
    model = *saved(tmp_path, config, extractor, pretrained=False), f"model.task={task}"
    found = measured(tmp_path, *model, "model.audio_seconds=1", "benchmark=test", "benchmark.images=2")
    expected = extractor(np.zeros(16_000, "f4"), sampling_rate=16_000, return_tensors="pt")["input_values"][0]
    assert found.model["inputs"]["input_values"] == list(expected.shape)


def test_a_weight_that_loading_cuts_from_a_fused_one_takes_only_its_own_memory(tmp_path, monkeypatch):
    def fused(*arguments, **options):
        built, report = load(*arguments, **options)
        built.lm_head.weight.data = built.lm_head.weight.data.repeat(3, 1).chunk(3)[0]
        return built, report

    config = tf.LlamaConfig(**TEXT, tie_word_embeddings=False)
    module, load = tf.LlamaForCausalLM(config), tf.LlamaForCausalLM.from_pretrained
    monkeypatch.setattr(tf.LlamaForCausalLM, "from_pretrained", fused)
    found = measured(tmp_path, *saved(tmp_path, module), "model.sequence_length=8", "benchmark=memory")
    weights = sum(each.nbytes for each in (*module.parameters(), *module.buffers()))
    assert found.metrics["memory/parameters_mb"] == pytest.approx(weights / 1e6, rel=0.01)


def test_a_config_need_not_name_its_classes():
    assert objective.classes("image-classification", tf.PvtConfig()).classes == 1000


def test_a_quantized_config_does_not_run_dense_under_its_name(tmp_path):
    model = tiny(tmp_path, "llama", quantization_config={"quant_method": "awq", "bits": 4})
    with pytest.raises(Unsupported, match="has quantized weights"):
        measured(tmp_path, *model, "benchmark=latency")


@pytest.mark.usefixtures("fixed_ceilings")
@pytest.mark.parametrize("kind", ["dbrx", "aria_text"])
def test_a_mixture_of_experts_has_no_bandwidth_whatever_its_config_calls_them(tmp_path, kind):
    sizes = {
        "dbrx": {"d_model": 16, "n_heads": 2, "n_layers": 1, "vocab_size": 50}
        | {"attn_config": {"kv_n_heads": 1, "rope_theta": 1e4, "clip_qkv": 8}}
        | {"ffn_config": {"ffn_hidden_size": 16, "moe_num_experts": 4, "moe_top_k": 2}},
        "aria_text": TEXT | {"moe_num_experts": 4, "moe_topk": 2},
    }
    model = config_in(tmp_path, model_type=kind, **sizes[kind])
    found = measured(tmp_path, *model, "model.task=text-generation", *GENERATE)
    assert "generate/tpot_ms" in found.metrics and "generate/decode_gb_per_s" not in found.metrics


@pytest.mark.usefixtures("fixed_ceilings")
def test_a_recurrent_state_counts_as_the_cache(tmp_path):
    model = config_in(tmp_path, model_type="rwkv", vocab_size=50, hidden_size=32, num_hidden_layers=2)
    found = measured(tmp_path, *model, "model.task=text-generation", *GENERATE)
    assert found.metrics["generate/kv_cache_mb"] == 5 * 32 * 2 * 4 / 1e6


@pytest.mark.parametrize("mask", ["", ",attention_mask:{shape:[256],dtype:int64,low:1,high:2}"])
def test_a_causal_models_predicted_peak_has_no_mask_that_a_real_step_lacks(tmp_path, mask):
    model = tiny(tmp_path, "llama", max_position_embeddings=256)
    memory = (
        *model,
        f"model.inputs={{input_ids:{{shape:[256],dtype:int64,high:50}}{mask}}}",
        "benchmark=memory",
    )
    real, fake = (measured(tmp_path, *memory, f"benchmark.predict={each}").metrics for each in (False, True))
    assert fake["memory/predicted_peak_mb"] == pytest.approx(real["memory/peak_mb"], rel=0.01)


def top_only():
    model = tf.BertForSequenceClassification(tf.BertConfig(**TEXT | {"num_hidden_layers": 4}))
    model.bert.embeddings.requires_grad_(False)
    model.bert.encoder.layer[:3].requires_grad_(False)
    return model


def test_checkpointing_does_not_run_frozen_layers_backward(tmp_path):
    model = "model=custom", f"model.target={__name__}.top_only", "benchmark=memory"
    model += ("+model.inputs={input_ids:{shape:[24],dtype:int64,high:50}}",)
    own, named = (
        measured(tmp_path, *model, f"checkpointing={how}").metrics for how in ("true", "[bert.encoder.layer]")
    )
    assert own["memory/peak_mb"] == pytest.approx(named["memory/peak_mb"], rel=0.01)


def test_weights_that_the_architecture_freezes_stay_frozen_when_they_are_loaded(tmp_path):
    tiny(tmp_path, "whisper")
    model = tf.WhisperForConditionalGeneration(tf.AutoConfig.from_pretrained(tmp_path / "tiny whisper"))
    found = measured(
        tmp_path, *saved(tmp_path, model), "model.sequence_length=4", "benchmark=test", "benchmark.images=2"
    )
    assert found.model["parameters"] == model.num_parameters(only_trainable=True) < model.num_parameters()


def test_a_language_model_with_an_image_encoder_runs_on_text_and_says_so(tmp_path):
    vision = {"model_type": "clip_vision_model", **SIZES, "image_size": 16, "patch_size": 8}
    model = config_in(
        tmp_path, model_type="llava", text_config=TEXT, vision_config=vision, image_token_index=49
    )
    found = measured(tmp_path, *model, "model.sequence_length=8", "benchmark=test", "benchmark.images=2")
    assert found.model["inputs"] == {"input_ids": [8]} and any("text alone" in note for note in found.notes)


def test_a_model_that_fails_on_its_input_is_refused_with_its_own_line(tmp_path):
    with pytest.raises(ValueError) as raised:
        measured(tmp_path, *tiny(tmp_path, "vit"), "model.input_size=[3,24,24]", "benchmark=latency")
    ending = ending_of(raised.value)
    assert ending.unsupported and "doesn't match" in ending.error and "modeling_vit.py, line" in ending.error
