import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from runner.data.opening import open_source
from runner.data.sources import files, list_file
from runner.errors import InputError
from runner.spec.dataset import DatasetSpec
from tests.data.support import dataset, drain, encoded, feed, noise, seeded, tree, write
from tests.support import config


def listed(source):
    return [(source.relative_name(index), source.read(index).label) for index in range(len(source))]


def test_a_folder_skips_stray_files_and_keeps_odd_names(tmp_path):
    for name in ("b/été 1.JPEG", "a/deep/x.png", "a/.DS_Store", "a/._x.png", "a/notes.txt", ".git/y.png"):
        write(tmp_path / name, encoded(noise(0)))
    source = open_source(dataset("folder", tmp_path), training=True)
    assert listed(source) == [("a/deep/x.png", 0), ("b/été 1.JPEG", 1)]
    assert "both training and testing" in source.description


def test_a_class_absent_from_val_shifts_no_label(tmp_path):
    tree(tmp_path / "train", "abc", 2)
    tree(tmp_path / "val", "ac", 1)
    spec = dataset("folder", tmp_path)
    train, val = open_source(spec, training=True), open_source(spec, training=False)
    assert (len(train), listed(val)) == (6, [("a/0.png", 0), ("c/0.png", 2)])
    assert "split train" in train.description and "split val" in val.description
    assert len(open_source(dataset("folder", tmp_path, split="val"), training=True)) == 2
    with pytest.raises(InputError, match="Did you mean val"):
        open_source(dataset("folder", tmp_path, split="vall"), training=False)
    tree(tmp_path / "val", "z", 1)
    with pytest.raises(InputError, match="val/z is a class that the training split lacks"):
        open_source(spec, training=False)


def test_a_class_named_train_is_not_a_split(tmp_path):
    source = open_source(dataset("folder", tree(tmp_path, ("car", "train"), 1)), training=True)
    assert listed(source) == [("car/0.png", 0), ("train/0.png", 1)]


@pytest.mark.parametrize("name", ["x.png", "images/x.png"])
def test_images_not_sorted_into_classes_give_no_accuracy(tmp_path, name):
    write(tmp_path / name, encoded(noise(0)))
    opened = feed(dataset("folder", tmp_path))
    assert (opened.records, opened.labelled) == (1, False)
    assert "no accuracy" in opened.description


def test_a_folder_without_images_or_with_a_loop_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no images"):
        feed(dataset("folder", tmp_path))
    (tree(tmp_path) / "a" / "loop").symlink_to(tmp_path / "a")
    with pytest.raises(InputError, match="link that loops"):
        feed(dataset("folder", tmp_path))


def test_a_list_may_have_a_bom_crlf_tabs_comments_and_spaces(tmp_path):
    path = write(tmp_path / "l.txt", "\ufeffmy photo 2.jpg 7\r\n\r\n# a note\r\n  é.png\t\t012 \r\n")
    assert list(list_file.entries(path)) == [("my photo 2.jpg", 7), ("é.png", 12)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a/0.png 1\na/1.png\n", "line 2"),
        ("a/0.png -1\n", "line 1"),
        ("a/0.png 1.5\n", "line 1"),
        ("a/9.png 1\n", "no file .*a/9.png"),
        ("a/0.png 1000\n", "a/0.png has label 1000"),
        ("\n", "names no images"),
        ("a/0.png 1\n".encode("utf-16"), "not UTF-8"),
        pytest.param("x" * 10_000, "over 8192 characters", id="long"),
    ],
)
def test_a_bad_list_is_refused_on_opening(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        feed(dataset("list", tree(tmp_path, "a", 2), list=write(tmp_path / "l.txt", text)))


def test_a_training_list_has_its_own_folder(tmp_path):
    val, train = write(tmp_path / "v.txt", "a/0.png 4"), write(tmp_path / "t.txt", "0.png 5\n1.png 6")
    spec = dataset("list", tree(tmp_path), list=val, train_list=train, train_path=tmp_path / "b")
    assert drain(feed(spec))[1] == [4]
    assert sorted(drain(feed(spec, training=True))[1]) == [5, 6]


def test_a_file_past_the_size_limit_is_not_read(tmp_path):
    with (tree(tmp_path) / "a" / "0.png").open("r+b") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="past the limit of 512 MiB"):
        drain(feed(dataset("folder", tmp_path)))


NAMES = st.text("ab é#'/.1\t", min_size=1).filter(lambda name: name == name.strip() and name[0] != "#")


@seeded
@given(
    st.lists(st.tuples(NAMES, st.integers(0, 10**6))), st.sampled_from(" \t"), st.sampled_from(["\n", "\r\n"])
)
def test_a_written_list_reads_back(tmp_path, pairs, gap, end):
    path = write(tmp_path / "l.txt", "".join(f"{name}{gap}{label}{end}" for name, label in pairs))
    assert list(list_file.entries(path)) == pairs


@seeded
@given(st.binary(max_size=60) | st.text(max_size=60))
def test_any_list_parses_or_is_refused_by_name(tmp_path, data):
    try:
        assert all(name and label >= 0 for name, label in list_file.entries(write(tmp_path / "l.txt", data)))
    except InputError as error:
        assert "l.txt" in str(error)


@pytest.mark.parametrize("kind", ["folder", "list", "lmdb", "voc"])
def test_each_yaml_file_makes_a_spec_that_refuses_a_missing_path(tmp_path, kind):
    extra = [f"dataset.list={write(tmp_path / 'l.txt', '')}"] if kind == "list" else []
    keys = config(f"dataset={kind}", f"dataset.path={tmp_path}", *extra)["dataset"]
    assert TypeAdapter(DatasetSpec).validate_python(keys).loader == "fast"
    with pytest.raises(ValidationError, match="does not exist"):
        TypeAdapter(DatasetSpec).validate_python(keys | {"path": tmp_path / "absent"})
