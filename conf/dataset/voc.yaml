# PASCAL VOC images and boxes, from a VOCdevkit folder.
defaults:
  - _stored
  - _self_

kind: voc
split: auto # `auto` uses trainval and test, or else train and val. Or name a split in ImageSets/Main.
