# YOLOv2's 11 activation shapes.
# Shapes from the Arm Compute Library's system tests (MIT licence).
# As in those tests, and unlike in YOLOv2 itself, the ReLU is not leaky and the last feature map is 15x15.
common: {operator: activation, function: relu}
cases:
  - {name: relu1, input: [32, 416, 416], layers: [conv1]}
  - {name: relu2, input: [64, 208, 208], layers: [conv2]}
  - {name: relu3, input: [128, 104, 104], layers: [conv3, conv5]}
  - {name: relu4, input: [64, 104, 104], layers: [conv4]}
  - {name: relu6, input: [256, 52, 52], layers: [conv6, conv8]}
  - {name: relu7, input: [128, 52, 52], layers: [conv7]}
  - {name: relu9, input: [512, 26, 26], layers: [conv9, conv11, conv13]}
  - {name: relu10, input: [256, 26, 26], layers: [conv10, conv12]}
  - {name: relu14, input: [1024, 13, 13], layers: [conv14, conv16, conv18, conv19, conv20, conv21]}
  - {name: relu15, input: [512, 13, 13], layers: [conv15, conv17]}
  - {name: linear22, input: [425, 15, 15], function: linear, layers: [conv22]}
