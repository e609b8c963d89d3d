"""The PyTorch engine: builds training and inference steps, eager or compiled, and with CUDA graphs."""
