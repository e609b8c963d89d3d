"""`python -m runner pack SOURCE DEST`: pack image files into an LMDB database that Caffe can also read."""

import argparse
import os
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from runner.errors import InputError

if TYPE_CHECKING:
    from runner.data.sources.files import FileSource


def main(argv: list[str]) -> int:
    arguments = _parser().parse_args(argv)
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from runner.data.sources.packing import Packing, check_destination, pack

    destination = arguments.dest.expanduser().absolute()
    check_destination(destination, arguments.overwrite)
    source = _source(arguments.source.expanduser().absolute(), arguments.list, arguments.split)
    seed = arguments.seed if arguments.shuffle else None
    packing = Packing(arguments.resize, arguments.raw, arguments.quality, seed, arguments.workers)
    console = Console(stderr=True)
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as progress:
        task = progress.add_task("packing", total=len(source))
        size = pack(source, destination, packing, arguments.overwrite, lambda: progress.advance(task))
    print(
        f"Packed {len(source):,} images from {source.description} into {destination} ({size / 1e6:,.1f} MB)."
    )
    if not source.labelled:
        print("There is only one class folder, so every label is 0. For other labels, pass --list FILE.")
    print(f"Use it with: dataset=lmdb {_override(destination)}")
    return 0


def _override(destination: Path) -> str:
    """Return the `dataset.path` override, quoted for Hydra (a comma would mean a sweep) and for the shell."""
    from hydra.core.override_parser.types import Quote, QuotedString

    value = str(destination)
    if re.search(r"[^\w/. -]", value, re.ASCII):
        value = QuotedString(value, Quote.double).with_quotes()
    return shlex.quote(f"dataset.path={value}")


def _source(path: Path, listing: Path | None, split: str | None) -> "FileSource":
    from runner.data.sources import folder_layout, folders, lists

    if not path.is_dir():
        raise InputError(
            f"{path} is not a folder. SOURCE is the images' folder; a list file goes after --list."
        )
    if listing:
        return lists.open_list(path, listing.expanduser(), "labels as listed")
    if not split and (named := folder_layout.split_folders(path)):
        raise InputError(f"{path} has the splits {', '.join(named)}. Pack each in turn: --split {named[0]}.")
    if split and not (path / split).is_dir():
        raise InputError(f"{path} has no folder {split}. Check --split.")
    source = folders.open_folder(path, split, training=False) if split else folders.read_tree(path, "one set")
    if not source.labelled and not all("/" in source.relative_name(n) for n in range(len(source))):
        raise InputError(
            f"{path / (split or '')} is not sorted into class folders, so its images have no "
            "labels. Name them and their labels in a file, and pass --list FILE."
        )
    return source


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m runner pack",
        description="Pack a tree of class folders, or images with a list file, into an LMDB database.",
    )
    add = parser.add_argument
    add("source", type=Path, metavar="SOURCE", help="the folder of class folders, or of the listed images")
    add("dest", type=Path, metavar="DEST", help="the database's folder")
    labels = parser.add_mutually_exclusive_group()
    labels.add_argument("--list", type=Path, metavar="FILE", help="lines of `file label`, relative to SOURCE")
    labels.add_argument("--split", metavar="NAME", help="pack SOURCE/NAME, with the labels of SOURCE/train")
    add(
        "--resize",
        type=_int_between(1, 8192),
        metavar="PIXELS",
        help="resize each image's short side to this",
    )
    add("--shuffle", action="store_true", help="store the images in a random order")
    add("--seed", type=_int_between(0, 2**32 - 1), default=0, help="seed for --shuffle (default: 0)")
    add("--raw", action="store_true", help="store pixels, not JPEG files")
    add(
        "--quality",
        type=_int_between(1, 100),
        default=90,
        help="JPEG quality of re-encoded images (default: 90)",
    )
    cores = len(os.sched_getaffinity(0))
    add(
        "--workers",
        type=_int_between(1, 1024),
        default=cores,
        help="encoding threads (default: one for each core)",
    )
    add("--overwrite", action="store_true", help="replace a database at DEST, once the new one is complete")
    return parser


def _int_between(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} to {most}")
        return int(text)

    return parse
