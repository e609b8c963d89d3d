"""Compare two sets of timings: decide whether B is faster than A, and show what accounts for it."""
