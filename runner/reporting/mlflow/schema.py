"""Refuse a database that another version of MLflow made.

MLflow would migrate an older one as it opens it, and the MLflow that made it could then no longer read it.
"""

import functools
import re
import shlex

from runner.errors import InputError
from runner.reporting.mlflow import addresses


def is_database(uri: str) -> bool:
    return bool(re.match(r"(sqlite|postgresql|mysql|mssql)(\+\w+)?://", uri))


def check(uri: str) -> None:
    """Raise InputError unless the database has this MLflow's schema, or none yet. Change nothing."""
    import mlflow
    import sqlalchemy
    from alembic.migration import MigrationContext
    from mlflow.store.db.utils import create_sqlalchemy_engine

    engine = create_sqlalchemy_engine(addresses.encoded(uri))
    try:
        with engine.connect() as connection:
            revision = MigrationContext.configure(connection).get_current_revision()
            in_use = sqlalchemy.inspect(connection).has_table("experiments")
    finally:
        engine.dispose()
    latest, *older = _revisions()
    if revision == latest or not in_use:
        return
    if revision is None or revision in older:
        raise InputError(
            f"An older MLflow made it, and could no longer open it if MLflow {mlflow.__version__} did, so it "
            "is left unchanged. Pass another tracking.uri, such as the older MLflow's server, or back "
            f"the store up and run `mlflow db upgrade {shlex.quote(addresses.shown(uri))}`."
        )
    raise InputError(
        f"MLflow {mlflow.__version__} does not know its schema ({revision}), so a newer MLflow made it. "
        "Upgrade MLflow, or pass another tracking.uri."
    )


@functools.cache
def _revisions() -> list[str]:
    """Return the ids of the schemas that this MLflow knows, newest first."""
    from alembic.script import ScriptDirectory
    from mlflow.store import db_migrations

    return [script.revision for script in ScriptDirectory(db_migrations.__path__[0]).walk_revisions()]
