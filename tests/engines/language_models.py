"""Tiny language models that have learned something, and what transformers alone says of them."""

import random

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from runner.benchmarks.generate.passages import BUILT_IN

SIZES = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2}
SIZES |= {"num_key_value_heads": 1, "head_dim": 32, "vocab_size": 96, "max_position_embeddings": 128}
SIZES |= {"pad_token_id": 2, "eos_token_id": 2, "bos_token_id": 1}
LETTERS = ["[UNK]", "[START]", " ", "\n", *map(chr, range(33, 125))]
"""A space is the padding token and the end token, so both are in every text."""
REQUEST = (
    "benchmark=generate",
    "benchmark.prompt_tokens=12",
    "benchmark.new_tokens=5",
    "benchmark.iterations=2",
)
REQUEST += ("warmup.seconds=0", "warmup.iterations=1")
PASSAGES = BUILT_IN.read_text("utf-8").strip().split("\n\n")


def ids_of(text):
    return [LETTERS.index(letter) if letter in LETTERS else 0 for letter in text]


def untrained(kind, **changes):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **SIZES | {"initializer_range": 0.1} | changes)
    return transformers.AutoModelForCausalLM.from_config(config).eval()


def saved(model, folder):
    """Save it with a tokenizer of letters, and return the overrides that choose it."""
    letters = Tokenizer(models.WordLevel({letter: at for at, letter in enumerate(LETTERS)}, "[UNK]"))
    letters.pre_tokenizer = pre_tokenizers.Split("", "isolated")
    transformers.PreTrainedTokenizerFast(tokenizer_object=letters).save_pretrained(folder)
    model.save_pretrained(folder)
    return "model=transformers", f"model.name='{folder}'", "model.pretrained=true", *REQUEST


def trained():
    """At a higher learning rate, rounding makes it another model on each kind of CPU."""
    model, ids = untrained("llama", initializer_range=0.02), ids_of(" ".join(PASSAGES))
    optimizer, starts = torch.optim.AdamW(model.parameters(), 0.003), random.Random(0)
    for _ in range(40):
        batch = torch.tensor([ids[(at := starts.randrange(len(ids) - 64)) : at + 64] for _ in range(8)])
        optimizer.zero_grad()
        model(batch, labels=batch).loss.backward()
        optimizer.step()
    return model


@torch.no_grad()
def greedy(model, ids, count, never=()):
    for _ in range(count):
        logits = model(torch.tensor([ids])).logits[0, -1]
        logits[list(never)] = -torch.inf
        ids = [*ids, int(logits.argmax())]
    return ids[-count:]
