# @package _global_
# By `ab`, engine=onnxruntime runs at 1291.98x the speed of the default (95% confidence interval 1081.08 to 1544.03).
defaults:
- override /model: custom
- override /dataset: synthetic
- override /benchmark: test
batch_size: 2
engine: onnxruntime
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
