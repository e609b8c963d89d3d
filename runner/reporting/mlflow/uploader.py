"""Upload results without letting an MLflow failure hold up the benchmarks."""

import os
import shlex
import threading
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from runner.analysis import ranking, standings
from runner.analysis.ranking import Ranking
from runner.formats import first_few
from runner.reporting import sweep_table
from runner.reporting.conclusions import RankedSweep
from runner.reporting.html import page
from runner.reporting.mlflow import addresses, failures, receipts, sqlite_store
from runner.reporting.mlflow.failures import Failure
from runner.reporting.report import Report
from runner.reporting.unsaved import Unsaved
from runner.result import Result, Sweep, store

CONNECT_S = 8.0
UI_PORT = 5000


def runs_page(server: str, experiment_id: str) -> str:
    # The experiment's plain link opens a page with no runs on it.
    return f"{server.rstrip('/')}/#/experiments/{experiment_id}/runs?workflowType=machine_learning"


class Uploader:
    """Uploads through a `Tracker`, and catches its errors.

    If one result is refused, the others still go. If the store itself fails, the uploader sets `failure`
    and stops trying. Whatever has not arrived waits for `sync`.
    """

    def __init__(self, uri: str | None, experiment: str, resuming: bool = False) -> None:
        """Pass `resuming` when no benchmark is waiting, and any upload may have been cut short before."""
        from runner.reporting.mlflow.tracker import Tracker

        self._uri = uri
        self._address, database = sqlite_store.resolve(uri)
        self._resuming = resuming
        self.tracker: Tracker | None = None
        self.failure: Failure | None = None
        self.refused: dict[str, list[str]] = defaultdict(list)
        """The names of the results and sweeps that did not arrive whole, by the cause and its remedy."""
        self.unsaved = Unsaved()
        """What is missing on disk, and so cannot be left to `sync`."""
        self._out_of_date: set[Path] = set()
        """The folders whose result could not be saved again."""

        def connect() -> None:
            self.tracker = Tracker(uri, experiment)

        if database:
            self._attempt(connect)
            return
        # MLflow retries a database server for minutes, and has no setting to shorten that.
        thread = threading.Thread(target=self._attempt, args=[connect], daemon=True)
        thread.start()
        thread.join(CONNECT_S)
        if thread.is_alive():
            self.failure = failures.no_answer(CONNECT_S)

    @property
    def problem(self) -> str | None:
        """Why the store cannot be used, and the remedy."""
        return self.failure.message if self.failure else None

    def has(self, folder: Path, runner_id: str) -> bool:
        """Return whether the store is known to hold the whole result or sweep with this id."""
        found = []
        if tracker := self.tracker:
            self._attempt(lambda: found.append(tracker.has(folder, runner_id)), str(folder))
        return any(found)

    def upload(self, result: Result, folder: Path | None, resuming: bool = False) -> bool:
        """Upload a result, and return whether it has arrived whole.

        Pass `resuming` if an earlier upload of it may have been cut short.
        """
        if not (tracker := self.tracker):
            return False
        name = f"{result.name} ({os.path.relpath(folder)})" if folder else result.name
        return self._attempt(lambda: tracker.upload(result, folder, resuming or self._resuming), name)

    def open_sweep(
        self, sweep: Sweep, finished: dict[Path, Result], command: str = "", started: str = ""
    ) -> None:
        """Create or reopen the sweep's parent run, and upload any `finished` results that MLflow lacks."""
        receipts.unmark_uploaded(Path(sweep.folder), sweep.id)
        if tracker := self.tracker:
            self._attempt(
                lambda: tracker.open_sweep(sweep, started or datetime.now(UTC).isoformat(), command)
            )
        for folder, result in finished.items():
            self.upload(result, folder, resuming=True)

    def save_revised(self, results: dict[Path, Result]) -> None:
        """Save results that a ranking has changed. `close_sweep` takes the changes to MLflow."""
        for folder, result in results.items():
            try:
                store.save_alone(result, folder)
            except OSError as error:
                self._out_of_date.add(folder)
                self.unsaved.lost("the jobs' ranked figures", folder.parent, error)

    def close_sweep(
        self, sweep: Sweep, jobs: dict[Path, Result], folder: Path, rankings: list[Ranking]
    ) -> None:
        """Write the sweep's summary, table and report, and bring its runs in MLflow up to date."""
        results = list(jobs.values())
        files = [folder / name for name in (ranking.FILE, sweep_table.FILE, page.FILE) if results]
        try:
            if files:
                ranking.save(rankings, folder)
                store.write(files[1], store.as_csv(sweep_table.rows(results, rankings)))
                store.write(files[2], page.render(Report(results, sweep.name, rankings)))
        except OSError as error:
            self.unsaved.lost("the sweep's summary, table and report", folder, error)
            files = []
        if tracker := self.tracker:
            revised = [
                self._attempt(partial(tracker.revise, job, place, place not in self._out_of_date), job.name)
                for place, job in jobs.items()
                if standings.PAIRED in job.metrics
            ]
            ranked = RankedSweep(sweep.name, results, rankings)
            self._attempt(lambda: tracker.close_sweep(sweep, ranked, folder, files), sweep.name)
            if not all(revised):  # So that `sync` tries again.
                receipts.unmark_uploaded(folder, sweep.id)

    def problems(self) -> list[str]:
        """Return a message for each kind of failure so far."""
        found = []
        for message, names in self.refused.items():
            listed = first_few(list(dict.fromkeys(names)), 5)
            found.append(f"MLflow did not get all of {listed}. {message}")
        if self.failure:
            store_name = f"MLflow at {addresses.shown(self._address)}"
            found.append(f"{store_name} cannot be used. {self.failure.message}")
        return found

    def status_message(self) -> str:
        """Return a line that says where to see the runs, and after a failure how to upload them later."""
        parts = self.problems()
        if parts:
            saved = "Upload what is saved" if self.unsaved.message() else "The results are saved; upload them"
            parts.append(f"{saved} later with `python -m runner sync`.")
        return " ".join(filter(None, [*parts, self.link()]))

    def link(self) -> str | None:
        """Return a line that says where to see the runs, unless the store has failed."""
        if self.failure or not self.tracker:
            return None
        if addresses.is_server(self._address):
            server = addresses.shown(addresses.without_login(self._address))
            return f"MLflow: {runs_page(server, self.tracker.experiment_id)}"
        given = f" {shlex.quote(f'tracking.uri={addresses.shown(self._uri)}')}" if self._uri else ""
        page = runs_page(f"http://127.0.0.1:{UI_PORT}", self.tracker.experiment_id)
        return f"MLflow: {page} (after `python -m runner ui{given}`)"

    def _attempt(self, action: Callable[[], object], name: str | None = None) -> bool:
        """Return whether the action succeeded. Pass the `name` of a result that may fail by itself."""
        if self.failure:
            return False
        try:
            action()
        except Exception as error:
            failure = failures.explain(error, self._address)
        else:
            return True
        # A sweep waits for a silent server only once.
        if name is None or not self.tracker or (failure.timed_out and not self._resuming):
            self.failure = failure
        elif self._attempt(self.tracker.check):
            self.refused[failures.CUT_OFF if failure.unreachable else failure.message].append(name)
        return False
