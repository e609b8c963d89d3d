import gc
import sys

from runner.cli import main

if __name__ == "__main__":
    status = main(sys.argv[1:])
    gc.freeze()  # Else the last collection walks all of MLflow, for about a second.
    sys.exit(status)
