"""A whole run: split, prepare, train, measure and save. Or measure a saved model again."""

import dataclasses
import logging
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from modeling.conversation import artifact
from modeling.conversation.cache import digest
from modeling.conversation.candidates import store_scores
from modeling.conversation.compute import best_device, cores, training_precision
from modeling.conversation.corpus import Corpus
from modeling.conversation.evaluation import fit_fusion, measure_perplexity, measure_ranking
from modeling.conversation.model import ConversationModel
from modeling.conversation.preparation import prepare
from modeling.conversation.settings import SCORERS, ConversationSettings
from modeling.conversation.splits import Splits, divide, fingerprint, select
from modeling.conversation.training import fit
from modeling.conversation.vocabulary import UNKNOWN
from modeling.dialogue import POSTER, RESPONDER, Conversation
from modeling.errors import InputError
from modeling.models import Outcome, Workspace
from modeling.progress import stage
from modeling.statistics.figure import Figure
from modeling.statistics.metric import Metric, signature_of

logger = logging.getLogger(__name__)

MANY_UNKNOWN = 0.1


def train(
    name: str, conversations: Sequence[Conversation], settings: ConversationSettings, workspace: Workspace
) -> Outcome:
    progress, splits = workspace.progress, divide(conversations, settings)
    key = digest(splits.train)
    with cores() as spread:
        model, corpus = prepare(name, splits, settings, key, workspace, spread)
        dev, test = model.encode(splits.dev, spread), model.encode(splits.test, spread)

    # The number of epochs is not in the name, so a run that is given more carries on where it stopped.
    run = signature_of(
        name, replace(settings, epochs=1, ranking=False), workspace.seed, key, digest(splits.dev)
    )
    checkpoint = workspace.checkpoint and workspace.checkpoint / f"{run}.safetensors"
    history = fit(
        model.network, corpus, dev, settings, workspace.seed, stage(progress, 0.05, 0.8), checkpoint
    )
    logger.info("Keeping the weights of epoch %d.", history.best_epoch)
    notes = splits.notes + _remember_training_texts(model, splits) + _unknown_words(test)

    progress(0.8, "Measuring perplexity")
    with cores() as spread:
        metrics = measure_perplexity(model, splits.test, test, spread)
        metrics["dev_perplexity"] = measure_perplexity(model, splits.dev, dev, spread)["perplexity"]
        ranked, scores = Outcome({}), dict[str, np.ndarray]()
        if settings.ranking:
            unfused = fit_fusion(model, splits.dev, dev, spread, _during(workspace, 0.82, 0.88))
            ranked, scores = measure_ranking(
                model, splits.test, test, settings.scorer, spread, _during(workspace, 0.88, 0.99), unfused
            )
    artifact.save(model, workspace.artifact)
    store_scores(workspace.artifact, scores)

    seen = len(corpus.tokens) * len(history.dev_losses)
    metrics |= ranked.metrics | {
        "train_tokens_per_second": Metric(Figure(seen / history.step_seconds, n=seen))
    }
    details = {
        "conversations": {"train": len(splits.train), "dev": len(splits.dev), "test": len(splits.test)},
        "vocabulary": len(model.vocabulary),
        "roles": list(model.roles),
        "parameters": sum(parameter.numel() for parameter in model.network.parameters()),
        "epochs": len(history.dev_losses),
        "best_epoch": history.best_epoch,
        "device": model.device.type,
        "precision": str(training_precision(model.device)).removeprefix("torch."),
    }
    return Outcome(metrics, notes + ranked.notes, details)


def evaluate(
    conversations: Sequence[Conversation], split: str, scorer: str | None, workspace: Workspace
) -> Outcome:
    if scorer and scorer not in SCORERS:
        raise InputError(f"There is no scorer {scorer!r}. The scorers are: {', '.join(SCORERS)}.")
    model = artifact.load(workspace.artifact)
    model.network.to(best_device())
    chosen, notes = select(conversations, model.settings, split)
    chosen = _in_known_roles(model, _unseen(model, chosen, split, notes), notes)
    workspace.progress(0, "Measuring perplexity")
    with cores() as spread:
        corpus = model.encode(chosen, spread)
        metrics = measure_perplexity(model, chosen, corpus, spread)
        watch = _during(workspace, 0.15, 0.99)
        ranked, _ = measure_ranking(model, chosen, corpus, scorer or model.settings.scorer, spread, watch)
    notes += _unknown_words(corpus) + ranked.notes
    return Outcome(metrics | ranked.metrics, notes, {"conversations": {split: len(chosen)}})


def _during(workspace: Workspace, start: float, end: float) -> Workspace:
    return dataclasses.replace(workspace, progress=stage(workspace.progress, start, end))


def _unknown_words(corpus: Corpus) -> list[str]:
    share = (corpus.tokens == UNKNOWN).sum() / max(len(corpus.tokens), 1)
    if share < MANY_UNKNOWN:
        return []
    return [
        f"{share:.0%} of the tokens are outside the vocabulary and count as one, which lowers perplexity."
    ]


def _remember_training_texts(model: ConversationModel, splits: Splits) -> list[str]:
    """Leaves out copies that the split itself holds out, so that measuring it again gives the same."""
    trained, held = ([fingerprint(c) for c in part] for part in (splits.train, splits.dev + splits.test))
    model.arrays["trained_on"] = np.setdiff1d(np.array(trained, np.int64), np.array(held, np.int64))
    if not (copies := np.isin(held, trained).sum()):
        return []
    return [
        f"{copies:,} dev and test conversations repeat a training conversation, which flatters the model."
    ]


def _unseen(
    model: ConversationModel, conversations: list[Conversation], split: str, notes: list[str]
) -> list[Conversation]:
    """A corpus that has grown or been split anew may hold training conversations in its test split."""
    seen = np.isin([fingerprint(conversation) for conversation in conversations], model.arrays["trained_on"])
    if not seen.any():
        return conversations
    fact = f"The model was trained on {seen.sum():,} of these {len(seen):,} conversations"
    if split == "all":
        notes.append(f"{fact}, so the figures flatter it.")
        return conversations
    if seen.all():
        raise InputError(f"{fact}, so they cannot test it.")
    notes.append(f"{fact}; those were left out.")
    return [conversation for conversation, known in zip(conversations, seen, strict=True) if not known]


def _in_known_roles(
    model: ConversationModel, conversations: list[Conversation], notes: list[str]
) -> list[Conversation]:
    roles = {turn.role.lower() for conversation in conversations for turn in conversation.turns}
    if not model.uses_roles or roles <= set(model.roles) or set(model.roles) != {POSTER, RESPONDER}:
        return conversations
    notes.append("The model does not know this corpus's roles, so whoever opens counts as the Poster.")
    return [
        replace(
            c,
            turns=[
                replace(t, role=POSTER if t.speaker == c.turns[0].speaker else RESPONDER) for t in c.turns
            ],
        )
        for c in conversations
    ]
