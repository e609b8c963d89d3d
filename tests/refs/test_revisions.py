"""A ref names one commit, or gets the remedy."""

import pytest

from runner.config import compose
from runner.errors import InputError
from runner.refs import revisions
from tests.refs.repository import Repository


def history(repo, good, bad):
    return revisions.history(*(revisions.resolve(each, repo.folder) for each in (good, bad)))


def test_refs_that_look_like_numbers_or_have_signs_reach_git_as_they_were_typed(repo):
    tags = ("1.1", "1.10", "12e4", "007", "true", "v2")
    commits = [repo.commit({}, tag, tag) for tag in tags]
    repo.git("tag", "-a", "-m", "A release", "annotated", "HEAD~2")
    plan = compose.plan(["-m", f"ref={','.join(tags)},HEAD~1,main^,annotated,null"])
    found = [job.spec.revision and job.spec.revision.commit for job in plan.jobs]
    assert found == [*commits, commits[-2], commits[-2], commits[-3], None]


def test_a_number_in_a_file_is_refused(repo):
    repo.write({"conf/experiment/old.yaml": "# @package _global_\nref: 1.10\n"})
    with pytest.raises(InputError, match="in quotes"):
        compose.plan(["--config-dir", "conf", "experiment=old"])


def test_each_way_to_miss_a_commit_gets_its_remedy(repo, tmp_path):
    for number in range(3):
        repo.commit({"a": str(number)})
    repo.git("branch", "feature")
    repo.git(
        "clone", "--depth=1", "--no-single-branch", repo.folder.as_uri(), shallow := tmp_path / "shallow"
    )
    for ref, folder, remedy in [
        ("mian", repo.folder, r"Did you mean main\?"),
        ("0" * 40, repo.folder, "git fetch --tags"),
        ("--all", repo.folder, "no commit --all"),
        ("HEAD:a", repo.folder, "no commit HEAD:a"),
        ("HEAD~1", shallow, "git fetch --unshallow"),
        ("feature", shallow, r"Did you mean origin/feature\?"),
        ("main", tmp_path, "in a git repository"),
    ]:
        with pytest.raises(InputError, match=remedy):
            revisions.resolve(ref, folder)


def test_a_history_follows_first_parents(repo):
    start = repo.commit({}, "Start")
    repo.git("switch", "-c", "side")
    side = repo.commit({"side": ""}, "On the side")
    repo.git("switch", "main")
    own = repo.commit({"main": ""}, "On main")
    repo.git("merge", "--no-ff", "-m", "Merge it", "side")
    assert [each.subject for each in history(repo, start, "HEAD")] == ["Start", "On main", "Merge it"]
    for good, bad, remedy in [
        ("HEAD", start, "older one first"),
        ("HEAD", "main", "same commit"),
        (side, own, f"Start from {start[:10]}"),
        (side, "HEAD", f"first parents. Start from {start[:10]}"),
    ]:
        with pytest.raises(InputError, match=remedy):
            history(repo, good, bad)


def test_a_history_that_a_shallow_clone_cuts_gets_the_remedy(repo, tmp_path):
    for tag in ("v1", "v2", "v3"):
        repo.commit({}, tag, tag)
    repo.git("clone", "--depth=1", repo.folder.as_uri(), tmp_path / "shallow")
    (shallow := Repository(tmp_path / "shallow")).git("fetch", "--depth=1", "origin", "tag", "v1")
    with pytest.raises(InputError, match="--unshallow"):
        history(shallow, "v1", "HEAD")
