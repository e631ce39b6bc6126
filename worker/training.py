"""Asking for one model to be trained. Whatever is quick to check is checked before anything is queued."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.conf import settings as site
from django.db.models import Count

from annotation.access import Actor, Right, require
from annotation.models import Corpus
from modeling.conversation.splits import check_count
from modeling.errors import InputError
from modeling.models import Model, get_model
from modeling.progress import Progress
from modeling.settings import Parameter, parameters
from modeling.you.tasks import check_counts
from worker import jobs
from worker.foreground import run_now
from worker.kinds import Kind
from worker.kinds.train import TRAIN
from worker.models import Job, Run
from worker.runs import tidy_name

MAX_SEED = 2**31 - 1


class Request(NamedTuple):
    """A job that has passed its checks."""

    actor: Actor
    kind: Kind
    corpus: Corpus
    params: dict[str, Any]
    title: str

    def queue(self) -> Job:
        return jobs.submit(*self)

    def run_now(self, progress: Progress) -> Job:
        return run_now(*self, progress)


def request(
    actor: Actor,
    corpus: Corpus,
    model: str,
    values: Mapping[str, Any],
    seed: int = 0,
    name: str = "",
    preset: str = "",
) -> Request:
    require(actor, corpus, Right.MANAGE)
    chosen = get_model(model)
    settings = checked_settings(actor, corpus, chosen, {**preset_of(chosen, preset), **values})
    check_seed(seed)
    params = {"model": chosen.name, "settings": settings, "seed": seed, "name": tidy_name(name)}
    return Request(actor, TRAIN, corpus, params, f"Train {params['name'] or chosen.title}")


def again(actor: Actor, run: Run, seed: int | None = None) -> Request:
    """The run's model and settings, on its corpus as it is now."""
    return request(actor, run.corpus, run.model, run.settings, run.seed if seed is None else seed, run.name)


def preset_of(model: Model, name: str) -> Mapping[str, Any]:
    if name and name not in model.presets:
        others = f"Its presets are: {', '.join(model.presets)}." if model.presets else "It has none."
        raise InputError(f"{model.title} has no preset {name!r}. {others}")
    return model.presets.get(name, {})


def checked_settings(actor: Actor, corpus: Corpus, model: Model, values: Mapping[str, Any]) -> dict[str, Any]:
    """Every setting of the model, if `values` are valid and the corpus has enough to train on."""
    usual = {name: default_of(each) for name, each in parameters(model.settings).items()}
    settings = model.settings.parse({**usual, **values}).as_dict()
    # An encoder's name can be a path or cause a download, which only the command line may ask for.
    if actor and settings.get("encoder") and settings["encoder"] not in site.DEIXIS_ENCODERS:
        raise InputError(f"encoder must be one of {', '.join(site.DEIXIS_ENCODERS)}.")
    if model.family == "classifier":
        gold = corpus.mentions.exclude(gold="").order_by().values_list("gold").annotate(Count("pk"))
        check_counts(dict(gold), settings["task"])
    else:
        check_count(corpus.conversation_count)
    return settings


def default_of(parameter: Parameter) -> Any:
    """An installation that lists its own encoders gets the first of them."""
    if parameter.name == "encoder" and parameter.default not in ("", *site.DEIXIS_ENCODERS):
        return next(iter(site.DEIXIS_ENCODERS), "")
    return parameter.default


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"The seed must be a whole number from 0 to {MAX_SEED:,}, not {seed}.")
