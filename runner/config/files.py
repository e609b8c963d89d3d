"""Find and read config files as users save them. It imports nothing heavy, because `list` uses it."""

import re
from pathlib import Path

SUFFIXES = (".yaml", ".yml", ".YAML", ".YML")
"""If one name has several, the first is used."""
_BEFORE_CONTENT = re.compile(r"\s*(?:%.*|(?:---)?\s*(?:#\s*(?P<comment>.*?))?)\s*")
"""A blank line, a comment, a YAML directive or the `---` that starts a document."""


def find(folder: Path, name: str) -> Path | None:
    """Return the config file with this name, which may be given with or without its suffix."""
    candidates = [name] if name.endswith(SUFFIXES) else [name + suffix for suffix in SUFFIXES]
    return next((folder / each for each in candidates if (folder / each).is_file()), None)


def in_folder(folder: Path) -> list[Path]:
    return sorted(file for file in folder.glob("*") if file.suffix in SUFFIXES and file.is_file())


def opening_comments(text: str) -> list[str]:
    """Return the text of each comment that comes before the file's first key."""
    comments = []
    for line in text.splitlines():
        if not (match := _BEFORE_CONTENT.fullmatch(line)):
            break
        comments += [match["comment"]] if match["comment"] else []
    return comments


def package(text: str) -> str | None:
    """Return the NAME of a `# @package NAME` line, which says where in the config the file's keys go."""
    matches = (re.match(r"@package\s+(\S+)", comment) for comment in opening_comments(text))
    return next((match[1] for match in matches if match), None)
