"""What engines share when they export or quantize a network before they run it."""
