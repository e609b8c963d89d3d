# An LMDB database of Caffe's Datum records.
defaults:
  - _stored
  - _self_

kind: lmdb
split: auto # If the path holds several databases, `auto` uses those named train and val. Or name one.
mean_file: null # A .binaryproto mean image, in place of the model's mean.
mean_values: null # [B,G,R], in place of the model's mean.
