"""Tables 2 and 3 for one model on some conversations."""

from collections.abc import Sequence

import numpy as np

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
from modeling.models import Outcome
from modeling.progress import Progress
from modeling.statistics.metric import Metric, signature_of

NO_EXAMPLES = "Too few turns: ranking one takes nine more of like length from other held-out conversations."


def measure_perplexity(
    model: ConversationModel, conversations: Sequence[Conversation], corpus: Corpus, spread: Mapper
) -> dict[str, Metric]:
    signature = signature_of(digest(conversations), sorted(model.vocabulary.words))
    return perplexities(turn_losses(model.network, corpus, spread), corpus, conversations, signature)


def measure_ranking(
    model: ConversationModel,
    conversations: Sequence[Conversation],
    corpus: Corpus,
    chosen: str,
    spread: Mapper,
    progress: Progress,
) -> tuple[Outcome, dict[str, np.ndarray]]:
    """Recall@K by every scorer, and under its plain name by the `chosen`; and the scores behind it."""
    examples, dropped = draw_examples(conversations)
    signature = signature_of(digest(conversations), examples)
    scorers = Scorers(model, conversations, corpus, examples, spread, progress)
    metrics, scores = {}, {}
    for scorer in SCORERS:
        try:
            if not examples:
                raise InputError(NO_EXAMPLES)
            scores[scorer] = getattr(scorers, scorer)()
            found = recalls(scores[scorer], examples, signature)
        except InputError as error:
            found = undefined_recalls(str(error))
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
