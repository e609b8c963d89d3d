# AlexNet's 5 convolutions, with conv2, conv4 and conv5 reduced to one of their two groups.
# Shapes from the Arm Compute Library's system tests (MIT licence).
common: {operator: convolution}
cases:
  - {name: conv1, input: [3, 227, 227], outputs: 96, kernel: 11, stride: 4, pad: 0, layers: [conv1]}
  - {name: conv2, input: [48, 27, 27], outputs: 128, kernel: 5, stride: 1, pad: 2, layers: [conv2]}
  - {name: conv3, input: [256, 13, 13], outputs: 384, kernel: 3, stride: 1, pad: 1, layers: [conv3]}
  - {name: conv4, input: [192, 13, 13], outputs: 192, kernel: 3, stride: 1, pad: 1, layers: [conv4]}
  - {name: conv5, input: [192, 13, 13], outputs: 128, kernel: 3, stride: 1, pad: 1, layers: [conv5]}
