"""Write a set of image files as an LMDB database of Caffe's Datum records."""

import io
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import lmdb
import numpy as np
import simplejpeg
from PIL import Image

from runner import scratch
from runner.data.images.decode import check_size, open_image
from runner.data.sources.datum import encoded_datum, raw_datum
from runner.data.sources.files import FileSource
from runner.data.sources.source import BadImage
from runner.errors import InputError

COMMIT_BYTES = 32 * 2**20
MAX_KEY_BYTES = 511
MAX_JPEG_SIDE = 65500

Entry = tuple[bytes, bytes]


@dataclass(frozen=True)
class Packing:
    """The options of `python -m runner pack`."""

    short_side: int | None
    raw: bool
    quality: int
    shuffle_seed: int | None
    workers: int


def check_destination(destination: Path, overwrite: bool) -> None:
    try:
        if (destination / "data.mdb").exists():
            if not overwrite:
                raise InputError(f"{destination} is a database already. Choose another, or pass --overwrite.")
        elif destination.is_file() or any(destination.glob("[!.]*")):
            raise InputError(f"{destination} exists and is not an LMDB database. Choose another destination.")
    except OSError as error:
        raise InputError(
            f"Cannot use {destination}: {error.strerror}. Choose another destination."
        ) from error


def pack(
    source: FileSource, destination: Path, packing: Packing, overwrite: bool, advance: Callable[[], object]
) -> int:
    """Write the database and return its size in bytes. It is renamed into place only once it is complete."""
    check_destination(destination, overwrite)
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        beside = destination if destination.is_dir() else destination.parent  # On the same filesystem.
        with scratch.folder(beside, ".unfinished-pack-") as folder:
            file = folder / "unfinished"
            with closing(_entries(source, packing, advance)) as entries:
                _write(file, entries)
            check_destination(destination, overwrite)
            destination.mkdir(exist_ok=True)
            return file.replace(destination / "data.mdb").stat().st_size
    except (OSError, lmdb.Error) as error:
        raise InputError(
            f"Cannot write {destination}: {error}. Check its permissions and free space."
        ) from error


def _entries(
    source: FileSource, packing: Packing, advance: Callable[[], object]
) -> Generator[Entry, None, None]:
    order = np.arange(len(source))
    if packing.shuffle_seed is not None:
        np.random.default_rng(packing.shuffle_seed).shuffle(order)
    digits = max(8, len(str(len(source))))

    def entry(position: int, index: int) -> Entry:
        key = os.fsencode(f"{position:0{digits}d}_{source.relative_name(index)}")[:MAX_KEY_BYTES]
        file, label, _ = source.read(index)
        assert isinstance(file, bytes)
        try:
            return key, _datum(file, label, packing)
        except BadImage as error:
            raise InputError(f"{source.name(index)}: {error}") from error

    queue: deque[Future[Entry]] = deque()
    with ThreadPoolExecutor(packing.workers) as pool:
        for position, index in enumerate(order):
            queue.append(pool.submit(entry, position, int(index)))
            while len(queue) > (4 * packing.workers if position + 1 < len(order) else 0):
                yield queue.popleft().result()
                advance()


def _datum(file: bytes, label: int, packing: Packing) -> bytes:
    image = open_image(file, grey=False)
    side = packing.short_side or min(image.size)
    width, height = (length * side // min(image.size) for length in image.size)
    if (width, height) != image.size:
        check_size(height, width)
        image = image.resize((width, height), Image.Resampling.BICUBIC)
    elif not packing.raw and _colour_jpeg(file):
        return encoded_datum(file, label)
    pixels = np.asarray(image)
    if packing.raw:
        return raw_datum(pixels.transpose(2, 0, 1)[::-1], label)
    if max(width, height) > MAX_JPEG_SIDE:
        raise BadImage(f"at {width}x{height} it is too long for a JPEG. Crop it, or pass --raw.")
    return encoded_datum(simplejpeg.encode_jpeg(pixels, packing.quality, "RGB", "420"), label)


def _colour_jpeg(file: bytes) -> bool:
    """Return whether the file is an RGB JPEG, which can be stored without re-encoding.

    A grey JPEG cannot, because Caffe aborts on a grey image in a database of colour ones.
    """
    return file.startswith(b"\xff\xd8") and Image.open(io.BytesIO(file)).mode == "RGB"


def _write(file: Path, entries: Iterable[Entry]) -> None:
    with lmdb.open(str(file), subdir=False, lock=False, sync=False, mode=0o666, map_size=2**20) as database:
        pending: list[Entry] = []
        size = 0
        for entry in entries:
            pending.append(entry)
            size += len(entry[1])
            if size >= COMMIT_BYTES:
                _commit(database, pending)
                pending, size = [], 0
        _commit(database, pending)
        database.sync(True)


def _commit(database: lmdb.Environment, entries: list[Entry]) -> None:
    while True:
        try:
            with database.begin(write=True) as transaction:
                transaction.cursor().putmulti(entries, append=True)
            return
        except lmdb.MapFullError:
            database.set_mapsize(2 * database.info()["map_size"])
