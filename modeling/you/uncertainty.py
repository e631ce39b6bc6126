"""Active learning: judging unlabelled mentions so that the least certain can be labelled first."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from modeling.dialogue import Conversation
from modeling.you.classifier import Prediction, likeliest
from modeling.you.features import all_blocks, describe
from modeling.you.fitting import fit_classifier
from modeling.you.settings import LexicalSettings
from modeling.you.study import NO_GOLD, Study

# It trains in a second and needs no download.
SETTINGS = LexicalSettings()


def judge(labelled: Sequence[Conversation], others: Iterable[Conversation]) -> Iterator[Prediction]:
    """Learn from the conversations with gold, then judge their mentions and those of `others`.

    A mention with gold is judged by folds that leave it out. Otherwise a second annotator would be shown
    the first one's label as a suggestion, and would get the hardest mentions last.
    """
    study = Study(labelled, SETTINGS)
    features = describe(study.examples, all_blocks(SETTINGS), SETTINGS)
    classifier, held_out = fit_classifier(study, features, study.rows, study.rows)
    unlabelled = (study.gold == NO_GOLD)[:, None]
    judged = np.where(unlabelled, classifier.judge(study.examples, features), held_out)
    return chain(likeliest(study.examples, judged, classifier.classes), classifier.predict(others))
