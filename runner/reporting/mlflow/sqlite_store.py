"""Create an MLflow SQLite store safely from many processes at once, and repair it after a move."""

import contextlib
import sqlite3
from pathlib import Path
from urllib.parse import unquote

from filelock import FileLock

from runner.config.locations import OUTPUTS
from runner.errors import InputError
from runner.reporting.mlflow import schema

PREFIX = "sqlite:///"
ARTIFACTS = "mlflow-artifacts"


def address(database: Path) -> str:
    return PREFIX + str(database).replace("%", "%25").replace("?", "%3F")


def resolve(uri: str | None) -> tuple[str, Path | None]:
    """Return the tracking address to use, and the database file if it is a SQLite store."""
    if uri is not None and not uri.startswith(PREFIX):
        return uri, None
    path, _, query = uri.removeprefix(PREFIX).partition("?") if uri else (str(OUTPUTS / "mlflow.db"), "", "")
    database = Path(unquote(path)).absolute()
    return address(database) + (f"?{query}" if query else ""), database


def lock(database: Path) -> FileLock:
    return FileLock(f"{database}.lock")


def artifact_root(database: Path) -> str:
    return (database.parent / ARTIFACTS).as_uri()


def prepare(database: Path) -> None:
    """Create the store, or check its version and follow a move. Hold `lock` while calling."""
    if not database.exists() or database.stat().st_size == 0:
        _create(database)
        return
    schema.check(address(database))
    if (database.parent / ARTIFACTS).is_dir():
        _update_artifact_paths(database)


def _create(database: Path) -> None:
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    # Create it under a temporary name, because MLflow cannot open a store that was left half made.
    draft = database.with_name(f"{database.name}.new")
    _remove(draft)
    try:
        SqlAlchemyStore(address(draft), artifact_root(database)).engine.dispose()
        draft.replace(database)
    finally:
        _remove(draft)  # On a full disk, the results need its space.
    # If this process has used a store here before, MLflow still has the deleted file open.
    SqlAlchemyStore(address(database), artifact_root(database)).engine.dispose()


def _remove(database: Path) -> None:
    for file in (database, database.with_name(f"{database.name}-journal")):
        file.unlink(missing_ok=True)


def _update_artifact_paths(database: Path) -> None:
    """Point a moved or copied store's artifact paths at the folder beside it.

    MLflow stores them as absolute paths and has no call that changes them, so this edits its tables.
    """
    root = artifact_root(database)
    with contextlib.closing(sqlite3.connect(database, timeout=30)) as connection, connection:
        _require_column(connection, database, "experiments", "artifact_location")
        locations = [row[0] or "" for row in connection.execute("SELECT artifact_location FROM experiments")]
        ours = {path for path in locations if path.startswith("file://") and path.endswith(f"/{ARTIFACTS}")}
        for old in ours - {root}:
            _require_column(connection, database, "runs", "artifact_uri")
            connection.execute(
                "UPDATE experiments SET artifact_location = ? WHERE artifact_location = ?", (root, old)
            )
            connection.execute(
                "UPDATE runs SET artifact_uri = :root || substr(artifact_uri, length(:old) + 1) "
                "WHERE substr(artifact_uri, 1, length(:old) + 1) = :old || '/'",
                {"root": root, "old": old},
            )


def _require_column(connection: sqlite3.Connection, database: Path, table: str, column: str) -> None:
    query = "SELECT 1 FROM pragma_table_info(?) WHERE name = ?"
    if not connection.execute(query, (table, column)).fetchone():
        raise InputError(
            f"The store has no column {table}.{column}, where Runner expects MLflow's artifact paths. "
            f"Use a store made by MLflow 3.18, or serve this one with `mlflow server`: {database}"
        )
