"""A script changes no file and reaches no server, also when Runner is killed."""

import contextlib
import hashlib
import os
import signal
import socket
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from runner.benchmarks.script import isolation, written_files
from runner.errors import InputError, ScriptFailed
from tests.scripts.support import LOOP, MODEL, PYTHON, printed, timed, write
from tests.support import HANG_S, started

pytestmark = pytest.mark.slow

WRITES = """
import mmap, shutil, subprocess
torch.save(model, "best.pt")
open("log.txt", "a").write("more")
os.remove("old.txt")
os.replace("renamed.txt", "new.txt")
shutil.rmtree("runs")
os.chmod("script.sh", 0o600)
subprocess.run("echo shell > by_shell.txt", shell=True, check=True)
with open("mapped.bin", "r+b") as file:
    mmap.mmap(file.fileno(), 0)[:3] = b"new"
for path in sys.argv[1:]:
    open(path, "w").write("new")
assert open("log.txt").read() == "oldmore" and not os.path.exists("old.txt")
"""
FILES = (
    "best.pt",
    "log.txt",
    "old.txt",
    "renamed.txt",
    "runs/1/events",
    "script.sh",
    "by_shell.txt",
    "mapped.bin",
)


def project(folder):
    for name in FILES:
        write(folder, "old", name=name)
    return folder


def state(folder):
    paths = (each for each in folder.rglob("*") if "outputs" not in each.relative_to(folder).parts)
    return {
        each: (
            each.stat().st_mode,
            each.is_file() and (each.stat().st_mtime_ns, hashlib.sha256(each.read_bytes()).digest()),
        )
        for each in paths
    }


def test_no_way_of_writing_changes_a_file_and_what_was_written_is_in_the_runs_folder(tmp_path):
    folder, outside = project(tmp_path / "a project, with: signs"), tmp_path / "outside.txt"
    outside.write_text("old")
    write(folder, MODEL, WRITES, LOOP)
    before = state(tmp_path)
    with tempfile.NamedTemporaryFile(dir="/dev/shm") as in_memory:
        timed(folder, "benchmark.profile=true", words=[*PYTHON, str(outside), in_memory.name])
        assert state(tmp_path) == before and in_memory.read() == b""
    kept = folder / "outputs/run/script_files"
    assert (kept / "log.txt").read_text() == "oldmore" and (kept / "best.pt").stat().st_size > 100
    assert (kept / "_elsewhere" / outside.relative_to("/")).read_text() == "new"
    assert list((folder / "outputs/run").glob(".*")) == []


def test_a_script_reaches_no_server_unless_it_is_allowed_to(tmp_path, monkeypatch):
    monkeypatch.setenv("WANDB_MODE", "online")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{address[1]}")
        shown = "print(os.environ['WANDB_MODE'], os.environ.get('MLFLOW_TRACKING_URI'))\n"
        write(tmp_path, LOOP, shown, f"import socket\nsocket.create_connection({address})")
        with pytest.raises(ScriptFailed, match=r"no network here.*benchmark\.network=true"):
            timed(tmp_path)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
        timed(tmp_path, "benchmark.network=true")
        server.accept()[0].close()
    assert printed(tmp_path).count("offline None") == 2


def test_where_it_cannot_be_isolated_a_script_runs_only_if_the_user_says_so(tmp_path):
    refusal = OSError(1, "creating a user namespace: Operation not permitted")
    write(tmp_path, "open('ran.txt', 'w')\n", LOOP)
    with pytest.raises(InputError, match=r"Operation not permitted.*benchmark\.isolate=false"):
        timed(tmp_path, isolation_error=refusal)
    assert not (tmp_path / "ran.txt").exists()
    assert (
        timed(tmp_path, "benchmark.isolate=false", isolation_error=refusal).environment["isolated"] is False
    )
    assert (tmp_path / "ran.txt").exists()


def test_a_user_without_privileges_is_isolated_too():
    with tempfile.TemporaryDirectory() as name:
        (top := Path(name)).chmod(0o755)
        (writes := (folder := top / "own") / "writes").mkdir(parents=True)
        (folder / "best.pt").write_text("old")
        user = os.geteuid() or 65534
        for each in (folder, writes, folder / "best.pt"):
            os.chown(each, user, -1 if os.geteuid() else user)
        if (pid := os.fork()) == 0:
            try:
                if not os.geteuid():
                    os.setgroups([])
                    os.setgid(user)
                    os.setuid(user)
                    isolation._libc.prctl(4, 1, 0, 0, 0)  # It may write to its own /proc again.
                os.chdir(folder)
                os.environ["HOME"] = str(folder)
                isolation.enter(isolation.Isolation(writes, [], has_network=False, is_localhost=True))
                Path("best.pt").write_text("new")
                os._exit(0)
            finally:
                os._exit(1)
        assert os.waitpid(pid, 0)[1] == 0 and (folder / "best.pt").read_text() == "old"
        with contextlib.chdir(folder):
            written_files.collect(writes, folder / "kept")
        assert (folder / "kept/best.pt").read_text() == "new" and not writes.exists()


def wait_for(condition):
    deadline = time.monotonic() + HANG_S
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def test_a_killed_runner_leaves_the_files_as_they_were_and_no_process(tmp_path):
    detached = "subprocess.Popen(['sleep', '999'], start_new_session=True).pid"
    write(
        project(tmp_path),
        MODEL,
        WRITES,
        f"print('pids', os.getpid(), {detached})\nwhile True: train_step(x, y)",
    )
    before, log = state(tmp_path), tmp_path / "outputs/run/worker.log"
    with started(
        tmp_path, "hydra.run.dir=outputs/run", "budget_s=null", "--", sys.executable, "train.py"
    ) as (runner, _):
        pids = wait_for(lambda: log.exists() and log.read_text().partition("pids")[2].split())
        os.kill(runner.pid, signal.SIGKILL)
        wait_for(lambda: not any(psutil.pid_exists(int(pid)) for pid in pids))
        wait_for(lambda: not list(log.parent.glob(".script-*")))
    assert state(tmp_path) == before and (log.parent / "script_files/log.txt").read_text() == "oldmore"
