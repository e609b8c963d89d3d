"""Files of texts as people save them give the same rows, or an error that names the cause."""

import csv
import io
import json

import pyarrow.parquet
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from runner.data.sources import text_labels, text_tables
from runner.data.sources.text_tables import Columns, TextRow
from runner.errors import InputError
from runner.inputs import Task

ROWS = [("Fine, really; fine", "pos"), ('A "good" café', "neg"), ("NA", "pos"), ("007", "neg")]
AUTO = Columns(("auto",), "auto")


def read(folder, name, content, columns=AUTO):
    (path := folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(*row.texts, row.label) for row in text_tables.read(path, columns)]


def table(rows=ROWS, header=("text", "label"), **dialect):
    csv.writer(out := io.StringIO(), **{"lineterminator": "\n"} | dialect).writerows([header, *rows])
    return out.getvalue()


SAVED = {
    "plain.csv": table(),
    "crlf and bom.csv": "\ufeff" + table(lineterminator="\r\n"),
    "old mac.csv": table(lineterminator="\r"),
    "semicolons.CSV": table(delimiter=";"),
    "excel's hint.csv": "sep=;\n" + table(delimiter=";"),
    "tabs.tsv": table(delimiter="\t"),
    "tabs.txt": table(delimiter="\t"),
    "raw tabs.tsv": "".join(f"{a}\t{b}\n" for a, b in [("text", "label"), *ROWS]),
    "capitals.csv": table(header=(" Text ", "LABEL")),
    "title.csv": "Reviews of 2026,\n\nText,\n" + table(),
    "blank rows.csv": table().replace("\n", "\n,\n\n"),
    "joined.csv": table(ROWS[:2]) + table(ROWS[2:]),
    "more columns.csv": table(
        [(at, b, a, "") for at, (a, b) in enumerate(ROWS)], ("", "label", "sentence", "")
    ),
    "lines.jsonl": "\n\n".join(json.dumps({"Text": a, "label": b, "more": [1]}) for a, b in ROWS),
    "array.json": json.dumps([{"text": a, "label": b} for a, b in ROWS], indent=1),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, name):
    assert read(tmp_path, name, SAVED[name]) == ROWS


def test_parquet(tmp_path):
    columns = {"text": [a for a, _ in ROWS] + [None], "label": [1, 0, None, 1, 0], "image": [b"0"] * 5}
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    found = text_tables.read(tmp_path / "a.parquet", AUTO)
    assert [(*row.texts, row.label) for row in found] == list(
        zip(columns["text"], ["1", "0", "", "1"], strict=False)
    )


def test_plain_lines_are_whole_texts_whatever_they_hold(tmp_path):
    lines = ["Well, text, and more", '"Open quote', "a\u2028b"]
    assert read(tmp_path, "a.txt", "\r\n\r\n".join(lines)) == [(line, "") for line in lines]


def test_one_column_keeps_its_commas_and_a_raw_tsv_its_quotes(tmp_path):
    assert read(tmp_path, "a.csv", 'text\na, b\n"c, ""d"""\n') == [("a, b", ""), ('c, "d"', "")]
    raw = 'text\tlabel\n"So he said\t1\n"Go", and left\t0\n'
    assert read(tmp_path, "a.tsv", raw) == [('"So he said', "1"), ('"Go", and left', "0")]


def test_a_pair_of_columns(tmp_path):
    assert read(tmp_path, "a.csv", "q,a,label\nx,y,1\n", Columns(("Q", "a"), None)) == [("x", "y", "")]


CELL = st.text(st.sampled_from('ab ,;|\t"\né'), min_size=1).map(str.strip).filter(bool)


@settings(max_examples=150)
@given(st.lists(st.tuples(CELL, st.sampled_from("01")), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_wrote_is_read_back(tmp_path_factory, rows, separator):
    assume(
        not any("\t" in text and "\n" in text for text, _ in rows) or separator != "\t"
    )  # It is ambiguous.
    assert read(tmp_path_factory.getbasetemp(), "any.csv", table(rows, delimiter=separator)) == rows


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text,label\nok,1\nnot, quoted,0\n", "line 3: it has more cells than the header's 2"),
        ("a.csv", 'text,label\n"never closed,1\nb,0\n', "line 2: unexpected end of data"),
        ("a.tsv", 'text\tlabel\n"So he said\t1\nand left"\t0\n', "line 2: its quote may open a text"),
        ("a.csv", "good film,1\nbad film,0\n", "no header that names any of text"),
        ("a.csv", "tweet,kind\nso late,other\nnice,review\nhm,other\n", "no header that names"),
        ("a.csv", "why,question\nso late,other\nhow,question\n", "no header that names"),
        ("a.csv", "text,question\na,b\n", "several columns that may be the texts. Set dataset.text"),
        ("a.csv", "text,label\n,\n", "has no texts"),
        ("a.csv", table().encode("utf-16"), "not UTF-8"),
        ("a.csv", table().encode("cp1252"), "not UTF-8"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2: Expecting value"),
        ("a.jsonl", '{"text": ["a"]}', "row 1: it has a list"),
        ("a.jsonl", '{"a": "b", "c": "d"}', "Set dataset.text to one of: a, c"),
        ("a.parquet", "text\na\n", "Cannot read .* as Parquet"),
        ("a.txt", "a\n" * 500_001, "over the limit of 500,000 texts"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, content)


def matched(labels, names):
    rows = [TextRow(at, ("a",), label) for at, label in enumerate(labels, 2)]
    found = text_labels.matched("a.csv", rows, Task("classification", 2, names))
    return found and found[0].tolist()


@pytest.mark.parametrize(
    ("labels", "names", "classes"),
    [
        (["negative", "Positive", "", "-1"], ("POSITIVE", "NEGATIVE"), [1, 0, -100, -100]),
        (["1", "0.0", "-1", "LABEL_1"], ("POSITIVE", "NEGATIVE"), [1, 0, -100, 1]),
        (["1", "-1"], ("-1", "1"), [1, 0]),
        (["1", "2"], ("2", "1"), [1, 0]),
        (["", "-1"], None, None),
    ],
)
def test_labels_match_by_name_and_else_by_number(labels, names, classes):
    assert matched(labels, names) == classes


@pytest.mark.parametrize(
    ("labels", "names"),
    [(["0", "pos"], None), (["a", "c"], ("a", "b")), (["1", "2"], None), (["-1", "1"], None)],
)
def test_a_label_that_the_model_lacks_is_an_error(labels, names):
    with pytest.raises(InputError, match=r"model\.class_names"):
        matched(labels, names)
