from hypothesis import given
from hypothesis import strategies as st

from runner import cli
from runner.kinds.common.tables import TextTable
from runner.reporting.text_layout import table_lines

WORDS = st.lists(st.text("abc.=-_019,", min_size=1, max_size=30), max_size=4).map(" ".join)


@given(
    st.integers(1, 10).flatmap(
        lambda n: st.lists(st.lists(WORDS, min_size=n, max_size=n), min_size=2, max_size=4)
    )
)
def test_a_table_keeps_to_80_columns_and_splits_no_word(rows):
    table = TextTable("", rows[0], rows[1:], frozenset({1, 3}))
    lines = [line for line, _ in table_lines(table, 80)]
    assert max(map(len, lines)) <= 80
    assert {word for row in rows for cell in row for word in cell.split()} <= set(" ".join(lines).split())


def test_list_keeps_its_columns_apart_and_within_the_width(tmp_path, monkeypatch, capsys):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/a_model_with_a_very_long_name.yaml").write_text("# Mine.\n")
    monkeypatch.setenv("COLUMNS", "80")
    assert cli.main(["list", "model", "--config-dir", str(tmp_path)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert max(map(len, lines)) <= 80 and "  a_model_with_a_very_long_name  Mine." in lines
    assert all(line[31:33] == "  " for line in lines[1:])
