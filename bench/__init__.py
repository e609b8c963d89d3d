"""Benchmarks of Runner itself, against its targets. Run each as `python -m bench.NAME`."""
