# One pass over a validation set, with accuracy where there are labels.
kind: test
images: auto # `auto` is the whole validation set, or model.protocol.test_images on synthetic data.
