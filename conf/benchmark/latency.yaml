# One request at a time: median, percentiles and FPS.
kind: latency
iterations: 1000  # A confidence interval for p99 needs 368.
