# A torchvision detector, with a detector's batch size: model.name=retinanet_resnet50_fpn.
defaults: [_base, _self_]
kind: torchvision
builder: runner.models.torchvision_models.build
name: ssdlite320_mobilenet_v3_large
pretrained: false
args: {}
protocol:
  batch_size: 8
  cpu_batch_size: 2
  test_images: 4952
optimizer:
  lr: 0.00002  # The first learning rate in the warm-up of torchvision's training recipes.
  weight_decay: 0.0001
