"""Show a result in a notebook, as the terminal does: its heading, tables, key figures and warnings."""

from html import escape

from runner.formats import printable
from runner.kinds.common.tables import TextTable
from runner.reporting import key_figures, run_finding, tables
from runner.reporting.causes import each_cause_once
from runner.reporting.heading import heading
from runner.result import Result


def show_results_as_tables() -> None:
    """Give `Result` the methods that notebooks look for."""
    Result._repr_html_ = as_html  # type: ignore[attr-defined]
    Result._repr_pretty_ = lambda result, printer, _: printer.text(as_text(result))  # type: ignore[attr-defined]


def as_html(result: Result) -> str:
    shown, lines = _content(result)
    parts = [f"<p><b>{_escaped(_title(result))}</b></p>", *map(_html_table, shown)]
    return "".join([*parts, *(f"<p>{_escaped(line)}</p>" for line in lines)])


def as_text(result: Result) -> str:
    shown, lines = _content(result)
    rows = ("  ".join(filter(None, row)) for table in shown[-1:] for row in table.rows)
    return "\n".join(map(printable, [_title(result), *rows, *lines]))


def _escaped(text: str) -> str:
    return escape(printable(text))


def _title(result: Result) -> str:
    return result.name if result.kind == "ab" else heading(result)


def _content(result: Result) -> tuple[list[TextTable], list[str]]:
    lines = [
        *result.notes,
        *(f"Warning: {each.message} {each.remedy}" for each in each_cause_once(result.warnings)),
    ]
    lines += [f"{result.status}: {result.error}"] if result.error else []
    if finding := run_finding.explanation(result):
        lines = [finding, *(line for line in lines if line not in finding)]
    shown = list(tables.text_tables(result))
    if figures := key_figures.figures(result):
        shown.append(TextTable("", ["", "", "95% interval", ""], list(map(list, figures)), frozenset({1, 2})))
    return shown, lines


def _html_table(table: TextTable) -> str:
    def row(cells: list[str], tag: str) -> str:
        aligned = (
            "right; white-space: pre" if at in table.numeric else "left; white-space: pre-wrap"
            for at in range(len(cells))
        )
        tagged = (
            f'<{tag} style="text-align: {side}">{_escaped(cell)}</{tag}>'
            for side, cell in zip(aligned, cells, strict=True)
        )
        return f"<tr>{''.join(tagged)}</tr>"

    title = f"<p>{_escaped(table.title)}</p>" if table.title else ""
    body = "".join(row(cells, "td") for cells in table.rows)
    note = f"<p>{_escaped(table.note)}</p>" if table.note else ""
    return f"{title}<table><thead>{row(table.headings, 'th')}</thead><tbody>{body}</tbody></table>{note}"
