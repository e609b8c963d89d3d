"""One process of a model can be spared the page faults that cost the others most of their time."""

import json

import pytest

from tests.support import TINY, command


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_a_lucky_process_does_not_make_a_setting_look_faster(tmp_path):
    model = "model.target=tests.toys.Paging", f"+model.args.marker='{tmp_path}/marker'"
    fixed = "gpu=cpu", "engine=torch", "batch_size=2", "compile=false", "precision=fp32", "threads=1"
    options = "fold_batch_norm=false", "--budget=3000", "--json"
    done = command(tmp_path, "tune", *TINY, *model, *fixed, *options, module="tests.short_confirmation")
    assert done.returncode == 0, done.stderr
    _, trial = json.loads(done.stdout)["trials"]
    assert (tmp_path / "marker").exists() and trial["speedup_low"] < 1 < trial["speedup_high"]
    assert trial["verdict"] == "no faster"
