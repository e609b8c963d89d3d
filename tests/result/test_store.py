import csv
import io
import json

import pytest

from runner.errors import InputError
from runner.result import RunWarning, Samples, store
from tests.support import make_result


def test_a_result_comes_back_whole(tmp_path):
    result = make_result(
        metrics={"train/seconds": 1.5},
        samples={"train": [Samples([0.5, 1.0], [2, 2], [], 1.5)]},
        warnings=[RunWarning("noisy", "é", "wait")],
        tables={"layers": [{"name": "a", "output_shape": [1, 2], "backward_ms": None}]},
    )
    store.save(result, tmp_path)
    assert store.load(tmp_path / "result.json") == result
    assert sorted(path.name for path in tmp_path.iterdir()) == ["config.yaml", "layers.csv", "result.json"]


def test_a_result_resaved_on_windows_reads_the_same(tmp_path):
    store.save(result := make_result(), tmp_path)
    (tmp_path / "copy.json").write_text((tmp_path / "result.json").read_text(), "utf-8-sig", newline="\r\n")
    assert store.load(tmp_path / "copy.json") == result


@pytest.mark.parametrize(
    ("text", "message"), [("{", "not a readable"), ("[]", "not a readable"), ('{"schema": 99}', "Upgrade")]
)
def test_another_file_is_refused(tmp_path, text, message):
    (tmp_path / "result.json").write_text(text)
    with pytest.raises(InputError, match=message):
        store.load(tmp_path / "result.json")


def test_a_failed_write_leaves_the_old_result(tmp_path, monkeypatch):
    store.save(make_result(name="old"), tmp_path)
    monkeypatch.setattr(store.os, "fsync", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        store.save(make_result(name="new"), tmp_path)
    assert json.loads((tmp_path / "result.json").read_text())["name"] == "old"


def test_names_stay_text_in_a_spreadsheet():
    text = store.as_csv([{"name": "=1+1", "ms": -1.5, "shape": [1, 3]}, {"name": 'a,"b"\n'}])
    assert list(csv.reader(io.StringIO(text)))[1:] == [["'=1+1", "-1.5", "1x3"], ['a,"b"\n', "", ""]]
