"""Decode an image, and resize, crop and normalise it into a network's input."""
