"""A checkout has the commit's files and the user's untracked ones, and changes nothing of the user's."""

import hashlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from runner.errors import InputError
from runner.runtime.hardware.host import git_state
from tests.refs.repository import Repository
from tests.support import HANG_S, child_environ


def top(checkout):
    return Path(checkout.root + checkout.work_tree)


def test_it_has_the_commits_files_and_what_is_untracked_and_leaves_the_repository_alone(
    repo, check_out, monkeypatch
):
    old = repo.commit({"net.py": "old", "was/tracked.txt": "old", ".gitignore": "*.pt\n"})
    repo.commit({"net.py": "new", "later.py": "", "was/tracked.txt": None, "data/.keep": "", "new/a.py": ""})
    repo.write({"net.py": "staged", "staged.py": ""})
    repo.git("add", ".")
    untracked = {"w.pt": "1", "data/x.bin": "2", "photos/a/b.jpg": "3", "was/more.txt": "4", "../beside": "5"}
    repo.write(untracked | {"net.py": "edited", "was/tracked.txt": "untracked now", "new/_version.py": ""})
    repo.write({".git/hooks/post-checkout": f'#!/bin/sh\ntouch "{repo.folder}/hooked"'})
    (repo.folder / ".git/hooks/post-checkout").chmod(0o755)
    before = repo.state()
    with monkeypatch.context() as in_a_hook:
        in_a_hook.setenv("GIT_DIR", str(repo.folder / ".git"))
        in_a_hook.setenv("GIT_INDEX_FILE", str(repo.folder / ".git/index"))
        folder = top(check_out("HEAD~1"))
    expected = untracked | {"net.py": "old", "was/tracked.txt": "old"}
    assert {name: (folder / name).read_text() for name in expected} == expected
    assert not any((folder / name).exists() for name in ("later.py", "staged.py", "new"))
    assert git_state(folder) == {"commit": old, "dirty": False} and repo.state() == before


def test_what_a_commits_code_writes_among_untracked_files_stays_in_its_checkout(repo, check_out):
    repo.commit({"net.py": ""})
    repo.write({".cache/deep/last.txt": "mine", **{f"photos/{number}.jpg": "" for number in range(300)}})
    before, folder = repo.state(), top(check_out("HEAD"))
    for name in ("last.txt", "new.txt"):
        (folder / ".cache/deep" / name).write_text("the commit's")
    assert repo.state() == before and (folder / "photos").is_symlink()


def test_an_untracked_link_to_a_tracked_file_leads_to_the_commits(repo, check_out):
    for text in ("old", "new"):
        repo.commit({"configs/base.txt": text})
    (repo.folder / "configs/local.txt").symlink_to("base.txt")
    (repo.folder / "whole.txt").symlink_to(repo.folder / "configs/base.txt")
    folder = top(check_out("HEAD~1"))
    assert [(folder / name).read_text() for name in ("configs/local.txt", "whole.txt")] == ["old", "old"]


def test_a_link_in_the_commit_leads_no_write_into_the_users_folders(repo, check_out, tmp_path):
    (elsewhere := tmp_path / "disk").mkdir()
    (repo.folder / "data").symlink_to(elsewhere)
    repo.git("add", "data")
    repo.commit({})
    repo.git("rm", "data")
    repo.commit({"data/.keep": ""})
    repo.write({"data/x.bin": ""})
    check_out("HEAD~1")
    assert list(elsewhere.iterdir()) == []


def test_submodules_are_at_the_commits_own_commit_even_if_they_are_gone_since(repo, check_out, tmp_path):
    library = Repository.new(tmp_path / "library")
    library.commit({"layer.py": "old"})
    repo.git("submodule", "add", library.folder, "third/lib")
    repo.commit({}, tag="old")
    (inner := Repository(repo.folder / "third/lib")).commit({"layer.py": "new"})
    repo.git("add", "third/lib")
    repo.commit({}, tag="new")
    inner.write({"weights.pt": "untracked"})
    for ref in ("old", "new"):
        folder = top(check_out(ref))
        assert [(folder / "third/lib" / name).read_text() for name in ("layer.py", "weights.pt")] == [
            ref,
            "untracked",
        ]
        assert not git_state(folder)["dirty"]
    repo.git("update-index", "--cacheinfo", f"160000,{'1' * 40},third/lib")
    with pytest.raises(InputError, match=r"lacks commit 1111111111\. Run `git fetch`"):
        check_out(repo.commit({}))
    repo.git("reset", "--hard", "new")
    repo.git("rm", "-f", "third/lib")
    repo.commit({})
    assert (top(check_out("HEAD~2")) / "third/lib/layer.py").read_text() == "old"


def test_a_partial_clone_fetches_nothing_and_its_remedy_works(repo, check_out, tmp_path, monkeypatch):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    old = repo.commit({"net.py": "old"})
    repo.commit({"net.py": "new"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--filter=blob:none", repo.folder.as_uri(), partial := tmp_path / "partial")
    monkeypatch.chdir(partial)
    with pytest.raises(InputError, match=f"partial clone.*`git archive {old[:10]} > /dev/null`"):
        check_out("HEAD~1", partial)
    Repository(partial).git("archive", old[:10])
    assert (top(check_out("HEAD~1", partial)) / "net.py").read_text() == "old"


def test_a_file_in_lfs_is_filled_in_from_the_local_store(repo, check_out):
    key = hashlib.sha256(b"weights").hexdigest()
    repo.commit({"w.pt": f"version https://git-lfs.github.com/spec/v1\noid sha256:{key}\nsize 7\n"})
    repo.write({f".git/lfs/objects/{key[:2]}/{key[2:4]}/{key}": "weights"})
    folder = top(check_out("HEAD"))
    assert (folder / "w.pt").read_text() == "weights" and not git_state(folder)["dirty"]


def test_only_a_few_are_kept_and_removing_them_follows_no_link(repo, check_out):
    repo.write({"data/x.bin": "kept"})
    roots = [check_out(repo.commit({"a": str(number)})).root for number in range(6)]
    assert [Path(each).exists() for each in roots] == [False, False, True, True, True, True]
    assert (repo.folder / "data/x.bin").read_text() == "kept"


KILLED = """
import os, pathlib
from runner.refs import checkout, revisions
kept = checkout.Checkouts()
print(kept.of(revisions.resolve("HEAD", pathlib.Path.cwd())).root, flush=True)
os.kill(os.getpid(), 9)
"""


def test_a_kill_leaves_nothing_behind(repo):
    repo.commit({"net.py": ""})
    before = repo.state()
    done = subprocess.run(
        [sys.executable, "-c", KILLED], env=child_environ(), stdout=subprocess.PIPE, text=True
    )
    deadline = time.monotonic() + HANG_S
    while os.path.lexists(done.stdout.strip()) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert done.returncode == -signal.SIGKILL and not os.path.lexists(done.stdout.strip())
    assert repo.state() == before
