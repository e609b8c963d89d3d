# @package _global_
# CaffeNet's full reference workload, with cuDNN on and off.
defaults:
  - override /model: caffenet
  - override /benchmark: standard

batch_size: reference
budget_s: null
timeout_s: null

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      cudnn.enabled: true,false
