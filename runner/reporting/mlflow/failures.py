"""Say why a call to MLflow failed, and what to do about it."""

import re
import sqlite3
from dataclasses import dataclass

from runner.errors import InputError, shortened
from runner.reporting.mlflow import addresses
from runner.result.store import DISK_FULL

CUT_OFF = (
    "The server answers, but this upload was cut off. It may be too large: raise the size limit of the "
    "server or its proxy, or MLFLOW_HTTP_REQUEST_TIMEOUT."
)
_STATUS_IN_TEXT = re.compile(r"failed with error code (\d{3})|too many (\d{3}) error responses")
_LOGIN = (
    "Put the right login in the address, or in MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD, "
    "or in MLFLOW_TRACKING_TOKEN."
)
_BY_STATUS = {
    401: ("The server refused the login", _LOGIN),
    403: ("The server denied access", "Use a login that may write to this experiment."),
    404: ("The server does not know the request", "Check that tracking.uri is an MLflow server's address."),
    413: (
        "The upload is too large for the server",
        "Raise the size limit of the server or its proxy, such as nginx's client_max_body_size.",
    ),
    429: ("The server is getting too many requests", "Wait for a while."),
}
_WORDS = {
    401: r"\b401\b|unauthori[sz]ed|unauthenticated",
    403: r"\b403\b|forbidden",
    413: r"\b413\b|too large",
}


@dataclass(frozen=True)
class Failure:
    """The cause and the remedy of a failed call to MLflow, in whole sentences and without any password."""

    message: str
    unreachable: bool = False
    timed_out: bool = False


def no_answer(seconds: float) -> Failure:
    return Failure(f"It could not be reached: no answer in {seconds:g} s.", unreachable=True, timed_out=True)


def explain(error: Exception, uri: str) -> Failure:
    if isinstance(error, InputError):
        return Failure(str(error))
    chain = _chain(error)
    reason = _reason(chain[-1], uri)
    if any(map(_is_disk_full, chain)):
        return Failure(f"The disk is full ({reason}). Free some space.")
    if any(type(each) is sqlite3.DatabaseError for each in chain):
        return Failure(f"The store is damaged ({reason}). Move it away, and `sync` will build a new one.")
    if any(isinstance(each, sqlite3.OperationalError) for each in chain):
        return Failure(
            f"SQLite cannot use the file: {reason}. Check its permissions, and who else has it open."
        )
    if addresses.is_server(uri) and (status := _http_status(chain)):
        if status in _BY_STATUS:
            cause, remedy = _BY_STATUS[status]
            return Failure(f"{cause} (HTTP {status}). {remedy}")
        if status in (502, 503, 504):
            return Failure(f"It could not be reached: HTTP {status}. Check that it is running.", True)
        return Failure(f"The server answered HTTP {status}: {reason}. Its log has the reason.")
    if any(map(_is_connection_error, chain)):
        message = f"It could not be reached: {reason}. Check the address, and that the server is running."
        return Failure(message, unreachable=True, timed_out=is_timeout(error))
    return Failure(f"{reason}.")


def is_timeout(error: Exception) -> bool:
    return any(isinstance(each, TimeoutError) for each in _chain(error))


def _chain(error: BaseException) -> list[BaseException]:
    """Return the error and its causes, the first cause last."""
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    return chain


def _reason(error: BaseException, uri: str) -> str:
    return shortened(addresses.hide_login(str(error), uri), 300) or type(error).__name__


def _is_disk_full(error: BaseException) -> bool:
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE)
    return isinstance(error, OSError) and error.errno in DISK_FULL


def _is_connection_error(error: BaseException) -> bool:
    import requests
    from sqlalchemy.exc import OperationalError

    return isinstance(
        error, ConnectionError | TimeoutError | requests.ConnectionError | requests.Timeout | OperationalError
    )


def _http_status(chain: list[BaseException]) -> int | None:
    import requests
    from mlflow.exceptions import RestException

    for error in chain:
        if isinstance(error, requests.HTTPError) and error.response is not None:
            return error.response.status_code
        if isinstance(error, RestException):
            # MLflow drops the status of an answer in JSON, and a proxy's JSON has no error code of MLflow's.
            named = (status for status, words in _WORDS.items() if re.search(words, str(error), re.I))
            return next(named, None) if error.error_code == "INTERNAL_ERROR" else error.get_http_status_code()
        if found := _STATUS_IN_TEXT.search(str(error)):
            return int(found[1] or found[2])
    return None
