"""The three "you" classifiers. They share a machine, and differ in what it is shown."""

from collections.abc import Sequence

from modeling.dialogue import Conversation
from modeling.models import Model, Outcome, Workspace
from modeling.you.settings import EncoderSettings, LexicalSettings, SvmSettings


def _train(conversations: Sequence[Conversation], settings: SvmSettings, workspace: Workspace) -> Outcome:
    from modeling.you.training import train

    return train(conversations, settings, workspace)


def _evaluate(
    conversations: Sequence[Conversation], split: str, scorer: str | None, workspace: Workspace
) -> Outcome:
    from modeling.you.evaluation import evaluate

    return evaluate(conversations, split, scorer, workspace)


def classifier(position: int, name: str, title: str, summary: str, settings: type[SvmSettings]) -> Model:
    """Each classifier has a class of `settings` to itself, which says what features it adds."""
    return Model(name, title, summary, "classifier", position, settings, _train, _evaluate)


SVM = classifier(
    0, "svm", "SVM", "The paper's RBF support vector machine, on the features of its Table 2.", SvmSettings
)
LEXICAL = classifier(
    1,
    "svm-lexical",
    "Lexical SVM",
    "Adds the words around the mention and in neighbouring turns.",
    LexicalSettings,
)
ENCODER = classifier(
    2,
    "encoder",
    "Encoder",
    "Reads the dialogue with a pretrained encoder. The most accurate, and the slowest.",
    EncoderSettings,
)
