model:
  builder: runner.models.custom.build
  weights: null
  input_size:
  - 3
  - 16
  - 16
  protocol:
    batch_size: 256
    test_batch_size: 256
    cpu_batch_size: 8
    train_iterations: 20
    test_images: 50000
  optimizer:
    lr: 0.01
    momentum: 0.9
    weight_decay: 0.0005
    caffe_biases: false
    name: sgd
    args: {}
  class_names: null
  labels: null
  loss: null
  name: null
  mean:
  - 0.485
  - 0.456
  - 0.406
  std:
  - 0.229
  - 0.224
  - 0.225
  crop_share: 0.875
  inputs: null
  unit: auto
  kind: custom
  target: mine.Net
  args: {}
dataset:
  loader: fast
  workers: auto
  prefetch: 2
  kind: lmdb
  path: /samples/lmdb
  split: auto
  mean_file: null
  mean_values: null
benchmark:
  kind: standard
  iterations: 6
  images: 12
gpu: cpu
batch_size: 2
precision: fp32
cudnn:
  enabled: true
  benchmark: true
  deterministic: false
channels_last: false
compile: false
cuda_graphs: false
fused_optimizer: auto
flush_denormals: false
threads: 1
seed: 0
budget_s: 30.0
warmup:
  iterations: 3
  seconds: 0.0
  limit_s: 10.0
repeats: 1
timeout_s: 3600.0
roofline:
  cache: /samples/outputs/roofline
  refresh: false
tracking:
  uri: null
  experiment: runner
world_size: auto
fold_batch_norm: false
freeze: false
resume: false
fail_fast: false
gpu_pool: null
ranking: true
weights_dtype: fp32
engine: torch
provider: auto
quantize: null
calibration_samples: 64
engine_cache: /samples/outputs/engines
memory_limit_gb: null
accumulate: 1
checkpointing: false
sharding: null
