"""What runs and times a step: devices, engines, clocks, the timing loop, ranks and hardware monitoring."""
