# Requests that arrive at random, behind a queue: their latency, or the highest rate that the machine carries.
kind: serve
rate: max  # Requests/s. `max` finds the highest, within limit_ms if that is set.
limit_ms: null  # The limit on p99 latency.
instances: 1  # Copies of the model, each on cores of its own.
max_batch: 1  # The most waiting requests that an instance takes at once.
max_wait_ms: 0  # How long a request may wait for its batch to fill.
