# The input pipeline alone: access patterns, stages and scaling with workers.
kind: loader
items: 128
input_size: [3, 224, 224] # Or `model`, to use the model's input size (see model.input_size).
workers: auto # The worker counts to compare, such as [1,4,16].
cold: false # Also read after evicting the dataset's pages from the page cache.
visualize: false # Save each split's first batch as a grid of images.
