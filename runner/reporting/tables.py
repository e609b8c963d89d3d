"""The tables of a result that the terminal, a notebook and the report show."""

from collections.abc import Iterator

from runner import kinds
from runner.formats import counted
from runner.kinds.common.tables import TextTable, text_table
from runner.result import Result, Row

NODES_SHOWN = 15


def text_tables(result: Result) -> Iterator[TextTable]:
    own = {"nodes_on_cpu": _nodes_on_cpu, **kinds.named(result.kind).tables}
    for name, rows in result.tables.items():
        if rows and name not in own:
            columns = {column: _column_heading(column) for column in rows[0]}
            yield text_table(name.replace("_", " ").capitalize(), rows, columns)
        elif rows and (show := own[name]):
            yield show(result, rows)


def _nodes_on_cpu(result: Result, rows: list[Row]) -> TextTable:
    title = f"{counted(len(rows), 'node')} left on the CPU"
    return text_table(title, rows[:NODES_SHOWN], {"name": "node", "operator": "operator"})


def _column_heading(column: str) -> str:
    return column.replace("mb_per_", "MB/").replace("_mb", " MB").replace("_per_", "/").replace("_", " ")
