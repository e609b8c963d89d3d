"""A simulated CUDA card, which runs Runner's GPU path on a machine without a GPU.

The allocator, streams, events, graph capture, autocast and autograd are PyTorch's own. Below them, C
libraries stand in for CUDA and NVML, and each CUDA kernel is replaced by the CPU kernel on the same memory.
It proves logic and no timing. docs/gpu-testing.md lists what it cannot show.
"""
