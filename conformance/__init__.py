"""Hold Runner against independent oracles, on a tiny model of every architecture that its libraries have."""

import runner.models.transformers  # noqa: F401  # It turns off the libraries' own use of the network.
from runner.spec.extras import disable_telemetry

disable_telemetry()
