# CaffeNet, the BVLC reference classifier, at 227x227.
defaults: [_base, _self_]
kind: native
builder: runner.models.caffenet.caffenet
name: caffenet
input_size: [3, 227, 227]
classes: 1000
protocol:
  batch_size: 256
  test_batch_size: 50
optimizer:
  lr: 0.001  # The second rate in Caffe's schedule. The first, 0.01, diverges on a small repeated batch.
  caffe_biases: true
