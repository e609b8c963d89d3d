# Defaults shared by every model. The protocol (the reference workload) is ImageNet's.
weights: null
input_size: null
class_names: null
labels: null  # The target of one sample, such as {shape: [1, 64, 64], dtype: float32}.
loss: null  # package.module.function(output, target). null is the model's own loss.
protocol:
  batch_size: 256
  test_batch_size: ${.batch_size}
  cpu_batch_size: 8
  train_iterations: 20
  test_images: 50000
optimizer:
  name: sgd  # Or adamw, any other class in torch.optim, or a dotted path.
  args: {}
  lr: 0.01
  momentum: 0.9
  weight_decay: 0.0005
  caffe_biases: false
