"""Tables 2 and 3 for one model on some conversations."""

import logging
from collections.abc import Sequence

import numpy as np

from modeling.conversation import fusion
from modeling.conversation.cache import digest
from modeling.conversation.candidates import MOST_EXAMPLES, draw_examples, recalls, undefined_recalls
from modeling.conversation.compute import Mapper
from modeling.conversation.corpus import Corpus
from modeling.conversation.model import ConversationModel
from modeling.conversation.perplexity import perplexities, turn_losses
from modeling.conversation.scorers import Scorers
from modeling.conversation.settings import SCORERS
from modeling.dialogue import Conversation
from modeling.errors import InputError
from modeling.models import Outcome, Workspace
from modeling.statistics.metric import Metric, signature_of

logger = logging.getLogger(__name__)

NO_EXAMPLES = "Too few turns: ranking one takes nine more of like length from other held-out conversations."


def measure_perplexity(
    model: ConversationModel, conversations: Sequence[Conversation], corpus: Corpus, spread: Mapper
) -> dict[str, Metric]:
    signature = signature_of(digest(conversations), sorted(model.vocabulary.words))
    return perplexities(turn_losses(model.network, corpus, spread), corpus, conversations, signature)


def fit_fusion(
    model: ConversationModel,
    dev: Sequence[Conversation],
    corpus: Corpus,
    spread: Mapper,
    workspace: Workspace,
) -> str:
    """Give the model its weights for the fused scorer, or return the reason why it can have none."""
    examples, _ = draw_examples(dev, fusion.MOST_EXAMPLES)
    if len(examples) < fusion.FEWEST_EXAMPLES:
        return f"The fused scorer needs {fusion.FEWEST_EXAMPLES} dev examples, and has {len(examples)}."
    scorers = Scorers(model, dev, corpus, examples, spread, workspace.progress, workspace.cache)
    try:
        model.arrays["fusion"] = fusion.fit_weights(scorers.evidence())
    except InputError as error:
        logger.info("%s", error)
        return str(error)
    return ""


def measure_ranking(
    model: ConversationModel,
    conversations: Sequence[Conversation],
    corpus: Corpus,
    chosen: str,
    spread: Mapper,
    workspace: Workspace,
    unfused: str = "",
) -> tuple[Outcome, dict[str, np.ndarray]]:
    """Recall@K by every scorer, and under its plain name by the `chosen`; and the scores behind it."""
    examples, dropped = draw_examples(conversations)
    signature = signature_of(digest(conversations), examples)
    scorers = Scorers(model, conversations, corpus, examples, spread, workspace.progress, workspace.cache)
    metrics: dict[str, Metric] = {}
    scores: dict[str, np.ndarray] = {}
    for scorer in SCORERS:
        reason = NO_EXAMPLES if not examples else unfused if scorer == "fused" else ""
        try:
            if not reason:
                scores[scorer] = getattr(scorers, scorer)()
        except InputError as error:
            reason = str(error)
        found = undefined_recalls(reason) if reason else recalls(scores[scorer], examples, signature)
        metrics |= {f"{name}/{scorer}": metric for name, metric in found.items()}
        if scorer == chosen:
            metrics = found | metrics
    notes = []
    if len(examples) + dropped == MOST_EXAMPLES:
        notes.append(f"Recall@K is measured on a fixed sample of {MOST_EXAMPLES:,} turns.")
    if dropped:
        notes.append(
            f"Recall@K leaves out {dropped:,} turns that have fewer than nine distractors of like length."
        )
    return Outcome(metrics, notes), scores
