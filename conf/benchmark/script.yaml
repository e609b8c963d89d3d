# @package _global_
# Your own script, unmodified.
benchmark:
  kind: script
  command: ??? # A list of words. `{NAME}` in one stands for `+benchmark.args.NAME`.
  args: {}
  step: auto # What ends a step: optimizer, backward or forward.
  samples_per_step: null # Needed for samples/s only if the script has no DataLoader.
  min_steps: 0 # Time at least this many steps, whatever the budget.
  profile: true # Run the script again, to find where its time goes.
  isolate: true # Keep it from changing your files and from the network.
  network: false # Let an isolated script use the network.
  compiler_cache: outputs/compiler
  workers: null
  pin_memory: null
  persistent_workers: null

# A setting that is null stays as the script has it.
precision: null
cudnn:
  enabled: null
  benchmark: null
  deterministic: null
channels_last: null
compile: null
fused_optimizer: null
threads: null
seed: null
