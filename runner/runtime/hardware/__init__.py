"""Read the state of the host and its GPUs. Nothing here changes a setting."""
