"""`python -m runner` for a launcher such as torchrun to start, with its fork server from the template."""

import sys

from runner import cli
from tests import warm_python

if __name__ == "__main__":
    warm_python.use_for_fork_servers(setattr)
    sys.exit(cli.main(sys.argv[1:]))
