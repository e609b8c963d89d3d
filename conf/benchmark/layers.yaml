# Forward and backward time of every layer.
kind: layers
iterations: 50
mode: eval # `train` turns on dropout and batch statistics.
backward: true # `false` times inference, with autograd off.
force_backward: false # Also compute the gradient for the input, like Caffe's force_backward.
top: 15 # Rows shown in the terminal.
