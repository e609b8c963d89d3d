# An ONNX file, as it is: model.path=model.onnx. It runs in engine=onnxruntime, or in engine=openvino.
defaults: [_own, _onnx_engine, _self_]
kind: onnx
builder: runner.models.onnx.builder.build
path: ???
input_size: null  # null is the file's own.
sequence_length: null  # The length of each open axis after the batch. null is 128 for integer inputs.
