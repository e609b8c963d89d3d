# Your own Caffe file: model.prototxt=deploy.prototxt [model.weights=net.caffemodel].
defaults: [_base, _self_]
kind: caffe
builder: runner.models.caffe.build
name: null  # null uses the name in the prototxt.
prototxt: ???
stop_at: null  # A blob's name. Only the layers that lead to that blob are run.
# Input = (pixel - mean) * scale, with pixels from 0 to 255. null takes the file's transform_param.
mean: null
scale: null
bgr: true
protocol:
  batch_size: 32
  cpu_batch_size: 2
optimizer:
  lr: 0.001
  caffe_biases: true
