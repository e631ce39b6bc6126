"""Tables to take away: CSV for a spreadsheet, Markdown and LaTeX for a paper. Text stays text in each."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from dashboard.figures import digits, number, written
from modeling.errors import InputError
from modeling.statistics.figure import Figure

Cell = str | int | float | Figure | None


class Precise(float):
    """Written with up to four decimals: a published figure, or a p-value that must not read as zero."""


class Change(float):
    """A relative change, written as a percentage with its sign."""


@dataclass(frozen=True)
class Table:
    """Give numbers as numbers: CSV keeps every digit, and a Figure there takes three columns."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def columns_of(self, *kinds: type) -> list[bool]:
        return [any(isinstance(row[i], kinds) for row in self.rows) for i in range(len(self.header))]


def text_of(cell: Cell) -> str:
    if isinstance(cell, Figure):
        return number(None) if cell.value is None else written(cell)
    if isinstance(cell, Precise):
        return f"{round(cell, 4):g}"
    if isinstance(cell, Change):
        return f"{cell:+z.1%}".replace("-", "−")
    if isinstance(cell, int):
        return f"{cell:,}"
    return cell if isinstance(cell, str) else number(cell)


# A spreadsheet runs a cell that starts with one of these signs. Where the list separator is a semicolon
# or a tab, it starts a new cell there too.
_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[ "]*[=+\-@＝＋－＠])""")


def inert(text: str) -> str:
    """`text` as a spreadsheet cell that cannot run as a formula."""
    return _FORMULA.sub("'", text)


def as_csv(table: Table) -> str:
    wide = table.columns_of(Figure)

    def fields(cell: Cell, with_bounds: bool) -> Sequence[object]:
        if isinstance(cell, Figure):
            return cell.value, cell.low, cell.high
        value = inert(cell) if isinstance(cell, str) else cell
        return (value, None, None) if with_bounds else (value,)

    output = io.StringIO()
    writer = csv.writer(output)
    endings = [("", " low", " high") if with_bounds else ("",) for with_bounds in wide]
    writer.writerow(
        inert(name + end) for name, ends in zip(table.header, endings, strict=True) for end in ends
    )
    for row in table.rows:
        writer.writerow(field for pair in zip(row, wide, strict=True) for field in fields(*pair))
    return output.getvalue()


def _escaped(cell: Cell, escape: Callable[[str], str]) -> str:
    return escape(" ".join(cell.split())) if isinstance(cell, str) else text_of(cell)


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&$#]", r"\\\g<0>", text)


def as_markdown(table: Table) -> str:
    rule = (
        "|" + "|".join("--:" if numeric else "---" for numeric in table.columns_of(int, float, Figure)) + "|"
    )
    head, *body = (
        "| " + " | ".join(_escaped(cell, _markdown) for cell in row) + " |"
        for row in (table.header, *table.rows)
    )
    note = ["", _escaped(table.note, _markdown)] if table.note else []
    return "\n".join([f"**{_escaped(table.title, _markdown)}**", "", head, rule, *body, *note, ""])


_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # after \\ these would be read as its arguments
    | {"±": r"$\pm$", "−": "$-$", "×": r"$\times$", "κ": r"$\kappa$", "α": r"$\alpha$", "≥": r"$\geq$"}
    | dict.fromkeys(map(chr, [*range(32), 127]), "")
)
_SHRUNK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def _latex(text: str) -> str:
    return text.translate(_LATEX)


def _latex_lines(row: Sequence[Cell]) -> Iterator[str]:
    """Intervals go in small type beneath their values, so that the table fits a page."""

    def value(cell: Cell) -> str:
        text = digits(cell)[0] if isinstance(cell, Figure) else text_of(cell)
        return _escaped(text if isinstance(cell, str) else text.replace("-", "−"), _latex)

    def interval(cell: Cell) -> str:
        if not isinstance(cell, Figure) or cell.low is None:
            return ""
        bounds = written(cell).partition(" ")[2].replace("-", "$-$")
        return rf"{{\scriptsize {bounds}}}"

    yield " & ".join(map(value, row)) + r" \\"
    if any(intervals := list(map(interval, row))):
        yield " & ".join(intervals) + r" \\"


def as_latex(table: Table) -> str:
    columns = "".join("r" if numeric else "l" for numeric in table.columns_of(int, float, Figure))
    head, *body = (line for row in (table.header, *table.rows) for line in _latex_lines(row))
    title = re.sub(r"^Table \d+\. ", "", table.title)  # LaTeX gives it a number of its own
    caption = _escaped(f"{title}. {table.note}", _latex)
    tabular = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
    opening = [r"% Needs \usepackage{booktabs,graphicx}", r"\begin{table}", r"\centering", _SHRUNK_TO_FIT]
    return "\n".join([*opening, *tabular, r"\end{tabular}}", rf"\caption{{{caption}}}", r"\end{table}", ""])


FORMATS = {
    # The byte-order mark is how Excel knows UTF-8.
    "csv": (as_csv, "csv", "text/csv", "utf-8-sig"),
    "markdown": (as_markdown, "md", "text/markdown", "utf-8"),
    "latex": (as_latex, "tex", "text/x-tex", "utf-8"),
}


def render(table: Table, format: str) -> str:
    if format not in FORMATS:
        raise InputError(f"There is no table format {format!r}. The formats are: {', '.join(FORMATS)}.")
    return FORMATS[format][0](table)


def download(table: Table, format: str) -> HttpResponse:
    text = render(table, format)
    _, extension, media_type, encoding = FORMATS[format]
    name = f"{slugify(table.title)[:80] or 'table'}.{extension}"
    response = HttpResponse(text.encode(encoding), content_type=f"{media_type}; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
