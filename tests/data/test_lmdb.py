import gc
import pickle

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from runner.data.sources import key_index, lmdb_source, page_cache
from runner.data.sources.datum import BlobProto, Datum, encoded_datum, parse_datum, raw_datum
from runner.data.sources.source import BadImage
from runner.errors import InputError
from tests.data.support import database, dataset, drain, encoded, feed, noise, plain, seeded, write
from tests.support import SHARED, needs_shared

CAFFE = SHARED / "caffe/lmdb"
loaders = pytest.mark.parametrize("loader", ["fast", "torch"])


def raw(count, label=None):
    return [raw_datum(noise(n, 8, 8).transpose(2, 0, 1), n if label is None else label) for n in range(count)]


@needs_shared
@loaders
def test_caffe_s_databases_hold_the_photos_in_the_model_s_colours(loader):
    warp = plain(64, fit="warp")
    photos = drain(
        feed(dataset("list", SHARED / "imagenet/images", list=SHARED / "imagenet/val.txt"), warp), 6
    )
    for kind in ("raw", "encoded"):
        spec = dataset("lmdb", CAFFE / kind, loader=loader)
        pixels, labels, _ = drain(feed(spec, warp))
        assert labels == photos[1]
        assert (pixels.mean((2, 3)) - photos[0].mean((2, 3))).abs().max() < 2
        means = drain(feed(spec, plain(64, bgr=True)))[0].mean((0, 2, 3))
        assert means.tolist() == pytest.approx(
            [101.197, 101.238, 90.349], abs=0.001 if kind == "raw" else 0.3
        )


@needs_shared
@pytest.mark.parametrize("bgr", [False, True])
def test_caffe_s_mean_centres_its_database(bgr):
    by_image = dataset("lmdb", CAFFE / "raw", mean_file=CAFFE / "mean.binaryproto")
    by_values = dataset("lmdb", CAFFE / "raw", mean_values=[101.197, 101.238, 90.349])
    assert drain(feed(by_image, plain(48, 64, bgr=bgr)))[0].mean(0).abs().max() < 1e-3
    assert drain(feed(by_values, plain(64, bgr=bgr)))[0].mean((0, 2, 3)).abs().max() < 1e-2


@loaders
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda:0", marks=pytest.mark.gpu)])
def test_the_mean_image_is_cropped_and_mirrored_with_each_image(tmp_path, loader, device):
    planes = noise(0, 8, 12).transpose(2, 0, 1)
    blob = BlobProto(num=1, channels=3, height=8, width=12, data=(planes - 6.0).ravel().tolist())
    mean = write(tmp_path / "mean", blob.SerializeToString())
    spec = dataset("lmdb", database(tmp_path / "a", [raw_datum(planes, 0)]), mean_file=mean, loader=loader)
    images = drain(feed(spec, plain(5, 8, std=(2.0,) * 3), training=True, device=device), 30)[0]
    torch.testing.assert_close(images, torch.full_like(images, 3), atol=1e-3, rtol=0)
    with pytest.raises(InputError, match="it is 8x8, but the mean image is 12x8"):
        drain(
            feed(
                dataset("lmdb", database(tmp_path / "b", raw(1)), mean_file=mean, loader=loader), plain(5, 8)
            )
        )


@loaders
def test_float_records_keep_their_values(tmp_path, loader):
    planes = np.linspace(-1, 1, 48, dtype=np.float32).reshape(3, 4, 4)
    datum = Datum(channels=3, height=4, width=4, float_data=planes.ravel().tolist(), label=2)
    spec = dataset("lmdb", database(tmp_path, [datum.SerializeToString()]), loader=loader, workers=0)
    torch.testing.assert_close(drain(feed(spec, plain(4, bgr=True)))[0][0], torch.tensor(planes))


def test_a_grey_record_fills_one_channel_or_three(tmp_path):
    plane = noise(0, 8, 8)[:, :, :1].transpose(2, 0, 1)
    spec = dataset("lmdb", database(tmp_path, [raw_datum(plane, 0)]))
    for channels in (1, 3):
        assert (drain(feed(spec, plain(8, channels=channels)))[0] == torch.tensor(plane)).all()


def test_the_index_is_kept_outside_and_follows_the_database(tmp_path, private_cache, monkeypatch):
    spec = dataset("lmdb", database(tmp_path, raw(3)))
    both = feed(spec), feed(spec, training=True)
    assert [sorted(drain(each)[1]) for each in both] == [[0, 1, 2]] * 2
    assert [path.name for path in tmp_path.iterdir()] == ["data.mdb"]
    del both
    gc.collect()
    with monkeypatch.context() as patch:
        patch.setattr(key_index, "_write", lambda *_: pytest.fail("indexed again"))
        assert feed(spec).records == 3
    database(tmp_path, raw(5))
    assert drain(feed(spec))[1] == [0, 1, 2, 3, 4]
    (index,) = private_cache.rglob("*.keys")
    index.write_bytes(index.read_bytes()[:-3])
    assert drain(feed(spec))[1] == [0, 1, 2, 3, 4]


def test_pages_that_were_read_do_not_pile_up_in_the_process(tmp_path, monkeypatch):
    monkeypatch.setattr(lmdb_source, "RELEASE_BYTES", 2**20)
    file = database(tmp_path, [encoded_datum(b"x" * 30_000, 0)] * 1000, map_size=2**26) / "data.mdb"
    before = page_cache.mapped_bytes()
    source = lmdb_source.LmdbSource(file, "")
    assert sum(source.read(index).stored_bytes for index in range(1000)) > 30e6
    assert page_cache.mapped_bytes() - before < 8e6


def test_an_unwritable_cache_is_reported(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(write(tmp_path / "file", "")))
    opened = feed(dataset("lmdb", database(tmp_path / "db", raw(2))))
    assert drain(opened)[1] == [0, 1] and "indexed at every run" in opened.description


def test_splits_are_found_by_caffe_s_names(tmp_path):
    database(tmp_path / "ilsvrc12_train_lmdb", raw(3))
    database(tmp_path / "ilsvrc12_val_lmdb", raw(2))
    assert [feed(dataset("lmdb", tmp_path), training=training).records for training in (True, False)] == [
        3,
        2,
    ]
    assert feed(dataset("lmdb", tmp_path, split="train")).records == 3
    database(tmp_path / "other_val", raw(1))
    with pytest.raises(InputError, match="several val databases"):
        feed(dataset("lmdb", tmp_path))
    assert feed(dataset("lmdb", tmp_path, split="other_val")).records == 1


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([], "empty database"),
        ([pickle.dumps({"image": b"", "label": 1})], "record 0 .*not a Caffe Datum"),
        ([encoded(noise(0), "JPEG")], "record 0 .*not a Caffe Datum"),
        ([*raw(2), raw(1)[0][:-9]], r"record 2 \(key '00000002'\)"),
        ([*raw(1), encoded_datum(b"\xff\xd8junk", 0)], "record 1 .*not an image"),
        ([*raw(1), *raw(1, label=1000)], "record 1 .* has label 1000"),
        ([*raw(1), *raw(1, label=-1)], "record 1 .* has label -1"),
        ([Datum(channels=3, height=2, width=2, data=b"abc").SerializeToString()], "3 values for 3x2x2"),
        ([raw_datum(np.zeros((5, 2, 2), np.uint8), 0)], "5 channels"),
    ],
)
def test_a_bad_record_is_named(tmp_path, values, cause):
    with pytest.raises(InputError, match=cause):
        drain(feed(dataset("lmdb", database(tmp_path, values))))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("CURRENT", "x", "LevelDB"),
        ("data.mdb", "x" * 9000, "not an LMDB"),
        ("data.mdb", "", "empty"),
        ("a", "", "no LMDB"),
    ],
    ids=["leveldb", "text", "empty", "none"],
)
def test_a_database_of_another_kind_is_named(tmp_path, name, data, cause):
    write(tmp_path / name, data)
    with pytest.raises(InputError, match=cause):
        feed(dataset("lmdb", tmp_path))


def test_a_half_copied_database_is_refused_before_it_can_crash(tmp_path):
    file = database(tmp_path, raw(200)) / "data.mdb"
    file.write_bytes(file.read_bytes()[:16384])
    with pytest.raises(InputError, match="cut short"):
        feed(dataset("lmdb", tmp_path))


@seeded
@given(st.integers(0, 20), st.binary(max_size=12))
def test_a_damaged_datum_parses_or_is_refused(at, damage):
    value = raw(1)[0]
    try:
        image = parse_datum(value[:at] + damage + value[at + len(damage) :]).image
        assert isinstance(image, bytes) or image.shape[0] in (1, 3)
    except BadImage as error:
        assert str(error).startswith("it ")
