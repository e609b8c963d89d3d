"""Find and mask the secrets in text: in addresses, and after a secret's name."""

import re
import shlex
from collections.abc import Iterable, Iterator

from runner.masking.names import HINTS, SHORTEST, is_secret, secret_variables

MASK = "***"
Span = tuple[int, int]

REFERENCE = re.compile(r"\$\\?\{(?:oc\.env\\?:\w+|[\w.]+)\\?\}")
"""An interpolation that names a variable or a key, with no default. A sweep's jobs have it escaped."""
_HOST_AND_PORT = r"(?:[\w-]{1,64}\.[\w.-]{1,256}|localhost):\d+/"
"""Any `@` after this is part of the path."""
_USER = r"(?:\$\\?\{[^}]*\}|\$(?!\\?\{)|[^/:\s$]){0,256}+"
"""A user name, which may be an interpolation such as `${oc.env:USER}`. The bounds keep a long line quick."""
_BY_FORM = [
    re.compile(rf"://(?!{_HOST_AND_PORT}){_USER}:(?P<secret>\S{{1,2048}})@"),
    # In running text, a number after the colon is taken for a port.
    re.compile(rf"://(?!\[){_USER}:(?!\d+(?:[/\s'\",;.:)]|$))(?P<secret>[^\n@]{{1,2048}}+)@"),
    re.compile(r"https?://(?P<secret>(?:\$\\?\{[^}]*\}|[^/:\s]){1,2048}):?@", re.IGNORECASE),
    re.compile(r"https?:/[^/:\s]{1,256}:(?P<secret>\S{1,2048})@"),  # An address that was taken for a path.
    re.compile(r"\bBearer (?![a-z]{1,19}(?![\w-]))(?P<secret>[\w.~+/=-]{8,})"),
    re.compile(r"\b(?P<secret>hf_[A-Za-z]{30,}|gh[pousr]_[A-Za-z0-9]{30,}|sk-[\w-]{40,})"),
]
_WHOLE_ADDRESS = re.compile(rf"\A[\w+.-]+://(?!{_HOST_AND_PORT}){_USER}:(?P<secret>.+)@", re.DOTALL)

_NAME = re.compile(
    rf"(?<![\w-])(?=[\w-]{{0,80}}?(?:{HINTS}))(?P<name>[\w-]{{1,120}}+)(?P<sign>=|['\"]?: ?|['\"], ?|[ ,])",
    re.IGNORECASE,
)
_QUOTED = r"'(?:\\.|[^'\\])*+'|\"(?:\\.|[^\"\\])*+\""
_BRACKETED = r"[\[{](?:[^\[\]{}]|[\[{][^\[\]{}]*+[\]}])*+[\]}]"
_VALUE = re.compile(rf"(?:{_QUOTED})(?:,(?:{_QUOTED}))*|{_BRACKETED}|(?:\$\{{[^}}]*\}}|[^\s'\"])+")
_IN_MAPPING = re.compile(rf"{_QUOTED}|{_BRACKETED}|(?:\$\{{[^}}]*\}}|[^,}}\n])+")
_IN_LIST = re.compile(rf"{_QUOTED}|[^,\]]+")
_IN_QUERY = re.compile(r"[^&;\s'\"]+")
_QUERY_NAMES = re.compile(r"key|pwd|sig|.*signature|\w*token", re.IGNORECASE)
_KEY = r"['\"]?[+~]*[\w./@-]+="
_OVERRIDE = re.compile(
    rf"(?:\A|(?<=[ ,]))(?P<key>{_KEY})(?P<value>(?:{_QUOTED})?.*?)(?=[ ,]{_KEY}|\Z)", re.DOTALL
)


def masked(text: str) -> str:
    """Mask running text, such as a message."""
    return _replaced(text, _in_text(text))


def masked_value(value: str) -> str:
    """Mask one value. If it is an address, its password runs to its last `@`, whatever it contains."""
    return _replaced(value, _in_value(value))


def masked_override(text: str) -> str:
    """Mask `KEY=VALUE`, or several of them. A value runs to the next key, whatever it contains."""
    spans = list(_in_text(text))
    for found in _OVERRIDE.finditer(text):
        start, end = found.span("value")
        is_in_shell_quotes = found["key"][0] in "'\"" and found["value"].endswith(found["key"][0])
        if _is_secret_text(found["key"], found["value"]):
            spans.append((start, end - is_in_shell_quotes))
    masked_text = _replaced(text, spans)
    return without_variables(masked_text) if ".args" in text or "env_set" in text else masked_text


def without_variables(text: str) -> str:
    """Mask the values of this process's secret variables."""
    for value in secret_variables().values() if len(text) >= SHORTEST else ():
        text = text.replace(value, MASK)
    return text


def masked_command(arguments: Iterable[str]) -> str:
    """Return Runner's command line. Each word is masked first, as quoting it may split a secret."""
    return shlex.join(["python", "-m", "runner", *map(masked_override, arguments)])


def secrets_in(value: str) -> list[str]:
    """Return the parts that `masked_value` hides, or has hidden."""
    return [value[start:end] for start, end in _merged(value, _in_value(value))]


def is_reference(text: str) -> bool:
    """Whether the text only says where a secret is, as `${oc.env:NAME}` does."""
    rest, references = REFERENCE.subn("", text)
    return bool(references and re.fullmatch(r"['\"]?(?:Bearer |Basic |token )?[:,\[\] ]*['\"]?", rest))


def _in_value(value: str) -> Iterator[Span]:
    if found := _WHOLE_ADDRESS.match(value):
        yield found.span("secret")
    yield from _in_text(value)


def _in_text(text: str) -> Iterator[Span]:
    for pattern in _BY_FORM:
        yield from (found.span("secret") for found in pattern.finditer(text))
    done = 0
    for found in _NAME.finditer(text):
        if found.start() >= done and (span := _after_name(text, found)):
            yield span
            done = span[1]


def _after_name(text: str, name: re.Match[str]) -> Span | None:
    before, sign = text[max(name.start() - 8, 0) : name.start()], name["sign"]
    key = f"env_set.{name['name']}" if before == "env_set." else name["name"]
    is_in_query = sign == "=" and before.endswith(("?", "&", ";"))
    if is_in_query and _QUERY_NAMES.fullmatch(key):
        return value.span() if (value := _IN_QUERY.match(text, name.end())) else None
    if not _is_secret_text(key, MASK):
        return None
    is_option = key.startswith("--") and not text.startswith("-", name.end())
    if is_in_query:
        value = _IN_QUERY.match(text, name.end())
    elif sign == "=" or (sign == " " and is_option):
        value = _VALUE.match(text, name.end())
    elif "," in sign and is_option:
        value = _IN_LIST.match(text, name.end())
    elif ":" in sign and (not before or before.endswith(("{", ",", ", ", "'", '"'))):
        value = _IN_MAPPING.match(text, name.end())
    else:
        return None
    return value.span() if value and _is_secret_text(key, value[0]) else None


def _is_secret_text(key: str, value: str) -> bool:
    name = key.upper() if "env_set." in key else key
    return is_secret(name, [] if re.fullmatch(_BRACKETED, value) else value.strip("'\" "))


def _merged(text: str, spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if start == end or is_reference(text[start:end]):
            continue
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _replaced(text: str, spans: Iterable[Span]) -> str:
    ends = [0, *(end for span in _merged(text, spans) for end in span), len(text)]
    return MASK.join(text[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True))
