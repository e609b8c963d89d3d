"""Give this process a view of the machine in which it can change no file, and reach no network.

In a mount namespace of its own, every mount becomes read-only. An overlay then goes over each folder that
can take one, so that writes succeed and land in a folder of ours. A network namespace has only its own
loopback.
"""

import contextlib
import ctypes
import fcntl
import os
import socket
import stat
import struct
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

NEW_MOUNTS, NEW_HOST_NAME, NEW_USERS, NEW_NETWORK = 0x20000, 0x4000000, 0x10000000, 0x40000000
BIND, RECURSIVE, PRIVATE = 0x1000, 0x4000, 0x40000
MOUNT_SETATTR, AT_CWD, AT_RECURSIVE, READ_ONLY = 442, -100, 0x8000, 1
SET_INTERFACE_FLAGS, UP_AND_RUNNING = 0x8914, 0x41
NOT_FILES = (Path("/proc"), Path("/sys"), Path("/dev"))
SHARED_MEMORY = Path("/dev/shm")
UPPER, LOWER_PATH = "upper", "path"
"""In a numbered folder for each overlay: what was written, and a link to the folder that it covers."""

_libc = ctypes.CDLL(None, use_errno=True)


@dataclass(frozen=True)
class Isolation:
    """What an isolated process may still reach."""

    writes: Path
    """An empty folder, which receives what the process writes."""
    shared: Sequence[Path]
    """Folders of Runner's own, which it writes to directly."""
    has_network: bool
    is_localhost: bool
    """Whether to name the host `localhost`, for ranks that find each other by the host's name."""


def enter(isolation: Isolation) -> None:
    """Raise OSError if the kernel does not allow it. The process must have only one thread."""
    cwd = Path.cwd()
    flags = NEW_MOUNTS | (0 if isolation.has_network else NEW_NETWORK | NEW_HOST_NAME)
    needs_users = _libc.unshare(flags) != 0
    if needs_users:
        _unshare_as_user(flags)
    if not isolation.has_network:
        _start_loopback()
        if isolation.is_localhost:
            socket.sethostname("localhost")
    _mount("none", "/", None, RECURSIVE | PRIVATE)
    _cover_files(isolation, cwd, "userxattr" if needs_users else "redirect_dir=on,metacopy=off,index=off")
    os.chdir(cwd)  # The old working directory is beneath the overlay.


def _unshare_as_user(flags: int) -> None:
    user, group = os.geteuid(), os.getegid()
    _check(_libc.unshare(flags | NEW_USERS), "creating a user namespace")
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in maps.items():
        Path("/proc/self", name).write_text(text)


def _start_loopback() -> None:
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP_AND_RUNNING))


def _cover_files(isolation: Isolation, cwd: Path, options: str) -> None:
    mounts = {Path(each.mountpoint): each.opts.split(",") for each in psutil.disk_partitions(all=True)}
    folders = list(_coverable(Path("/"), mounts, is_writable=True))
    writable = [isolation.writes, *isolation.shared]
    for folder in writable:
        _mount(folder, folder, None, BIND)
    _set_read_only(Path("/"), True, AT_RECURSIVE)
    for folder in (Path("/proc"), *writable):
        _set_read_only(folder, False)
    handles = {folder: os.open(folder, os.O_PATH) for folder in writable}
    writes = Path(f"/proc/self/fd/{handles[isolation.writes]}")
    # An overlay does not show the mounts below it, and a user may not cover a folder that has any of root's.
    used = [each.resolve() for each in (cwd, Path.home(), Path(tempfile.gettempdir()))]
    for number, folder in enumerate(folders):
        try:
            _overlay(folder, writes / str(number), options, used)
        except OSError:
            if cwd.is_relative_to(folder):  # Any other just stays read-only.
                raise
    if SHARED_MEMORY.is_dir():  # Batches travel through it, so its writes must stay in memory.
        (writes / "memory").mkdir()
        _mount("tmpfs", writes / "memory", "tmpfs", 0)
        _overlay(SHARED_MEMORY.resolve(), writes / "memory/0", "userxattr", [])
    for folder in isolation.shared:
        _mount(f"/proc/self/fd/{handles[folder]}", folder, None, BIND)
    _mount("tmpfs", isolation.writes, "tmpfs", 0)  # An overlay refuses to show its own upper folder.
    for handle in handles.values():
        os.close(handle)


def _coverable(folder: Path, mounts: dict[Path, list[str]], is_writable: bool) -> Iterator[Path]:
    """Yield the largest writable folders that have no mount below them."""
    is_writable = "ro" not in mounts[folder] if folder in mounts else is_writable
    below = {each: flags for each, flags in mounts.items() if folder in each.parents}
    if not below:
        yield from [folder] if is_writable else []
        return
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        children = [Path(each.path) for each in entries if each.is_dir(follow_symlinks=False)]
        for child in children:
            yield from [] if child in NOT_FILES else _coverable(child, below, is_writable)


def _overlay(folder: Path, place: Path, options: str, used: list[Path]) -> None:
    upper, work = place / UPPER, place / "work"
    work.mkdir(parents=True)
    (place / LOWER_PATH).symlink_to(folder)
    # In a user namespace the kernel cannot copy up another user's folder, as on the way to one's own.
    inner = {each for path in used for each in (path, *path.parents) if each.is_relative_to(folder)}
    for each in sorted({folder, *filter(Path.is_dir, inner)}):
        (copy := upper / each.relative_to(folder)).mkdir()
        copy.chmod(stat.S_IMODE(each.stat().st_mode) | stat.S_IRWXU)
    lower = os.open(folder, os.O_PATH)
    try:
        layers = f"lowerdir=/proc/self/fd/{lower},upperdir={upper},workdir={work}"
        _mount("overlay", folder, "overlay", 0, f"{layers},{options}")
    finally:
        os.close(lower)


def _mount(source: Path | str, target: Path | str, kind: str | None, flags: int, options: str = "") -> None:
    words = os.fsencode(source), os.fsencode(target), kind and kind.encode()
    _check(_libc.mount(*words, ctypes.c_ulong(flags), options.encode()), f"mounting {kind or ''} on {target}")


def _set_read_only(folder: Path, is_read_only: bool, flags: int = 0) -> None:
    attributes = struct.pack("4Q", *((READ_ONLY, 0) if is_read_only else (0, READ_ONLY)), 0, 0)
    numbers = map(ctypes.c_long, (MOUNT_SETATTR, AT_CWD))
    returned = _libc.syscall(
        *numbers, os.fsencode(folder), ctypes.c_long(flags), attributes, ctypes.c_long(len(attributes))
    )
    _check(returned, f"making {folder} {'read-only' if is_read_only else 'writable'}")


def _check(returned: int, doing: str) -> None:
    if returned:
        number = ctypes.get_errno()
        raise OSError(number, f"{' '.join(doing.split())}: {os.strerror(number)}")
