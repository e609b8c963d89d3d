"""The engine cache heals, keeps to its limit, and says what stopped it from being written."""

import contextlib
import os
import resource
import signal
import time

import pytest
import torch

from runner.errors import InputError
from runner.runtime import engine_cache, full_disk
from runner.runtime.engines.conversion import child_process, onnx_export
from runner.workers.child.failures import ending_of
from tests.engines.toys import SMALL

ENGINES = ["engine=onnxruntime", "engine=openvino"]


def cut(file):
    os.truncate(file, file.stat().st_size // 2)


def half_zeroed(file):
    data, facts = file.read_bytes(), file.stat()
    third = len(data) // 3
    file.write_bytes(data[:third] + bytes(third) + data[2 * third :])
    os.utime(file, ns=(facts.st_atime_ns, facts.st_mtime_ns))


@pytest.mark.slow
@pytest.mark.parametrize("engine", ENGINES)
def test_each_damaged_entry_is_built_anew(run, tmp_path, engine):
    given = *SMALL, engine, f"engine_cache={tmp_path}/cache"
    run(*given)
    entries = sorted(filter(os.path.isdir, (tmp_path / "cache").iterdir()))
    assert len(entries) > 1
    for entry, damage in zip(entries[::-1], (half_zeroed, cut, os.remove), strict=False):
        damage(max(entry.iterdir(), key=os.path.getsize))
    found = run(*given)
    assert found.metrics["engine/output_error"] < 1e-5 and found.metrics["engine/cache_hits"] == 0
    assert sum("was damaged" in note for note in found.notes) > 1
    assert run(*given).metrics["engine/cache_misses"] == 0


@pytest.mark.slow
def test_a_run_keeps_what_it_uses_and_drops_what_is_over_the_limit(run, tmp_path):
    (old := tmp_path / f"cache/export-{'0' * 24}").mkdir(parents=True)
    (old / "model.onnx").write_bytes(bytes(100))
    given = *SMALL, ENGINES[0], f"engine_cache={tmp_path}/cache", "engine_cache_gb=1e-9"
    (file,) = run(*given).environment["engine_files"]
    assert os.path.isfile(file) and not old.exists()  # noqa: PTH113


def entry_of(cache, digit, megabytes=1):
    entry = cache / f"export-{str(digit) * 24}"
    state = engine_cache.ensure(entry, lambda draft: (draft / "model").write_bytes(bytes(megabytes * 10**6)))
    time.sleep(0.02)  # A file's time may be that coarse.
    return entry, state


def test_the_least_recently_used_go_first_but_never_one_in_use_or_a_file_of_the_users(tmp_path):
    entries = [entry_of(tmp_path, digit)[0] for digit in range(5)]
    assert entry_of(tmp_path, 1)[1] == "whole"
    engine_cache.release()
    (tmp_path / "tuned.onnx").write_bytes(bytes(9 * 10**6))
    (killed := tmp_path / f"setup-{'f' * 24}.draft").mkdir()
    engine_cache.hold([entries[0] / "model"])
    engine_cache.trim(tmp_path, 3.5e6)
    engine_cache.release()
    assert [each.exists() for each in entries] == [True, True, False, False, True]
    assert (tmp_path / "tuned.onnx").exists() and not killed.exists()
    assert not list(tmp_path.glob(f"{entries[2].name}*"))


@pytest.mark.parametrize("text", ["", "{", "[]", '{"model": "0"}'])
def test_a_damaged_list_of_hashes_is_a_damaged_entry(tmp_path, text):
    entry_of(tmp_path, 0)[0].with_suffix(".json").write_text(text)
    assert [entry_of(tmp_path, 0)[1] for _ in range(2)] == ["damaged", "whole"]
    engine_cache.release()


@contextlib.contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.slow
def test_a_full_disk_is_named_and_not_remembered_as_a_failed_export(run, tmp_path, monkeypatch):
    def write(network, inputs, axes, path):
        with onnx_export.refusing("It does not export", "Try another engine."), files_limited_to(1000):
            torch.save(torch.ones(9999), path)

    given = *SMALL, ENGINES[0], f"engine_cache={tmp_path}/cache"
    with monkeypatch.context() as patch, pytest.raises(InputError, match="The disk is full"):
        patch.setattr(onnx_export, "_write", write)
        run(*given)
    assert not list(filter(os.path.isdir, (tmp_path / "cache").iterdir()))


def test_a_file_that_was_cut_in_silence_is_a_full_disk(tmp_path):
    (tmp_path / "blob").touch()
    os.truncate(tmp_path / "blob", 10**9)
    with files_limited_to(10**9), pytest.raises(OSError, match="File too large"), full_disk.named(tmp_path):
        pass


@pytest.mark.slow
@pytest.mark.parametrize(("kills", "status"), [([0, 0], "failed"), ([0, 1], "oom")])
def test_a_killed_export_is_out_of_memory_only_if_the_kernel_says_so(
    run, tmp_path, monkeypatch, kills, status
):
    monkeypatch.setattr(onnx_export, "_write", lambda *_: os.kill(os.getpid(), signal.SIGKILL))
    monkeypatch.setattr(child_process, "oom_kills", iter(kills).__next__)
    with pytest.raises((MemoryError, ChildProcessError)) as caught:
        run(*SMALL, ENGINES[0], f"engine_cache={tmp_path}/cache")
    assert ending_of(caught.value).status == status and not ending_of(caught.value).refused


def test_an_entry_that_has_become_a_file_is_built_anew(tmp_path):
    (tmp_path / f"export-{'0' * 24}").touch()
    assert [entry_of(tmp_path, 0)[1] for _ in range(2)] == ["missing", "whole"]
    engine_cache.release()
