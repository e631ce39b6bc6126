"""Active learning: judging unlabelled mentions so that the least certain can be labelled first."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from modeling.dialogue import Conversation
from modeling.you.classifier import Prediction, likeliest
from modeling.you.features import blocks_of, describe
from modeling.you.fitting import fit_classifier
from modeling.you.settings import LexicalSettings
from modeling.you.study import Study

# It trains in a second and needs no download.
SETTINGS = LexicalSettings()


def judge(labelled: Sequence[Conversation], others: Iterable[Conversation]) -> Iterator[Prediction]:
    """Learn from the conversations with gold, then judge their mentions and those of `others`.

    A labelled conversation is judged by folds that leave it out. Otherwise a second annotator would be
    shown the first one's label as a suggestion, and would get the hardest mentions last.
    """
    study = Study(labelled, SETTINGS)
    features = describe(study.examples, blocks_of(SETTINGS, True) | blocks_of(SETTINGS, False), SETTINGS)
    classifier, held_out = fit_classifier(study, features, study.rows, study.rows)
    return chain(likeliest(study.examples, held_out, classifier.classes), classifier.predict(others))
