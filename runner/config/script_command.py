"""Turn whatever follows `--` on a command line into the overrides of `benchmark=script`."""

import re
from collections.abc import Sequence

from runner.config.overrides import quoted
from runner.errors import InputError


def expanded(argv: Sequence[str]) -> list[str]:
    if "--" not in argv:
        return list(argv)
    own, words = argv[: argv.index("--")], argv[argv.index("--") + 1 :]
    if not words:
        raise InputError("Nothing follows `--`. Give the script's command, as in `-- python train.py`.")
    for each in own:
        if each.startswith(("benchmark=", "benchmark.command=")) and each != "benchmark=script":
            raise InputError(f"{each}: the command after `--` is the benchmark. Remove one of the two.")
    listed = ",".join(quoted(_without_interpolation(word)) for word in words)
    return [
        *(each for each in own if each != "benchmark=script"),
        "benchmark=script",
        f"benchmark.command=[{listed}]",
    ]


def _without_interpolation(word: str) -> str:
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", word)
