# A text, vision or speech model, by Hub id or folder: model.name=distilbert/distilgpt2.
defaults: [_base, _self_]
kind: transformers
builder: runner.models.transformers.build
name: ???
pretrained: false  # false fetches only the config, and the weights are random.
task: auto  # `auto` follows the config's architecture.
sequence_length: 128
audio_seconds: 10  # For a model that takes a waveform.
attention: auto  # Or eager, sdpa, flex_attention, flash_attention_2, flash_attention_3.
args: {}  # Changes to the config, such as {num_hidden_layers: 2}.
inputs: null  # Named inputs, in place of the task's own.
protocol:
  batch_size: 32
  cpu_batch_size: 2
  test_images: 5000
optimizer:
  name: adamw
  lr: 0.00005
  weight_decay: 0.01
