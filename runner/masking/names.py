"""Tell from a key's name whether its value is a secret. In a model's config, most tokens are not."""

import functools
import os
import re
from typing import Literal

HINTS = "token|key|pass|pw|secret|credential|auth|cookie|webhook|sig"
"""Every secret's name contains one of these."""
SHORTEST = 6
"""A shorter value would be found in ordinary words, so it is masked only after its name or in its address."""

Sort = Literal["password", "key", "doubtful"]
"""Any value is a password. A key is no small number, and under a doubtful name no plain word is a secret."""

_VOCABULARY = (
    "pad|padding|bos|eos|sos|eot|sep|cls|class|mask|unk|unknown|blank|start|end|stop|special|delimiter|"
    "image|video|audio|speech|text|reg|register|dist|pool|global|first|last|next|new|per"
)
_SERVICE = (
    "auth|oauth|access|api|app|secret|private|license|account|client|subscription|signing|encryption|ssh|"
    "bearer|refresh|hf|hub|wandb|openai|aws|s3"
)
_SORTS: list[tuple[str, Sort | None]] = [
    (r".*_(file|path|dir|name|type|size|dim|length|len|index|idx|count|limit|env)", None),
    (rf".*token_ids?|(.*_)?({_VOCABULARY})_token", None),
    (
        r".*(password|passwd|passphrase).*|(.*_)?(pwd|(db|sql|ftp|smtp|proxy|user|admin)_(pass|pw))",
        "password",
    ),
    (r"(.*_)?(secrets?|credentials?|authorization|cookies?|webhook(_url)?)", "key"),
    (rf"(.*_)?({_SERVICE})_?(key|token|secret)s?(_.*)?", "key"),
]
"""The first pattern that matches a name, written as lower_case_words, decides."""
_OF_ARGUMENTS: list[tuple[str, Sort]] = [(r"(.*_)?(token|auth)|pass", "doubtful")]
_OF_VARIABLES: list[tuple[str, Sort]] = [
    (r".*token|(.*_)?(key|pw)", "key"),
    (r"(.*_)?((token|key|secret|credentials)_.*|pass|auth)", "doubtful"),
]
"""An environment variable's name is read more widely, because few of those are a model's settings."""
_NO_VALUE = r"(?i:true|false|null|none)|\?\?\?|"
_SETTING = rf"{_NO_VALUE}|-?\d{{1,7}}|-?\d*\.\d+(e-?\d+)?|<.*>|\[.*\]"
_HARMLESS = {
    "password": re.compile(_NO_VALUE),
    "key": re.compile(_SETTING),
    "doubtful": re.compile(rf"{_SETTING}|\d+|(?!.*(secret|pass|token))[a-z_]{{1,10}}"),
}


def is_secret(name: str, value: object) -> bool:
    """A name in capitals is taken for that of an environment variable."""
    if not (sort := _sort(name)):
        return False
    if isinstance(value, dict | list | tuple):  # A model's input may be called `token` or `secret`.
        return not name.rstrip("=").endswith(("token", "secret"))
    return not _HARMLESS[sort].fullmatch(str(value))


def secret_variables() -> dict[str, str]:
    """Return the variables that surely hold a secret, which a shell may have put in an argument."""
    return {
        name: value
        for name, value in os.environ.items()
        if len(value) >= SHORTEST and not value.startswith("/") and is_secret(name.lower(), value)
    }


@functools.lru_cache(maxsize=4096)
def _sort(name: str) -> Sort | None:
    last = name.rpartition(".")[2][-120:]
    if last.strip("-=") in ("PWD", "OLDPWD") or name.strip("=") == "KEY":  # As in "KEY=VALUE".
        return None
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[^A-Za-z0-9]+", "_", last).strip("_").lower()
    sorts = [*_SORTS, *(_OF_VARIABLES if last.isupper() else _OF_ARGUMENTS)]
    return next((sort for pattern, sort in sorts if re.fullmatch(pattern, words)), None)
