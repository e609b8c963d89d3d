"""`runner.store.load`, under the name that it was released with. The code is in `runner.result.store`."""

from runner.result.store import CONFIG, RESULT, as_csv, files, find, load, save, write

__all__ = ["CONFIG", "RESULT", "as_csv", "files", "find", "load", "save", "write"]
