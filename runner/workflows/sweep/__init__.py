"""Sweeps: resuming them, and spreading their jobs over GPUs or a cluster."""
