"""Text generation in ONNX Runtime GenAI, on a CPU or through its CUDA provider."""
