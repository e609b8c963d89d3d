"""List a prototxt's fields with their line numbers.

Protobuf's own parser reports neither line numbers nor the unknown fields that it skips.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from google.protobuf import text_format

MAX_NESTING = 16


@dataclass
class Field:
    """One field of a prototxt: a scalar, or a block with child fields."""

    name: str
    line: int
    value: str = ""
    """The first token of a scalar."""
    children: list["Field"] = field(default_factory=list)

    def get(self, name: str) -> str:
        return next((child.value.strip("\"'") for child in self.children if child.name == name), "")


class _Tokens(text_format.Tokenizer):
    def __init__(self, text: str) -> None:
        self.line = 0
        super().__init__(self._counted(text))

    def error(self, problem: str) -> text_format.ParseError:
        return text_format.ParseError(problem, self.line)

    def _counted(self, text: str) -> Iterator[str]:
        for line in text.split("\n"):
            self.line += 1
            yield line


def outline(text: str) -> list[Field]:
    """Return the top-level fields. Raise protobuf's ParseError for bad syntax or too deep nesting."""
    return _fields(_Tokens(text), "", 0)


def _fields(tokens: _Tokens, closer: str, depth: int) -> list[Field]:
    if depth > MAX_NESTING:
        raise tokens.error(f"Blocks are nested more than {MAX_NESTING} deep.")
    found = []
    while not (tokens.TryConsume(closer) if closer else tokens.AtEnd()):
        if tokens.AtEnd():
            raise tokens.error(f'The file ends before a closing "{closer}".')
        line, name = tokens.line, tokens.ConsumeIdentifier()
        tokens.TryConsume(":")
        if not tokens.TryConsume("["):
            found.append(_value(tokens, name, line, depth))
        else:
            while not tokens.TryConsume("]"):
                found.append(_value(tokens, name, tokens.line, depth))
                tokens.TryConsume(",")
        if not tokens.TryConsume(","):
            tokens.TryConsume(";")
    return found


def _value(tokens: _Tokens, name: str, line: int, depth: int) -> Field:
    for opener, closer in ("{}", "<>"):
        if tokens.TryConsume(opener):
            return Field(name, line, children=_fields(tokens, closer, depth + 1))
    value = tokens.token
    if value.startswith(("'", '"')):
        tokens.ConsumeByteString()
    elif value[-1:].isalnum() or value.endswith((".", "_")):
        tokens.NextToken()
    else:
        raise tokens.error(f"Expected a value for {name}.")
    return Field(name, line, value)
