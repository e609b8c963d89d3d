"""Upload results to MLflow, fetch them back, and serve its UI. No other package imports `mlflow`."""

import os

QUIET = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_DISABLE_AGENT_HINT": "true",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    # MLflow's warnings quote the tracking address, including any password.
    "MLFLOW_LOGGING_LEVEL": "CRITICAL",
}
NO_LONG_WAITS = {
    # A retried request could create a run twice, and the defaults wait minutes for a server that is down.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "10",
    "MLFLOW_ARTIFACT_UPLOAD_DOWNLOAD_TIMEOUT": "10",
}

for _name, _value in (QUIET | NO_LONG_WAITS).items():
    os.environ.setdefault(_name, _value)
