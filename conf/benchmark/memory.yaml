# Where a step's memory goes, layer by layer: measured, or predicted without the memory.
kind: memory
backward: true # A training step. `false` is inference.
predict: false # Run on fake tensors, which take no memory.
limit_gb: null # Also predict the largest batch within this. `auto` is what the device has free.
top: 15 # Rows shown in the terminal.
