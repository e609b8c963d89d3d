# Images named by a file of `file label` lines.
defaults:
  - _stored
  - _self_

kind: list
list: ???
train_list: null # If null, `list` is also used for training.
train_path: null # The folder of the images in `train_list`, if it differs from `path`.
