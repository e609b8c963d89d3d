"""Import Caffe's files as PyTorch modules, without needing Caffe installed."""

from runner.models.caffe.importer import build, load

__all__ = ["build", "load"]
