# Defaults shared by every stored dataset.
path: ???
loader: fast # `torch` is PyTorch's DataLoader with PIL and torchvision transforms.
workers: auto # `auto` is the run's number of CPU threads. 0 loads in the calling thread.
prefetch: 2 # Batches to prefetch. With `loader: torch`, this is per worker.
