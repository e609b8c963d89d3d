# Images and boxes in COCO's JSON format, scored with COCO's AP.
defaults:
  - _stored
  - _self_

kind: coco
split: auto # Such as val2017. `auto` trains on train and tests on val.
annotations: null # The JSON file. null looks in the path and in its annotations folder.
train_annotations: null # If null, `annotations` is also used for training.
