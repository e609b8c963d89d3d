"""Tell from a key's name whether its value is a secret. In a model's config, most tokens are not."""

import functools
import re
from typing import Literal

HINTS = "token|key|pass|pw|secret|credential|auth|cookie|webhook|sig"
"""Every secret's name contains one of these."""

Sort = Literal["password", "key", "token"]

_VOCABULARY = (
    "pad|padding|bos|eos|sos|eot|sep|cls|class|mask|unk|unknown|blank|start|end|stop|special|delimiter|"
    "image|video|audio|speech|text|reg|register|dist|pool|global|first|last|next|new|per"
)
_SERVICE = (
    "auth|oauth|access|api|app|secret|private|license|account|client|storage|signing|encryption|ssh|"
    "bearer|refresh|hf|hub|wandb|openai|aws|s3"
)
_SORTS: list[tuple[str, Sort | None]] = [
    (r".*_(file|path|dir|name|type|size|dim|length|len|index|idx|count|limit|env)", None),
    (rf".*token_ids?|(.*_)?({_VOCABULARY})_token|pwd|oldpwd", None),
    (
        r".*(password|passwd|passphrase).*|.*_pwd|(.*_)?(db|sql|ftp|smtp|proxy|user|admin)_(pass|pw)",
        "password",
    ),
    (r"(.*_)?(secrets|credentials?|auth|authorization|cookies?|webhook(_url)?)", "key"),
    (rf"(.*_)?({_SERVICE})_?(key|token|secret)s?(_.*)?", "key"),
    (r"(.*_)?(token|secret)", "token"),
]
"""The first pattern that matches a name, written as lower_case_words, decides."""
_IN_VARIABLE = re.compile(r"(.*_)?(\w*token|key|secret|pw|pass|credentials)(_.*)?")
"""An environment variable's name is read more widely, because few of those are a model's settings."""
_NO_VALUE = re.compile(r"true|false|null|none|\?\?\?|", re.IGNORECASE)
_SETTING = re.compile(r"-?\d{1,7}|-?\d*\.\d+(e-?\d+)?|<.*>|\[.*\]")
"""A small number, or a vocabulary's token such as `<pad>`."""


def is_secret(name: str, value: object) -> bool:
    """A name in capitals is taken for that of an environment variable."""
    if not (sort := _sort(name)):
        return False
    if isinstance(value, dict | list | tuple):
        return sort != "token"  # A model's input may be called `token` or `secret`.
    text = str(value)
    return not _NO_VALUE.fullmatch(text) and (sort == "password" or not _SETTING.fullmatch(text))


@functools.lru_cache(maxsize=4096)
def _sort(name: str) -> Sort | None:
    last = name.rpartition(".")[2][-120:]
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[^A-Za-z0-9]+", "_", last).strip("_").lower()
    for pattern, sort in _SORTS:
        if re.fullmatch(pattern, words):
            return sort
    return "key" if last.isupper() and _IN_VARIABLE.fullmatch(words) else None
