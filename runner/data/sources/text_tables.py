"""Read the columns of a file of texts: CSV, TSV, JSON Lines, Parquet, or one text on each line."""

import csv
import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from runner import text_files
from runner.errors import InputError, first_line
from runner.formats import first_few, printable

MAX_MIB, MAX_TEXTS = 256, 500_000
SAMPLE_HINT = "A random sample of the texts gives the same speed."
USUAL_TEXT = ("text", "sentence", "content", "prompt", "query", "question", "review", "message", "body")
USUAL_LABEL = ("label", "labels", "class", "target", "category", "sentiment")
SEPARATORS, NO_SEPARATOR = ",;\t|", "\0"
LINES_ABOVE_HEADER, LINES_OF_A_TITLE = 20, 3
QUOTED = re.compile(r'"(?:[^"]|"")*"')
Numbered = tuple[int, Sequence[Any]]
"""A row's number in its file, and its cells."""


class Columns(NamedTuple):
    """The values of `dataset.text` and `dataset.label`."""

    texts: tuple[str, ...]
    label: str | None


class TextRow(NamedTuple):
    """One text or pair of texts."""

    number: int
    texts: tuple[str, ...]
    label: str
    """Empty if it has none."""
    column: str = ""
    """The name of the texts' column, if the file has several."""


def read(path: Path, columns: Columns) -> list[TextRow]:
    """Return the rows that have a text."""
    suffix = path.suffix.casefold()
    if suffix in (".parquet", ".pq"):
        header, rows = _parquet(path, columns)
    else:
        text = text_files.read(
            path, MAX_MIB, SAMPLE_HINT if path.stat().st_size > MAX_MIB * text_files.MIB else ""
        )
        if "\0" in text:
            raise InputError(f"{path} has NUL characters, as UTF-16 does. Save it as UTF-8, without them.")
        if not text.strip():
            raise InputError(f"{path} has no texts.")
        if suffix in (".jsonl", ".ndjson", ".json"):
            header, rows = _json(path, text)
        elif table := _table(path, text, columns, is_certain=suffix in (".csv", ".tsv")):
            header, rows = table
        else:
            header, rows = ["text"], ((number, [line]) for number, line in enumerate(text.split("\n"), 1))
    found = list(itertools.islice(_with_text(path, header, rows, columns), MAX_TEXTS + 1))
    if len(found) > MAX_TEXTS:
        raise InputError(f"{path} is over the limit of {MAX_TEXTS:,} texts. {SAMPLE_HINT}")
    if not found:
        raise InputError(f"{path} has no texts.")
    return found


def _with_text(
    path: Path, header: Sequence[str], rows: Iterable[Numbered], columns: Columns
) -> Iterator[TextRow]:
    text_at, label_at = _positions(path, header, columns)
    column = " and ".join(header[at].strip() for at in text_at) if len(header) > 1 else ""
    for number, cells in rows:
        *texts, label = (_as_text(path, number, cells, at) for at in (*text_at, label_at))
        # Files that were joined repeat their header.
        if any(texts) and [texts[0], label] != [
            header[text_at[0]],
            "" if label_at is None else header[label_at],
        ]:
            yield TextRow(number, tuple(texts), label, column)


def _as_text(path: Path, number: int, cells: Sequence[Any], at: int | None) -> str:
    value = cells[at] if at is not None and at < len(cells) else None
    if isinstance(value, list | dict | bytes):
        raise InputError(f"{path}, row {number}: it has a {type(value).__name__} for a text or a label.")
    is_missing = value is None or value != value
    return "" if is_missing else str(value).replace("\r\n", "\n").strip()


def _key(name: str) -> str:
    return " ".join(name.split()).casefold()


def _matches(header: Sequence[str], wanted: str, usual: Sequence[str]) -> list[int]:
    exact = [at for at, name in enumerate(header) if name == wanted != "auto"]
    names = usual if wanted == "auto" else [_key(wanted)]
    return exact or [at for at, name in enumerate(header) if _key(name) in names]


def _positions(path: Path, header: Sequence[str], columns: Columns) -> tuple[list[int], int | None]:
    def find(key: str, wanted: str, usual: Sequence[str]) -> int | None:
        found = _matches(header, wanted, usual)
        if len(found) == 1 or (not found and wanted == "auto" and key == "label"):
            return found[0] if found else None
        problem = "several columns" if found else "no column"
        problem += f" that may be the {key}s" if wanted == "auto" else f" named {wanted}"
        names = printable(first_few([header[at] for at in found] or header, 12))
        raise InputError(f"{path} has {problem}. Set dataset.{key} to one of: {names}.")

    is_alone = len(header) == 1 and columns.texts == ("auto",)
    texts = [0 if is_alone else find("text", each, USUAL_TEXT) or 0 for each in columns.texts]
    return texts, find("label", columns.label, USUAL_LABEL) if columns.label else None


def _parquet(path: Path, columns: Columns) -> tuple[Sequence[str], Iterable[Numbered]]:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(path)
        if file.metadata.num_rows > MAX_TEXTS or path.stat().st_size > MAX_MIB * text_files.MIB:
            raise InputError(
                f"{path} is over the limit of {MAX_TEXTS:,} texts or {MAX_MIB} MiB. {SAMPLE_HINT}"
            )
        texts, label = _positions(path, names := file.schema_arrow.names, columns)
        table = file.read([names[at] for at in dict.fromkeys([*texts, label]) if at is not None])
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"Cannot read {path} as Parquet: {first_line(error)}.") from error
    return table.column_names, enumerate(zip(*table.to_pydict().values(), strict=True), 1)


def _json(path: Path, text: str) -> tuple[Sequence[str], Iterable[Numbered]]:
    is_array, records = text.lstrip().startswith("["), list[Any]()
    for number, part in enumerate([text] if is_array else text.split("\n"), 1):
        try:
            parsed = json.loads(part) if part.strip() else {}
        except (ValueError, RecursionError) as error:
            where = "" if is_array else f", line {number}"
            raise InputError(f"{path}{where}: {error}. Give one JSON object on each line.") from error
        records += parsed if is_array else [parsed]
    records = [each if isinstance(each, dict) else {"text": each} for each in records]
    spelt = {_key(name): name for each in records for name in each}
    by_key = ({_key(name): value for name, value in each.items()} for each in records)
    return list(spelt.values()), enumerate(([each.get(key) for key in spelt] for each in by_key), 1)


def _table(
    path: Path, text: str, columns: Columns, is_certain: bool
) -> tuple[Sequence[str], Iterable[Numbered]] | None:
    """The header is the first line that names the text column, and the separator is the one it has.

    Unless the file `is_certain` to be a table, return None for one that has no such line.
    """
    lines, is_named = text.split("\n"), columns.texts != ("auto",)
    csv.field_size_limit(MAX_MIB * text_files.MIB)
    candidates = []
    for at, line in enumerate(lines[:LINES_ABOVE_HEADER]):
        for separator in (NO_SEPARATOR, *SEPARATORS):
            header = next(csv.reader([line], delimiter=separator), [])
            found = _matches(header, columns.texts[0], USUAL_TEXT)
            if found and (is_named or not _is_data(lines, at, separator, header, found[0])):
                candidates.append((sum(map(bool, header)), at, separator, header))
    # A title may be the column's name alone.
    candidates.sort(key=lambda each: (each[0] < 2, each[1]))
    if not (is_certain or is_named):  # Prose may hold such a word between commas.
        first = next((at for at, line in enumerate(lines) if line.strip()), 0)
        candidates = [
            each
            for each in candidates
            if (each[2] == "\t" and each[0] > 1) or (each[1] == first and _is_header(each[3]))
        ]
    if candidates:
        _, at, separator, header = candidates[0]
        return header, _rows(path, lines[at + 1 :], at + 1, separator, len(header))
    if not (is_certain or is_named):
        return None
    start = printable(next(filter(str.strip, lines), "")[:80])
    column = f"a column {columns.texts[0]}" if is_named else f"any of {', '.join(USUAL_TEXT)}"
    raise InputError(
        f"{path} has no header that names {column}. It begins: {start}. Set dataset.text to the column's "
        "name, add a header, or name the file .txt if each line is a text."
    )


def _is_data(lines: list[str], at: int, separator: str, header: list[str], column: int) -> bool:
    """A row may hold a word such as "review". Then full rows lie above it, or the word comes again below."""
    if (
        len(header) > 1
        and all(len(each.split()) < 4 for each in header)
        and _matches(header, "auto", USUAL_LABEL)
    ):
        return False
    above, below = (
        [next(csv.reader([line], delimiter=separator), []) for line in part]
        for part in (lines[:at], lines[at + 1 : at + 200])
    )
    full = sum(sum(map(bool, cells)) >= sum(map(bool, header)) for cells in above)
    repeats = any(cells != header and cells[column : column + 1] == [header[column]] for cells in below)
    return full > (0 if len(header) > 1 else LINES_OF_A_TITLE) or (repeats and len(header) > 1)


def _is_header(cells: Sequence[str]) -> bool:
    return all(_key(each) in (*USUAL_TEXT, *USUAL_LABEL, "id", "") for each in cells)


def _rows(path: Path, lines: list[str], above: int, separator: str, width: int) -> Iterable[Numbered]:
    """Many public TSV files hold quotes as plain characters."""
    is_row_per_line = separator == "\t" and all(
        line.count("\t") == width - 1 for line in lines if line.strip()
    )
    if not is_row_per_line or (opened := _first_open_quote(lines)) is None:
        return _quoted_rows(path, lines, above, separator, width)
    try:
        quoted = _quoted_rows(path, lines, above, separator, width)
        is_ambiguous = all(len(cells) == width for _, cells in quoted if cells)
    except InputError:
        is_ambiguous = False
    if is_ambiguous:
        raise InputError(
            f"{path}, line {above + opened + 1}: its quote may open a text of several lines, or be a "
            "part of the text. Save the file as CSV or JSON Lines."
        )
    return ((number, line.split("\t")) for number, line in enumerate(lines, above + 1))


def _quoted_rows(path: Path, lines: list[str], above: int, separator: str, width: int) -> Iterator[Numbered]:
    reader = csv.reader(
        (f"{line}\n" for line in lines), delimiter=separator, strict=True, skipinitialspace=True
    )
    number = above + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells[width:])):
                raise InputError(
                    f"{path}, line {number}: it has more cells than the header's {width}. "
                    f"Put a text that holds {separator!r} in double quotes."
                )
            yield number, cells
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {number}: {error}. Put such a text in double quotes, and double its own."
        ) from error


def _first_open_quote(lines: list[str]) -> int | None:
    """Return the first line with a cell that opens with a quote, and is no well-formed quoted cell."""
    for at, line in enumerate(lines):
        if any(cell.startswith('"') and not QUOTED.fullmatch(cell) for cell in line.split("\t")):
            return at
    return None
