hydra:
  run:
    dir: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}
  sweep:
    dir: outputs/sweep
    subdir: ${hydra.job.num}
  launcher:
    _target_: hydra._internal.core_plugins.basic_launcher.BasicLauncher
  sweeper:
    _target_: hydra._internal.core_plugins.basic_sweeper.BasicSweeper
    max_batch_size: null
    params: null
  help:
    app_name: ${hydra.job.name}
    header: '${hydra.help.app_name} is powered by Hydra.

      '
    footer: 'Powered by Hydra (https://hydra.cc)

      Use --hydra-help to view Hydra specific help

      '
    template: '${hydra.help.header}

      == Configuration groups ==

      Compose your configuration from those groups (group=option)


      $APP_CONFIG_GROUPS


      == Config ==

      Override anything in the config (foo.bar=value)


      $CONFIG


      ${hydra.help.footer}

      '
  hydra_help:
    template: 'Hydra (${hydra.runtime.version})

      See https://hydra.cc for more info.


      == Flags ==

      $FLAGS_HELP


      == Configuration groups ==

      Compose your configuration from those groups (For example, append hydra/job_logging=disabled
      to command line)


      $HYDRA_CONFIG_GROUPS


      Use ''--cfg hydra'' to Show the Hydra config.

      '
    hydra_help: ???
  hydra_logging:
    version: 1
    root: null
    disable_existing_loggers: false
  job_logging:
    version: 1
    root: null
    disable_existing_loggers: false
  env: {}
  mode: MULTIRUN
  searchpath: []
  callbacks: {}
  output_subdir: .hydra
  overrides:
    hydra:
    - hydra.sweep.dir=outputs/sweep
    - hydra.mode=MULTIRUN
    task:
    - gpu=cpu
    - model=custom
    - model.target=mine.Net
    - model.input_size=[3,16,16]
    - threads=1
    - warmup.seconds=0
    - batch_size=2
    - benchmark.iterations=6
    - benchmark.images=12
    - world_size=1,2
    - budget_s=2
  job:
    name: runner
    chdir: false
    override_dirname: batch_size=2,benchmark.images=12,benchmark.iterations=6,budget_s=2,gpu=cpu,model.input_size=[3,16,16],model.target=mine.Net,model=custom,threads=1,warmup.seconds=0,world_size=1,2
    id: ???
    num: ???
    config_name: config
    env_set: {}
    env_copy: []
    config:
      override_dirname:
        kv_sep: '='
        item_sep: ','
        exclude_keys: []
  runtime:
    version: 1.3.8
    version_base: '1.3'
    cwd: /samples
    config_sources:
    - path: hydra.conf
      schema: pkg
      provider: hydra
    - path: /samples/checkout/conf
      schema: file
      provider: main
    - path: ''
      schema: structured
      provider: schema
    output_dir: ???
    choices:
      experiment: null
      benchmark: standard
      dataset: synthetic
      model: custom
      hydra/env: default
      hydra/callbacks: null
      hydra/job_logging: none
      hydra/hydra_logging: none
      hydra/hydra_help: default
      hydra/help: default
      hydra/sweeper: basic
      hydra/launcher: basic
      hydra/output: default
  verbose: false
gpu: cpu
world_size: auto
batch_size: 2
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
threads: 1
seed: 0
budget_s: 2
warmup:
  iterations: 3
  seconds: 0
  limit_s: 10
repeats: 1
timeout_s: 3600
resume: false
fail_fast: false
gpu_pool: null
ranking: true
engine_cache: outputs/engines
roofline:
  cache: outputs/roofline
  refresh: false
tracking:
  uri: null
  experiment: ${oc.env:MLFLOW_EXPERIMENT_NAME,runner}
model:
  weights: null
  input_size:
  - 3
  - 16
  - 16
  class_names: null
  labels: null
  loss: null
  protocol:
    batch_size: 256
    test_batch_size: ${.batch_size}
    cpu_batch_size: 8
    train_iterations: 20
    test_images: 50000
  optimizer:
    name: sgd
    args: {}
    lr: 0.01
    momentum: 0.9
    weight_decay: 0.0005
    caffe_biases: false
  name: null
  inputs: null
  unit: auto
  mean:
  - 0.485
  - 0.456
  - 0.406
  std:
  - 0.229
  - 0.224
  - 0.225
  crop_share: 0.875
  kind: custom
  builder: runner.models.custom.build
  target: mine.Net
  args: {}
dataset:
  kind: synthetic
benchmark:
  kind: standard
  iterations: 6
  images: 12
