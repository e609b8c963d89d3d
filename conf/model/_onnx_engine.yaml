# @package _global_
# PyTorch cannot run an ONNX file, so model=onnx has another default engine.
engine: onnxruntime
