# Defaults shared by models of your own.
defaults: [_base, _self_]
name: null
input_size: [3, 224, 224]
inputs: null  # Named inputs, in place of one image: {ids: {shape: [128], dtype: int64, high: 30522}}.
unit: auto  # What throughput counts: images, samples or tokens.
# Preprocessing for stored images. mean and std are for RGB values from 0 to 1.
# crop_share is the crop's size as a fraction of the resized image's short side.
mean: [0.485, 0.456, 0.406]
std: [0.229, 0.224, 0.225]
crop_share: 0.875
