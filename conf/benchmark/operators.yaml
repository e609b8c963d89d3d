# Single operators over a set of shapes, each checked against float64.
kind: operators
shapes: yolov2_batchnorm # A set under conf/shapes, a YAML file, or `model`.
tier: precommit # Batch 1; `nightly` adds batches 4 and 8.
precisions: ${precision} # Or a list, or `all`.
layouts: auto # `auto` follows the `channels_last` key. Or `nchw`, `channels_last`, `all`.
cache: warm # `cold` overwrites the caches before every call.
backward: true
iterations: 20
