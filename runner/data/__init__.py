"""Input data: synthetic batches, and loaders that read stored images onto the device."""
