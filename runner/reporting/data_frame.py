"""Results as a pandas DataFrame."""

import pandas

from runner.kinds.common.catalogue import names
from runner.result import Result, flattened
from runner.result.metric import Use


def data_frame(results: list[Result]) -> pandas.DataFrame:
    configs = [flattened(result.config) for result in results]
    keys = list(dict.fromkeys(key for config in configs for key in config))
    differing = [key for key in keys if any(config.get(key) != configs[0].get(key) for config in configs)]
    metrics = dict.fromkeys(name for result in results for name in result.metrics)
    main = [name for name in names(Use.HEADLINE | Use.COLUMN | Use.ACCURACY) if name in metrics]
    main += [name for name in ("sweep/speed", "sweep/rank") if name in metrics]
    rows = [
        {"name": result.name, "status": result.status, "error": result.error, "id": result.id}
        | {"warnings": ", ".join(dict.fromkeys(warning.code for warning in result.warnings))}
        | config
        | result.metrics
        for result, config in zip(results, configs, strict=True)
    ]
    columns = ["name", "status", *differing, *main, *metrics, "warnings", "error", "id", *keys]
    return pandas.DataFrame(rows, columns=list(dict.fromkeys(columns)))
