"""Turn whatever follows `--` on a command line into the overrides of `benchmark=script`."""

import re
from collections.abc import Sequence

from runner.config.overrides import quoted, without_interpolation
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
    listed = ",".join(map(_as_text, words))
    return [
        *(each for each in own if each != "benchmark=script"),
        "benchmark=script",
        f"benchmark.command=[{listed}]",
    ]


def _as_text(word: str) -> str:
    """Quote a word that Hydra could take for anything but plain text."""
    if re.fullmatch(r"-{0,2}(?!(?:true|false|null|inf|nan)$)[a-z][\w./-]*", word, re.ASCII | re.IGNORECASE):
        return word
    return quoted(without_interpolation(word))
