"""The `tracking` keys, and the variables of MLflow's that stand in for them."""

import os
from typing import Any

from omegaconf import OmegaConf

from runner import masking
from runner.config.locations import CONF
from runner.errors import InputError

EXPERIMENT_VARIABLE = "MLFLOW_EXPERIMENT_NAME"


def default_experiment() -> str:
    """Return the experiment of a run that names none. An empty variable counts as unset."""
    if os.environ.get(EXPERIMENT_VARIABLE) == "":
        del os.environ[EXPERIMENT_VARIABLE]
    return OmegaConf.load(CONF / "config.yaml").tracking.experiment


def complete_tracking(tracking: Any) -> str | None:
    """Fill in the `tracking` keys from MLflow's variables, mask the address, and return the real one."""
    if not isinstance(tracking, dict):
        raise InputError(
            "tracking must have the keys uri and experiment. It cannot be turned off: "
            "with tracking.uri=null, runs are logged to a file under outputs/."
        )
    if tracking.get("experiment") == "" == os.environ.get(EXPERIMENT_VARIABLE):
        tracking["experiment"] = default_experiment()
    uri = str(tracking.get("uri") or os.environ.get("MLFLOW_TRACKING_URI", "")) or None
    tracking["uri"] = uri and masking.masked_value(uri)
    return uri
