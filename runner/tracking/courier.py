"""Deliver results without ever holding up the work: after one failure, the rest wait for `sync`."""

import threading
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from runner import credentials, store
from runner.errors import shortened
from runner.report import comparison, page
from runner.result import Result, Sweep
from runner.tracking import local, receipts

CONNECT_S = 8.0
UI_PORT = 5000


def runs_page(server: str, experiment_id: str) -> str:
    # The experiment's plain link opens a page with no runs on it.
    return f"{server.rstrip('/')}/#/experiments/{experiment_id}/runs?workflowType=machine_learning"


def without_login(uri: str) -> str:
    scheme, _, rest = uri.partition("://")
    return f"{scheme}://{rest.rpartition('@')[2]}"


class Courier:
    def __init__(self, uri: str | None, experiment: str, resuming: bool = False) -> None:
        from runner.tracking.tracker import Tracker

        self._uri = uri
        self._resuming = resuming
        self.tracker: Tracker | None = None
        self.problem: str | None = None

        def connect() -> None:
            self.tracker = Tracker(uri, experiment)

        if local.resolve(uri)[1]:
            self._attempt(connect)
            return
        # MLflow retries a database server for minutes, and has no setting for it.
        thread = threading.Thread(target=self._attempt, args=[connect], daemon=True)
        thread.start()
        thread.join(CONNECT_S)
        if thread.is_alive():
            self.problem = f"no answer in {CONNECT_S:g} s"

    def deliver(self, result: Result, folder: Path, resuming: bool = False) -> None:
        """`resuming`: an earlier upload of it may have been cut short."""
        if tracker := self.tracker:
            self._attempt(lambda: tracker.upload(result, folder, resuming or self._resuming))

    def open_sweep(self, sweep: Sweep, finished: dict[Path, Result]) -> None:
        """Begin its parent run, or take it up with whatever an earlier start left undelivered."""
        receipts.forget(Path(sweep.folder), sweep.id)
        if tracker := self.tracker:
            self._attempt(lambda: tracker.open_sweep(sweep, datetime.now(UTC).isoformat()))
        for folder, result in finished.items():
            self.deliver(result, folder, resuming=True)

    def close_sweep(self, sweep: Sweep, results: list[Result], folder: Path) -> None:
        """Write the sweep's table and report in its folder, and attach them to its parent run."""
        files = [folder / comparison.FILE, folder / page.FILE] if results else []
        if files:
            store.write(files[0], store.as_csv(comparison.rows(results)))
            store.write(files[1], page.render(results, sweep.name))
        if tracker := self.tracker:
            self._attempt(lambda: tracker.close_sweep(sweep, results, folder, files))

    def advice(self) -> str:
        """Where to see the runs, or how to get them there."""
        given = f" tracking.uri={credentials.masked(self._uri)}" if self._uri else ""
        if self.problem or not self.tracker:
            return (
                f"MLflow could not be reached{' at ' + given.partition('=')[2] if given else ''}: "
                f"{self.problem}. "
                "The results are saved; upload them later with `python -m runner sync`."
            )
        if self.tracker.uri.startswith(("http://", "https://")):
            return f"MLflow: {runs_page(without_login(self.tracker.uri), self.tracker.experiment_id)}"
        page = runs_page(f"http://127.0.0.1:{UI_PORT}", self.tracker.experiment_id)
        return f"MLflow: {page} (after `python -m runner ui{given}`)"

    def _attempt(self, action: Callable[[], object]) -> None:
        if self.problem:
            return
        try:
            action()
        except Exception as error:
            cause: BaseException = error
            while isinstance(error.__context__, OSError) and (deeper := cause.__cause__ or cause.__context__):
                cause = deeper
            self.problem = shortened(credentials.masked(str(cause)), 300) or type(cause).__name__
