"""Dev perplexity over K and H: from a grid search, or from compared runs of different sizes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from dashboard.comparison.charts import Chart
from dashboard.figures import number
from worker.comparison.groups import differing_settings
from worker.comparison.panels import Panel
from worker.grid import SIZES, Trial
from worker.models import Run


def of_search(run: Run) -> Iterator[Chart]:
    for screening, when in ((True, "after one epoch"), (False, "fully trained")):
        trials = [trial for trial in run.trials if trial["screening"] == screening]
        yield from _maps(run, trials, f", {when}")


def of_panel(panel: Panel) -> Iterator[Chart]:
    for model in dict.fromkeys(group.run.model for group in panel.groups):
        groups = [group for group in panel.groups if group.run.model == model]
        for run in {repr(group.run.trials): group.run for group in groups}.values():
            yield from of_search(run)
        varied = set(differing_settings([group.run for group in groups]))
        if (
            varied
            and varied <= SIZES.keys()
            and len({group.signature("dev_perplexity") for group in groups}) == 1
        ):
            trials = [
                Trial(
                    sizes={size: group.run.settings[size] for size in varied},
                    screening=False,
                    dev_perplexity=fmean(values),
                )
                for group in groups
                if (values := [score.value for score in group.scores("dev_perplexity") if score.value])
            ]
            yield from _maps(groups[0].run, trials, "")


def _maps(run: Run, trials: Sequence[Trial], when: str) -> Iterator[Chart]:
    """One for each M, on one scale. The best cell is starred."""
    by_topics: dict[int | None, dict[tuple[int, int], float]] = defaultdict(dict)
    for trial in trials:
        sizes = run.settings | trial["sizes"]
        if value := trial["dev_perplexity"]:
            by_topics[sizes.get("topics")][sizes["embedding_size"], sizes["hidden_size"]] = value
    values = [value for cells in by_topics.values() for value in cells.values()]
    for topics, cells in by_topics.items():
        ks, hs = sorted({k for k, _ in cells}), sorted({h for _, h in cells})
        z = [[cells.get((k, h)) for h in hs] for k in ks]
        text = [
            [number(value) + " ★" * (value == min(values)) if value else "" for value in row] for row in z
        ]
        trace = {
            "type": "heatmap",
            "x": hs,
            "y": ks,
            "z": z,
            "zmin": min(values),
            "zmax": max(values),
            "zauto": False,
        }
        trace |= {"text": text, "texttemplate": "%{text}", "textfont": {"color": "var(--text)", "size": 13}}
        trace |= {"colorscale": [[0, "var(--highlight)"], [1, "var(--sunken)"]], "showscale": False}
        trace |= {"xgap": 2, "ygap": 2, "hoverinfo": "skip"}
        axis = {"type": "category", "showgrid": False}
        layout = {
            "xaxis": axis | {"title": {"text": "Hidden size H"}},
            "yaxis": axis | {"title": {"text": "Embedding size K"}},
        }
        title = f"{run.definition.title}{f', M={topics}' if topics else ''}: dev perplexity{when}"
        yield title, {"data": [trace], "layout": layout | {"height": 130 + 44 * len(ks)}}
