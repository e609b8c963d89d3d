"""Tracking addresses that hold a login: how to send one, show one and compare two."""

import os
import re
from urllib.parse import quote, unquote_to_bytes

from runner import masking

_LOGIN = re.compile(r"([\w+.-]+://)([^/:]*)(?::(.*))?@(.*)", re.DOTALL)
"""The scheme, the user, the password and the rest. The password runs to the last `@`."""
_HOST_THEN_PATH = re.compile(
    r"[\w+.-]+://(?:([^/:]*)(?::([^/]*))?@)?((?:[\w-]+\.[\w.-]+|localhost)(?::\d+)?/.*)"
)
"""An address with a plain host name. Any `@` after that is part of the path."""


def is_server(uri: str) -> bool:
    return uri.startswith(("http://", "https://"))


def encoded(uri: str) -> str:
    """Percent-encode the login, so that any character in it reaches the server. `%20` stays a space."""
    if not (parts := _split(uri)):
        return uri
    scheme, user, password, rest = parts
    has_other_login = os.environ.get("MLFLOW_TRACKING_PASSWORD") or os.environ.get("MLFLOW_TRACKING_TOKEN")
    if password is None and is_server(uri) and not has_other_login:
        password = ""  # Otherwise requests would drop the token of `http://TOKEN@host`.
    login = [unquote_to_bytes(os.fsencode(part)) for part in (user, password) if part is not None]
    # requests sends a login as Latin-1, so it gets one character for each byte.
    quoted = [quote(part.decode("latin-1") if is_server(uri) else part, safe="") for part in login]
    return f"{scheme}{':'.join(quoted)}@{rest}"


def shown(uri: str) -> str:
    """Return the address with its secrets masked."""
    if parts := _split(uri):
        scheme, user, password, rest = parts
        login = f"{user}:{masking.MASK}" if password else masking.MASK if is_server(uri) else user
        uri = f"{scheme}{login}@{rest}"
    return masking.masked(uri)


def without_login(uri: str) -> str:
    return f"{parts[0]}{parts[3]}" if (parts := _split(uri)) else uri


def hide_login(text: str, uri: str) -> str:
    """Remove this address's login from a library's message, and mask any other."""
    for _, user, password, _ in filter(None, map(_split, (encoded(uri), uri))):
        text = text.replace(f"{user}@" if password is None else f"{user}:{password}@", "")
    return masking.masked(text)


def same(one: str, other: str) -> bool:
    """Return whether two addresses differ in no more than their logins, masked or not."""
    return len({masking.masked(without_login(uri)).rstrip("/") for uri in (one, other)}) == 1


def _split(uri: str) -> tuple[str, str, str | None, str] | None:
    if not (found := _LOGIN.fullmatch(uri)):
        return None
    if plain := _HOST_THEN_PATH.fullmatch(uri):
        return None if plain[1] is None else (found[1], plain[1], plain[2], plain[3])
    return found[1], found[2], found[3], found[4]
