"""What the benchmarks share: warm-up, timing, ranks, scoring and FLOP counts."""
