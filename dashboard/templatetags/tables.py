"""For partials/table.html."""

from django import template

from dashboard.tables import Table, text_of
from modeling.statistics.figure import Figure

register = template.Library()
register.filter("cell_text", text_of)
register.filter("paired", lambda cells, others: zip(cells, others, strict=True))
register.filter("is_figure", lambda cell: isinstance(cell, Figure))


@register.filter
def numeric_columns(table: Table) -> list[bool]:
    return table.columns_of(int, float, Figure)
