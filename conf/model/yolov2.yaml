# The original YOLOv2, a COCO detector, at 416x416.
defaults: [_base, _self_]
kind: native
builder: runner.models.yolov2.yolov2
name: yolov2
input_size: [3, 416, 416]
classes: 80  # Object classes; the network has no background class.
protocol:
  batch_size: 64
  cpu_batch_size: 2
  test_images: 4952
optimizer:
  lr: 0.0001  # The learning rate for the first 100 iterations of YOLOv2's schedule.
