# One pass over a validation set, with accuracy where there are labels.
kind: test
images: auto # `auto` is the whole validation set, or model.protocol.test_images on synthetic data.
instances: 1 # Copies of the model, each on cores of its own. They share each batch.
