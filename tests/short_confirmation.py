"""`python -m runner`, with the fewest pairs for `tune`'s confirming `ab`, whatever the budget."""

import sys

from runner import cli
from runner.workflows.tune import run

if __name__ == "__main__":
    run.CONFIRMING_S = 1.0
    sys.exit(cli.main(sys.argv[1:]))
