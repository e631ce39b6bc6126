"""A study's results as charts."""

from collections.abc import Iterator

from dashboard.comparison.charts import Chart, intervals
from dashboard.models import Study
from dashboard.reviews.results import Results


def charts_of(study: Study, results: Results) -> Iterator[Chart]:
    for key, title, axis_title, even in (
        ("strength", "Which is better", "Bradley–Terry strength (0 is the average)", 0),
        ("role_accuracy", "Which role", "Role recognised (dotted: chance)", 1 / len(study.replies.roles)),
    ):
        if figures := [
            (each["system"], each[key]) for each in results.systems if each[key].value is not None
        ]:
            yield title, intervals(figures, axis_title, even)
