import gc
import sys

from runner.cli import main

if __name__ == "__main__":
    gc.set_threshold(100_000)  # Configs and results are many small objects that all stay alive.
    status = main(sys.argv[1:])
    gc.freeze()  # Else the last collection walks all of MLflow, for about a second.
    sys.exit(status)
