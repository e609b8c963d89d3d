"""The tests' fork servers import this, so that the blocks of `ab` and `tune` take a tenth of their time."""

from runner.benchmarks import standing

standing.GPU_BLOCK_S /= 10
