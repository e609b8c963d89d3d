# Images in one folder for each class.
defaults:
  - _stored
  - _self_

kind: folder
split: auto # `auto` uses train/ and val/ if the path has them. Or name a subfolder.
