"""Asking for several models, several seeds or a grid search at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from annotation.access import Actor, Right, require
from annotation.models import Corpus
from modeling.errors import InputError
from modeling.models import Model, get_model
from modeling.models.conversation import PAPER_GRID, PAPER_MODELS
from modeling.settings import parameters
from worker import grid, training
from worker.kinds.experiment import EXPERIMENT
from worker.runs import tidy_name
from worker.training import Request

MAX_SEEDS = 10
MAX_TRIALS = 500


@dataclass(frozen=True)
class Plan:
    models: Sequence[str] = ()  # none: the paper's four, ending on its Tables 2 and 3
    settings: Mapping[str, Any] = field(default_factory=dict)  # each goes to the models that have it
    preset: str = ""
    seed: int = 0
    seeds: int = 1  # how many, counting up from `seed`
    name: str = ""
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    paper_grid: bool = False  # for each size that `grid` does not give
    drop_weak: bool = False


def request(actor: Actor, corpus: Corpus, plan: Plan) -> Request:
    require(actor, corpus, Right.MANAGE)
    models = list({model.name: model for model in map(get_model, plan.models or PAPER_MODELS)}.values())
    if not 1 <= plan.seeds <= MAX_SEEDS:
        raise InputError(f"The number of seeds must be from 1 to {MAX_SEEDS}, not {plan.seeds}.")
    seeds = list(range(plan.seed, plan.seed + plan.seeds))
    for seed in seeds:
        training.check_seed(seed)
    if not any(plan.preset in model.presets for model in models):
        training.preset_of(models[0], plan.preset)
    name, entries = tidy_name(plan.name), []
    for model in models:
        values = {**model.presets.get(plan.preset, {}), **_share(plan.settings, model, models)}
        settings = training.checked_settings(actor, corpus, model, values)
        own = tidy_name(f"{name} ({model.title})") if name and len(models) > 1 else name
        entries.append({"model": model.name, "settings": settings, "seeds": seeds, "name": own})
    axes = _checked_grid(plan, models)
    title = f"{'Grid search for' if axes else 'Train'} {', '.join(model.title for model in models)}"
    title = title if plan.models else "The paper's experiment"
    return of_entries(
        actor, corpus, entries, title, grid=axes, drop_weak=plan.drop_weak, paper=not plan.models
    )


def simplest(actor: Actor, corpus: Corpus, plan: Plan) -> Request:
    """One model with one seed and no grid needs no parent job."""
    if len(plan.models) == plan.seeds == 1 and not plan.grid and not plan.paper_grid:
        return training.request(
            actor, corpus, plan.models[0], plan.settings, plan.seed, plan.name, plan.preset
        )
    return request(actor, corpus, plan)


def of_entries(
    actor: Actor, corpus: Corpus, entries: list[dict[str, Any]], title: str, **params: Any
) -> Request:
    """Each entry has a model, its checked settings, seeds and a name."""
    plain = {"entries": entries, "grid": {}, "drop_weak": False, "paper": False, "beside": []}
    return Request(actor, EXPERIMENT, corpus, plain | params, title)


def _share(values: Mapping[str, Any], model: Model, models: Sequence[Model]) -> dict[str, Any]:
    """A setting that no model has is left in, to be refused by name."""
    others = {name for each in models for name in parameters(each.settings)} - parameters(
        model.settings
    ).keys()
    return {name: value for name, value in values.items() if name not in others}


def _checked_grid(plan: Plan, models: Sequence[Model]) -> dict[str, list[int]]:
    known = {name: parameter for model in models for name, parameter in parameters(model.settings).items()}
    paper = {
        name: values
        for name, values in PAPER_GRID.items()
        if plan.paper_grid and name in known and name not in plan.settings
    }
    if (plan.grid or plan.paper_grid) and any(model.family != "conversation" for model in models):
        raise InputError("A grid search chooses by dev perplexity, so it is for conversation models only.")
    axes, trials = {}, len(models)
    for name, values in {**paper, **plan.grid}.items():
        if name not in grid.SIZES or name not in known:
            sizes = ", ".join(size for size in grid.SIZES if size in known)
            raise InputError(f"A grid for these models ranges over {sizes}, not {name!r}.")
        axes[name] = sorted({known[name].parse(value) for value in values})
        if not axes[name]:
            raise InputError(f"The grid gives no value for {name}.")
        trials *= len(axes[name])
    if trials > MAX_TRIALS:
        raise InputError(f"That grid has up to {trials:,} trials. The most is {MAX_TRIALS}.")
    return axes


def listed(text: str) -> list[str]:
    """A grid's values as typed: "16, 32 64"."""
    return text.replace(",", " ").replace(";", " ").split()
