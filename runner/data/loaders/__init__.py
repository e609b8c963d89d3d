"""Loaders, which turn records into batches on the device, with their targets."""
