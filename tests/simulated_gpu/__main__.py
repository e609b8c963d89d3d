"""Run Python on a simulated CUDA card: python -m tests.simulated_gpu [SETTING=VALUE ...] ARGUMENT ..."""

import itertools
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.simulated_gpu.build import build, missing_requirement
from tests.simulated_gpu.settings import SETTINGS, SimulatedCard

UNAVAILABLE = 77
"""The exit status where the simulator cannot be built: by convention, that of a skipped test."""


def main(arguments):
    given = list(itertools.takewhile(re.compile(r"\w+=").match, arguments))
    if arguments[len(given) :] in ([], ["--help"], ["-h"]):
        print(__doc__, "", *(f"  {name:<21}{meaning}" for name, meaning in SETTINGS.items()), sep="\n")
        return 0
    if missing := missing_requirement():
        print(f"The simulated GPU needs {missing}.", file=sys.stderr)
        return UNAVAILABLE
    with tempfile.TemporaryDirectory(prefix="simulated-gpu-") as folder:
        try:
            for name, _, value in (item.partition("=") for item in given):
                SimulatedCard(folder).set(**{name: int(value, 0)})
        except ValueError as error:
            print(f"error: {error}. See --help.", file=sys.stderr)
            return 2
        program = subprocess.Popen([sys.executable, *arguments[len(given) :]], env=build(Path(folder)))
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The terminal sends Ctrl-C to the program too.
        signal.signal(signal.SIGTERM, lambda number, _: os.kill(program.pid, number))
        return program.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
