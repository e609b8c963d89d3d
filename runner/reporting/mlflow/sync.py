"""`sync`: upload the results that an MLflow store lacks."""

import contextlib
import sys
from collections import Counter, defaultdict
from pathlib import Path

from filelock import Timeout

from runner import masking
from runner.analysis import ranking, standings
from runner.config.tracking import default_experiment
from runner.errors import InputError
from runner.formats import counted, printable
from runner.reporting.mlflow import addresses, receipts, sqlite_store
from runner.reporting.mlflow.uploader import Uploader
from runner.result import Result, Sweep, store

Found = tuple[Result, Path]
"""A result and its folder."""


def upload_pending(paths: list[Path], uri: str | None, experiment: str | None) -> int:
    """Upload the pending results under `paths`. Return the exit status: 1 if any is still not uploaded."""
    found, unreadable = _read(paths)
    for message in unreadable:
        _say(f"Skipped: {message}")
    by_store: dict[tuple[str | None, str], list[Found]] = defaultdict(list)
    for result, folder in found:
        tracking = result.config.get("tracking") or {}
        name = experiment or tracking.get("experiment") or default_experiment()
        by_store[uri or tracking.get("uri"), name].append((result, folder))
    syncs = [_StoreSync(*key, named=bool(uri)) for key in by_store]
    for each, results in zip(syncs, by_store.values(), strict=True):
        each.run(results)

    uploaded, left = sum(each.uploaded for each in syncs), len(unreadable) + sum(each.left for each in syncs)
    print(
        f"Uploaded {counted(uploaded, 'result')}; {left} left." if uploaded or left else "Nothing to upload."
    )
    for each in syncs:
        each.print_status()
    if lacking := next((each.uri for each in syncs if each.lacks_password and each.left), None):
        raise InputError(
            f"The password of {lacking} is not stored. Give the whole address as tracking.uri=..."
        )
    return int(bool(left) or any(each.failed() for each in syncs))


class _StoreSync:
    """Brings one experiment of one store up to date."""

    def __init__(self, uri: str | None, experiment: str, named: bool) -> None:
        """Pass `named` if the user chose the store, and not if it comes from the results' configs."""
        self.uri, self._experiment = uri, experiment
        self._address, database = sqlite_store.resolve(uri)
        self.lacks_password = bool(uri and masking.MASK in uri)
        self._takes_everything = named or bool(database and database.is_file())
        self._uploader: Uploader | None = None
        self.uploaded = self.left = self._unchecked = 0
        self._elsewhere = Counter[str]()
        self._sent: set[str] = set()

    def run(self, found: list[Found]) -> None:
        wanted = [(result, folder) for result, folder in found if not self._went_elsewhere(result, folder)]
        if wanted and not self.lacks_password:
            self._uploader = Uploader(self.uri, self._experiment, resuming=True)
        for result, folder in wanted:
            self._upload(result, folder)
        # The parent run of `tune` is a result of its own.
        ids = {result.id for result, _ in found}
        sweeps = {r.sweep.id: (r.sweep, f) for r, f in wanted if r.sweep and r.sweep.id not in ids}
        for sweep, folder in sweeps.values():
            self._close_sweep(sweep, folder, {place for _, place in wanted})

    def failed(self) -> bool:
        """Return whether something failed, other than reaching a store that has had every result."""
        if not (uploader := self._uploader):
            return False
        broken = uploader.failure and (self._takes_everything or not uploader.failure.unreachable)
        return bool(broken or uploader.refused or uploader.unsaved.message())

    def print_status(self) -> None:
        address = addresses.shown(self._address)
        for other, count in self._elsewhere.items():
            print(
                printable(
                    f"{counted(count, 'result')} went to {other}. "
                    f"To upload them to {address} too, pass that as tracking.uri."
                )
            )
        if uploader := self._uploader:
            for message in filter(None, [*uploader.problems(), uploader.unsaved.message()]):
                _say(message)
            if self.uploaded and (link := uploader.link()):
                print(printable(link))
        if self._unchecked:
            remedy = " To check, pass tracking.uri with its password." if self.lacks_password else ""
            _say(f"Not checked: {counted(self._unchecked, 'result')} uploaded to {address} before.{remedy}")

    def _went_elsewhere(self, result: Result, folder: Path) -> bool:
        """Return whether to leave a result in the other store that it has been uploaded to.

        Its own store may be a server that is gone for good, or a file on another host.
        """
        uploads = receipts.uploads(folder, result.id)
        if self._takes_everything or not uploads or self._has_receipt(result, folder):
            return False
        self._elsewhere[addresses.shown(uploads[0].uri)] += 1
        return True

    def _has_receipt(self, result: Result, folder: Path) -> bool:
        return any(addresses.same(each.uri, self._address) for each in receipts.uploads(folder, result.id))

    def _upload(self, result: Result, folder: Path) -> None:
        if damage := receipts.damage(folder):
            _say(damage)
        uploader = self._uploader
        if uploader and uploader.has(folder, result.id):
            return
        if (not uploader or uploader.failure) and self._has_receipt(result, folder):
            self._unchecked += 1
        elif uploader and uploader.upload(result, folder):
            self.uploaded += 1
            self._sent.add(result.id)
        else:
            self.left += 1

    def _close_sweep(self, sweep: Sweep, job_folder: Path, tried: set[Path]) -> None:
        """End the sweep's parent run, unless the sweep is running or has jobs that `sync` was not given."""
        # The folder may have been moved or copied since the sweep ran.
        folder = next(
            (above for above in job_folder.parents if (above / "multirun.yaml").is_file()), job_folder.parent
        )
        if damage := receipts.damage(folder):
            _say(damage)
        if not (uploader := self._uploader) or uploader.has(folder, sweep.id) or uploader.failure:
            return
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(receipts.sweep_lock(folder).acquire(blocking=False))
            except Timeout:
                return
            except OSError:
                pass  # No sweep is running in a folder that cannot be written.
            jobs = [(r, f) for r, f in _read([folder])[0] if r.sweep and r.sweep.id == sweep.id]
            if jobs and all(place in tried or uploader.has(place, result.id) for result, place in jobs):
                # A resumed sweep may have grown.
                sweep = max((r.sweep for r, _ in jobs if r.sweep), key=lambda each: each.jobs)
                self.uploaded += sum(
                    result.awaits_pairing and result.id not in self._sent for result, _ in jobs
                )
                _rank_and_close(sweep, {place: result for result, place in jobs}, folder, uploader)


def _rank_and_close(sweep: Sweep, jobs: dict[Path, Result], folder: Path, uploader: Uploader) -> None:
    results, stored = list(jobs.values()), ranking.load(folder / ranking.FILE)
    rankings = standings.of_sweep(results, stored)
    if any(result.awaits_pairing for result in results):  # The sweep was killed before it had ranked them.
        waiting = {result.id for result in results if result.awaits_pairing}
        new = [each for each in rankings if any(job.id in waiting for job in each.jobs)]
        final = standings.settled(results, new, [each for each in rankings if each not in new])
        revised = {place: each for place, each in zip(jobs, final, strict=True) if each != jobs[place]}
        uploader.save_revised(revised)
        jobs = jobs | revised
    uploader.close_sweep(sweep, jobs, folder, rankings)


def _read(paths: list[Path]) -> tuple[list[Found], list[str]]:
    """Return the results under these paths, oldest first, and a message for each that could not be read."""
    found, unreadable = [], []
    files = {f.resolve() for path in paths for f in ([path] if path.is_file() else store.find(path))}
    for file in sorted(files):
        try:
            found.append((store.load(file), file.parent))
        except InputError as error:
            unreadable.append(str(error))
    return sorted(found, key=lambda pair: pair[0].started), unreadable


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr)
