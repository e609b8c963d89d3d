# @package _global_
# channels_last=true runs at 5.15x (5.10 to 5.20) the speed of the default, by `ab`.
defaults:
- override /model: custom
- override /dataset: synthetic
- override /benchmark: test
batch_size: 2
channels_last: true
gpu: cpu
model:
  input_size:
  - 3
  - 16
  - 16
  protocol:
    test_batch_size: 256
  target: mine.Net
threads: 1
warmup:
  seconds: 0.0
