import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.tables import Change, Precise, Table, download, render
from modeling.errors import InputError
from modeling.statistics.figure import Figure

SCORES = Table(
    "Scores",
    ["Model", "Accuracy", "Change"],
    [["a_b | 100%", Figure(0.81234, 0.7, 0.9, 50), -0.25], ["[other]\n<b>", None, 1200]],
    note="95% intervals.",
)


def test_csv_keeps_every_digit_and_gives_bounds_their_own_columns():
    assert list(csv.reader(io.StringIO(render(SCORES, "csv")))) == [
        ["Model", "Accuracy", "Accuracy low", "Accuracy high", "Change"],
        ["a_b | 100%", "0.81234", "0.7", "0.9", "-0.25"],
        ["[other]\n<b>", "", "", "", "1200"],
    ]


@given(st.text('=+-@;,\t\r\n "a', max_size=8), st.sampled_from(",;\t"))
def test_no_csv_cell_starts_a_formula_whatever_the_separator(text, separator):
    written = render(Table("T", [text], [[text]]), "csv")
    cells = [
        cell for row in csv.reader(io.StringIO(written, newline=""), delimiter=separator) for cell in row
    ]
    assert not any(cell.lstrip(" ").startswith(tuple("=+-@")) for cell in cells)


def test_markdown_keeps_text_as_text():
    assert render(SCORES, "markdown").splitlines()[2:6] == [
        "| Model | Accuracy | Change |",
        "|---|--:|--:|",
        r"| a\_b \| 100% | 0.812 [0.700, 0.900] | -0.250 |",
        r"| \[other\] \<b\> | – | 1,200 |",
    ]


def test_latex_keeps_text_as_text():
    lines = render(SCORES, "latex").splitlines()
    assert lines[8:10] == [
        r"a\_b \textbar{} 100\% & 0.812 & $-$0.250 \\",
        r" & {\scriptsize [0.700, 0.900]} &  \\",
    ]
    special = Table("T", ["p", "Change"], [[Precise(0.00019998), Change(-0.1489)]])
    assert r"0.0002 & $-$14.9\% \\" in render(special, "latex")
    assert r"\caption{Scores. 95\% intervals.}" in lines
    assert r"\textbackslash{}input\{x\}" in render(Table("T", [r"\input{x}"], []), "latex")


def test_download_is_named_for_the_table():
    response = download(Table('Kappa\r\n"é"', ["é"], []), "csv")
    assert response["Content-Disposition"] == 'attachment; filename="kappa-e.csv"'
    assert response.content.decode("utf-8-sig") == "é\r\n"
    with pytest.raises(InputError, match="csv, markdown, latex"):
        download(SCORES, "pdf")
