# A .pt2 or TorchScript file, as it is: model.path=model.pt2.
defaults: [_own, _self_]
kind: exported
builder: runner.models.exported.build
path: ???
input_size: null  # null is a .pt2 file's own, and for TorchScript [3, 224, 224].
sequence_length: null  # The length of a .pt2 file's open axes. null is that of its example.
