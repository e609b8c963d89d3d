"""Upload what a server's absence, or a kill, left behind."""

import contextlib
import sys
from collections import defaultdict
from pathlib import Path

from filelock import Timeout

from runner import credentials, store
from runner.errors import InputError
from runner.result import Result
from runner.tracking import receipts
from runner.tracking.courier import Courier


def upload_pending(paths: list[Path], uri: str | None, experiment: str | None) -> int:
    """Returns the exit status: 1 if anything is still not uploaded."""
    couriers: dict[tuple[str | None, str], Courier] = {}

    def courier(result: Result) -> Courier:
        tracking = result.config["tracking"]
        key = (uri or tracking["uri"], experiment or tracking["experiment"])
        if key[0] and credentials.MASK in key[0]:
            raise InputError(
                f"The password of {key[0]} is not stored. Give the whole address as tracking.uri=..."
            )
        if key not in couriers:
            couriers[key] = Courier(*key, resuming=True)
        return couriers[key]

    found, left = _read(paths)
    uploaded = 0
    sweeps: dict[str, list[tuple[Result, Path]]] = defaultdict(list)
    for result, folder in found:
        if result.sweep:
            sweeps[result.sweep.id].append((result, folder))
        if not receipts.delivered(folder, result.id):
            courier(result).deliver(result, folder)
            arrived = receipts.delivered(folder, result.id)
            uploaded, left = uploaded + arrived, left + (not arrived)
    for members in sweeps.values():
        first, folder = members[0]
        assert first.sweep
        # The folder may have been moved or copied since the sweep ran.
        home = next((above for above in folder.parents if (above / "multirun.yaml").is_file()), folder.parent)
        if not receipts.delivered(home, first.sweep.id):
            with contextlib.suppress(Timeout), receipts.sweep_lock(home).acquire(blocking=False):
                everyone = [(r, f) for r, f in _read([home])[0] if r.sweep and r.sweep.id == first.sweep.id]
                if all(receipts.delivered(place, result.id) for result, place in everyone):
                    # A resumed sweep may have grown.
                    sweep = max((r.sweep for r, _ in everyone if r.sweep), key=lambda each: each.jobs)
                    courier(first).close_sweep(sweep, [result for result, _ in everyone], home)

    print(f"Uploaded {uploaded} result(s); {left} left." if uploaded or left else "Nothing to upload.")
    for each in couriers.values():
        print(each.advice(), file=sys.stderr if each.problem else sys.stdout)
    return int(bool(left) or any(each.problem for each in couriers.values()))


def _read(paths: list[Path]) -> tuple[list[tuple[Result, Path]], int]:
    """The results under these paths, oldest first, and the number that could not be read."""
    found, unreadable = [], 0
    for file in {f.resolve() for path in paths for f in ([path] if path.is_file() else store.find(path))}:
        try:
            found.append((store.load(file), file.parent))
        except InputError as error:
            print(f"Skipped: {error}", file=sys.stderr)
            unreadable += 1
    return sorted(found, key=lambda pair: pair[0].started), unreadable
