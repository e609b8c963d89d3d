import shlex
import subprocess
import sys

import lmdb
import pytest
import torch
from hydra.core.override_parser.overrides_parser import OverridesParser
from PIL import Image

from runner.cli.pack import main
from runner.data.opening import open_source
from runner.data.sources import packing
from runner.data.sources.folders import read_tree
from runner.errors import InputError
from tests.data.support import dataset, drain, encoded, feed, noise, plain, tree, write
from tests.support import ROOT


def pack(*arguments):
    return main([str(argument) for argument in arguments])


def entries(path):
    with lmdb.open(str(path), readonly=True, lock=False) as database, database.begin() as transaction:
        return list(transaction.cursor())


def test_the_format_is_caffe_s_byte_for_byte(tmp_path):
    write(tmp_path / "é x.png", encoded(Image.new("RGB", (2, 1), (1, 2, 3))))
    pack(tmp_path, tmp_path / "raw", "--list", write(tmp_path / "l", "é x.png 7"), "--raw")
    datum = bytes.fromhex("0803 1001 1802 2206 030302020101 2807")
    assert entries(tmp_path / "raw") == [("00000000_é x.png".encode(), datum)]


def test_a_raw_pack_gives_the_folder_s_batches_across_commits(tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "COMMIT_BYTES", 500_000)
    for number in range(6):
        write(tmp_path / "in" / "ab"[number % 2] / f"{number}.png", encoded(noise(number, 300, 300)))
    assert pack(tmp_path / "in", tmp_path / "db", "--raw") == 0
    packed, loose = (
        drain(feed(dataset("lmdb", tmp_path / "db"))),
        drain(feed(dataset("folder", tmp_path / "in"))),
    )
    assert torch.equal(packed[0], loose[0]) and packed[1] == loose[1]


def test_colour_jpegs_are_kept_and_the_rest_become_colour_jpegs(tmp_path):
    colour = write(tmp_path / "in/a/x.jpg", encoded(noise(0), "JPEG")).read_bytes()
    write(tmp_path / "in/b/y.jpg", encoded(Image.new("L", (30, 20), 90), "JPEG"))
    pack(tmp_path / "in", tmp_path / "db")
    pack(tmp_path / "in", tmp_path / "small", "--resize", 10)
    assert open_source(dataset("lmdb", tmp_path / "db"), False).read(0).image == colour
    small = open_source(dataset("lmdb", tmp_path / "small"), False)
    opened = [Image.open(write(tmp_path / f"{n}", small.read(n).image)) for n in range(2)]
    assert [(each.format, each.mode, each.size) for each in opened] == [
        ("JPEG", "RGB", (10, 12)),
        ("JPEG", "RGB", (15, 10)),
    ]
    assert (drain(feed(dataset("lmdb", tmp_path / "db"), plain()))[0][1] - 90).abs().max() <= 1


def test_the_shuffle_follows_the_seed_and_not_the_workers(tmp_path):
    source = tree(tmp_path / "in")
    for name, options in {"a": "--workers 1", "b": "--workers 3", "c": "--seed 1"}.items():
        pack(source, tmp_path / name, "--shuffle", *options.split())
    assert entries(tmp_path / "a") == entries(tmp_path / "b") != entries(tmp_path / "c")
    labels = drain(feed(dataset("lmdb", tmp_path / "a")))[1]
    assert labels != sorted(labels) == [0] * 5 + [1] * 5


def test_a_split_takes_the_training_split_s_labels(tmp_path):
    tree(tmp_path / "in/train", "abc", 1)
    tree(tmp_path / "in/val", "ac", 1)
    with pytest.raises(InputError, match="--split train"):
        pack(tmp_path / "in", tmp_path / "db")
    pack(tmp_path / "in", tmp_path / "db", "--split", "val")
    assert drain(feed(dataset("lmdb", tmp_path / "db")))[1] == [0, 2]


def test_one_class_packs_with_a_remark_and_none_is_refused(tmp_path, capsys):
    source = tree(tmp_path / "in", "a", 2)
    pack(source, tmp_path / "db")
    assert "every label is 0" in capsys.readouterr().out
    with pytest.raises(InputError, match="--list FILE"):
        pack(source / "a", tmp_path / "other")


def test_nothing_is_overwritten_unasked_or_by_a_failed_pack(tmp_path):
    source, database = tree(tmp_path / "in"), tmp_path / "db"
    pack(source, database)
    before = entries(database)
    with pytest.raises(InputError, match="--overwrite"):
        pack(source, database)
    with pytest.raises(InputError, match="is not an LMDB database"):
        pack(source, source, "--overwrite")
    bad = write(source / "b/z.jpg", "text")
    with pytest.raises(InputError, match=r"b/z\.jpg: it is not an image"):
        pack(source, database, "--overwrite")
    assert entries(database) == before and [path.name for path in database.iterdir()] == ["data.mdb"]
    bad.write_bytes(encoded(noise(0)))
    pack(source, database, "--overwrite")
    assert len(entries(database)) == 11


def test_an_unfinished_pack_never_looks_like_a_database(tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "COMMIT_BYTES", 1)
    source, done = read_tree(tree(tmp_path / "in"), ""), []

    def interrupt():
        assert not list(tmp_path.rglob("*.mdb")) and not (tmp_path / "db").exists()
        done.append(1)
        if len(done) == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        packing.pack(source, tmp_path / "db", packing.Packing(None, False, 90, None, 2), False, interrupt)
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_packing_imports_no_torch(tmp_path):
    code = "import sys; from runner.cli.pack import main; main(sys.argv[1:]); print('torch' in sys.modules)"
    command = [sys.executable, "-c", code, tree(tmp_path / "in"), tmp_path / "db"]
    lines = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout.splitlines()
    assert lines[0].startswith("Packed 10 images") and lines[-1] == "False"


def test_the_override_that_pack_prints_names_the_database(tmp_path, capsys):
    (tmp_path / "images/cat").mkdir(parents=True)
    Image.new("RGB", (8, 8)).save(tmp_path / "images/cat/1.jpg")
    database = tmp_path / 'it\'s "é" (1),x'
    assert pack(tmp_path / "images", database) == 0
    override = shlex.split(capsys.readouterr().out.partition("Use it with:")[2])[-1]
    assert OverridesParser.create().parse_override(override).value() == str(database)
