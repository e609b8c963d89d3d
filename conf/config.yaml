# docs/configuration.md explains every key.
defaults:
  - _self_
  - model: caffenet
  - dataset: synthetic
  - benchmark: standard
  - experiment: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

gpu: auto
world_size: auto
batch_size: auto
memory_limit_gb: null
accumulate: 1
checkpointing: false
sharding: null
engine: torch
provider: auto
quantize: null
calibration_samples: 64
precision: fp32
weights_dtype: fp32
cudnn:
  enabled: true
  benchmark: true
  deterministic: false
channels_last: false
compile: false
freeze: false
cuda_graphs: false
fused_optimizer: auto
fold_batch_norm: false
flush_denormals: false
threads: auto
seed: 0
ref: null
python: null
price_per_hour: null

budget_s: 30
warmup:
  iterations: 3
  seconds: 0.25
  limit_s: 10
repeats: 1
timeout_s: 3600

resume: false
fail_fast: false
gpu_pool: null
ranking: true

suite:
  tier: precommit
  cases: {}

engine_cache: outputs/engines
engine_cache_gb: 20
roofline:
  cache: outputs/roofline
  refresh: false

tracking:
  uri: null
  experiment: ${oc.env:MLFLOW_EXPERIMENT_NAME,runner}

hydra:
  job:
    name: runner
    chdir: false
  run:
    dir: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}
  sweep:
    dir: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}
    subdir: ${hydra.job.num}
