"""Keep passwords and tokens out of logs and results."""

import re
import shlex
from collections.abc import Iterable
from typing import Any

MASK = "***"
_USER = r"(?:\$\{[^}]*\}|\$(?!\{)|[^/:\s$])*"
"""A user name, which may be an interpolation such as `${oc.env:USER}`."""
_PASSWORD = re.compile(rf"(://{_USER}:)\S+(?=@)")
_PASSWORD_WITH_SPACES = re.compile(rf"(://(?!\[){_USER}:)(?!\d+(?:[/\s'\",;.:)]|$))[^\n@]+(?=@)")
"""In running text, a number after the colon is taken for a port."""
_WHOLE_ADDRESS = re.compile(rf"^([\w+.-]+://{_USER}:).+(?=@)", re.DOTALL)
_TOKEN_AS_USER = re.compile(rf"(https?://)(?!@){_USER}(?=:?@)", re.IGNORECASE)
_IN_QUERY = re.compile(r"([?&;](?:password|pwd|\w*token|api_?key)=)[^&;\s'\"]+", re.IGNORECASE)
_SECRET_NAME = r"(?:\w*_)?(?:TOKEN|PASSWORD|PASSWD|PW|SECRET|KEY|CREDENTIALS)(?:_\w*)?"
_IN_OVERRIDE = re.compile(rf"(env_set\.{_SECRET_NAME}=)(?:'[^']*'|\"[^\"]*\"|[^\s'\"]+)", re.IGNORECASE)


def masked(text: str) -> str:
    """Return the text with `***` for the secret in every URL and in every `env_set` override."""
    for pattern in (_PASSWORD, _PASSWORD_WITH_SPACES, _TOKEN_AS_USER, _IN_QUERY, _IN_OVERRIDE):
        text = pattern.sub(rf"\g<1>{MASK}", text)
    return text


def masked_command(arguments: Iterable[str]) -> str:
    """Return Runner's command line. Each word is masked first, as quoting it may split a secret."""
    return shlex.join(["python", "-m", "runner", *map(masked, arguments)])


def masked_value(value: str) -> str:
    """Mask one value. If it is a URL, its password runs to its last `@`, whatever it contains."""
    return masked(_WHOLE_ADDRESS.sub(rf"\g<1>{MASK}", value))


def masked_variables(variables: dict[str, Any]) -> dict[str, Any]:
    """Mask the environment variables whose names mark them as secret, and the URLs in the others."""
    return {
        name: MASK if re.fullmatch(_SECRET_NAME, name, re.IGNORECASE) else masked_config(value)
        for name, value in variables.items()
    }


def masked_config(config: Any) -> Any:
    """Mask every value in a tree of mappings and lists."""
    if isinstance(config, dict):
        return {
            key: masked_variables(value) if key == "env_set" and value else masked_config(value)
            for key, value in config.items()
        }
    if isinstance(config, list):
        return [masked_config(each) for each in config]
    return masked_value(config) if isinstance(config, str) else config
