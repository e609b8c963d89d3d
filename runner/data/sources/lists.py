"""`dataset=list`: a text file of `file label` lines, as Caffe's tools take."""

import os
from pathlib import Path

from runner.data.sources.files import FileSource
from runner.data.sources.list_file import entries
from runner.errors import InputError


def open_list(root: Path, listing: Path, split_note: str) -> FileSource:
    in_any_locale = ((os.fsdecode(name.encode()), label) for name, label in entries(listing))
    source = FileSource(root, in_any_locale, labelled=True)
    if not len(source):
        raise InputError(f"{listing} names no images. Give it one `file label` line for each.")
    if (missing := source.first_missing()) is not None:
        raise InputError(
            f"{listing} names {source.relative_name(missing)!r}, but there is no file "
            f"{source.name(missing)}. Names are taken from {root}: check that folder and the list."
        )
    source.description = f"list {listing} ({split_note})"
    return source
