"""The files to upload for a result: its own, or a masked copy of any that holds a secret."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path

from runner import scratch
from runner.result import store
from runner.result.stored_secrets import StoredSecrets

_WITH_SETTINGS = (store.RESULT, store.CONFIG, "tuned.yaml", "differences.csv", "worker.log")


@contextlib.contextmanager
def to_upload(folder: Path, files: list[Path]) -> Iterator[list[Path]]:
    changed = dict(_masked(folder, files))
    with contextlib.ExitStack() as stack:
        copies = stack.enter_context(scratch.folder()) if changed else folder
        for file, content in changed.items():
            (copies / file.name).write_bytes(content)
        yield [copies / file.name if file in changed else file for file in files]


def _masked(folder: Path, files: list[Path]) -> Iterator[tuple[Path, bytes]]:
    if folder / store.RESULT not in files:
        return
    secrets = StoredSecrets(json.loads((folder / store.RESULT).read_bytes()))
    for file in (each for each in files if each.name in _WITH_SETTINGS):
        if (masked := secrets.masked_file(file.name, content := file.read_bytes())) != content:
            yield file, masked
