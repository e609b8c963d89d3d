import multiprocessing
import threading

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from runner.data.order import sample_order
from runner.data.sources.files import FileSource
from runner.errors import InputError
from runner.inputs import Preprocess, Task
from runner.result.accuracy import wilson_interval
from tests.data.support import dataset, drain, feed, noise, plain, tree

loaders = pytest.mark.parametrize("loader", ["fast", "torch"])


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    """Ten noise images of 24x20 pixels, in two classes."""
    return tree(tmp_path_factory.mktemp("images"))


@loaders
@pytest.mark.parametrize("last", [False, True])
def test_testing_gives_normalised_centre_crops_in_order(images, loader, last):
    preprocess = plain(16, 20, mean=(10.0, 20.0, 30.0), std=(2.0, 4.0, 8.0), bgr=True)
    opened = feed(dataset("folder", images, loader=loader), preprocess, last=last)
    layout = torch.channels_last if last else torch.contiguous_format
    shapes = [(len(b.inputs), b.inputs.is_contiguous(memory_format=layout)) for b in opened.batches(10)]
    assert shapes == [(4, True), (4, True), (2, True)]
    pixels, labels, indices = drain(opened)
    assert (labels, indices) == ([0] * 5 + [1] * 5, list(range(10)))
    expected = (torch.tensor(noise(7)[4:20, 2:18]).flip(2) - torch.tensor([10, 20, 30])) / torch.tensor(
        [2, 4, 8]
    )
    torch.testing.assert_close(pixels[7], expected.permute(2, 0, 1), atol=1e-4, rtol=0)


def test_the_seed_alone_fixes_order_crops_and_mirrors(images):
    def epochs(seed=3, batch=4, **keys):
        return drain(
            feed(dataset("folder", images, **keys), plain(16, 20), batch=batch, training=True, seed=seed), 30
        )

    pixels, labels, indices = epochs(workers=0)
    assert all(sorted(indices[start : start + 10]) == list(range(10)) for start in (0, 10, 20))
    assert indices[:10] != indices[10:20] and indices != epochs(seed=4)[2]
    assert labels == [index // 5 for index in indices]
    for keys in ({"workers": 1, "prefetch": 1}, {"workers": 7}, {"batch": 25}, {"loader": "torch"}):
        other = epochs(**keys)
        assert other[1:] == (labels, indices)
        torch.testing.assert_close(other[0], pixels, atol=1e-3, rtol=0)


def test_training_reaches_every_crop_and_both_mirrors(images):
    pixels, _, indices = drain(feed(dataset("folder", images), plain(19, 20), batch=50, training=True), 400)
    seen = set()
    for image, index in zip(pixels, indices, strict=True):
        windows = torch.tensor(noise(index)).permute(2, 0, 1).unfold(1, 19, 1).unfold(2, 19, 1)
        for mirror, shown in enumerate((image, image.flip(2))):
            places = (windows == shown[:, None, None]).all(dim=(0, 3, 4)).nonzero().tolist()
            seen.update((mirror, *place) for place in places)
    assert len(seen) == 2 * 6 * 2


@pytest.mark.parametrize(("workers", "most"), [(0, 2), (2, 6)])
def test_reading_starts_on_demand_and_stays_within_prefetch(images, monkeypatch, workers, most):
    reads, read = [], FileSource.read
    monkeypatch.setattr(FileSource, "read", lambda self, index: reads.append(index) or read(self, index))
    batches = feed(dataset("folder", images, workers=workers), batch=2).batches(10**9)
    assert not reads
    next(batches)
    batches.close()
    assert 2 <= len(reads) <= most


@loaders
def test_closing_stops_all_workers(images, loader):
    before = set(threading.enumerate()), set(multiprocessing.active_children())
    batches = feed(dataset("folder", images, loader=loader)).batches(10**9)
    next(batches)
    batches.close()
    assert not [t for t in set(threading.enumerate()) - before[0] if t.name.startswith("loader")]
    assert set(multiprocessing.active_children()) <= before[1]


def test_batches_are_reused_but_not_between_passes_under_way(images):
    opened = feed(dataset("folder", images))
    assert len({batch.inputs.data_ptr() for batch in opened.batches(100)}) == 1
    unfinished = opened.batches(100)
    held = next(unfinished).inputs
    expected = held.clone()
    drain(opened, 23)
    assert torch.equal(held, expected)


@loaders
def test_a_detector_on_a_classification_set_has_stand_in_targets(images, loader):
    spec, task = dataset("folder", images, loader=loader, workers=0), Task("detection", 20)
    test, train = (feed(spec, plain(fit="warp"), task, training=training) for training in (False, True))
    assert not test.labelled and not train.labelled and "random targets" in train.description
    assert (next(test.batches(3)).target.labels == -1).all()
    assert next(train.batches(3)).target.boxes.shape == (3, 3, 4)


def test_a_model_that_takes_no_images_is_refused(images):
    with pytest.raises(InputError, match=r"size \[7\].*dataset=synthetic"):
        feed(dataset("folder", images), Preprocess((7,), "warp", (1, 1), (0.0,), (1.0,)))


@given(st.integers(1, 3000), st.integers(0, 2**31))
def test_a_test_s_order_has_each_record_once(records, seed):
    assert sorted(sample_order(records, seed)) == list(range(records))


@pytest.mark.parametrize("interleaved", [False, True])
@pytest.mark.parametrize(
    "part", [slice(50), slice(333), slice(0, 200, 2)], ids=["50", "333", "one of two ranks"]
)
def test_every_first_part_of_a_test_is_a_fair_sample(interleaved, part):
    is_first_class = np.arange(1000) % 4 == 0 if interleaved else np.arange(1000) < 250
    samples = np.array([is_first_class[sample_order(1000, seed)[part]] for seed in range(200)])
    intervals = np.array([wilson_interval(sample.sum(), len(sample)) for sample in samples])
    assert samples.mean() == pytest.approx(0.25, abs=0.015)
    assert ((intervals[:, 0] < 0.25) & (intervals[:, 1] > 0.25)).mean() > 0.92
