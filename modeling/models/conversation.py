"""The conversation models: the four of the LSTM paper, and one that goes beyond it."""

from collections.abc import Sequence
from functools import partial

from modeling.conversation.settings import ConversationSettings, CopySettings, TopicSettings
from modeling.dialogue import Conversation
from modeling.models import Model, Outcome, Workspace

PAPER_MODELS = ("baseline", "r-conv", "lda-conv", "r-lda-conv")
PAPER_GRID = {
    "embedding_size": (16, 32, 64, 128, 256),
    "hidden_size": (16, 32, 64, 128, 256),
    "topics": (50, 100),
}
PAPER_RECIPE = {
    "softmax": "exact",
    "optimizer": "sgd",
    "learning_rate": 0.1,
    "dropout": 0.0,
    "batch_tokens": 256,
    "min_turns": 6,
    "max_turns": 20,
}


def _train(
    name: str, conversations: Sequence[Conversation], settings: ConversationSettings, workspace: Workspace
) -> Outcome:
    from modeling.conversation.experiment import train

    return train(name, conversations, settings, workspace)


def _evaluate(
    conversations: Sequence[Conversation], split: str, scorer: str | None, workspace: Workspace
) -> Outcome:
    from modeling.conversation.experiment import evaluate

    return evaluate(conversations, split, scorer, workspace)


def conversation_model(
    position: int, name: str, title: str, summary: str, settings: type[ConversationSettings]
) -> Model:
    presets = {"paper": PAPER_RECIPE} if name in PAPER_MODELS else {}
    train = partial(_train, name)
    return Model(name, title, summary, "conversation", position, settings, train, _evaluate, presets)


BASELINE = conversation_model(
    20,
    "baseline",
    "Baseline",
    "An LSTM that reads the whole conversation and is not told who is speaking.",
    ConversationSettings,
)
R_CONV = conversation_model(
    21,
    "r-conv",
    "R-Conv",
    "Gives each role its own output matrix, so that Poster and Responder choose different words.",
    ConversationSettings,
)
LDA_CONV = conversation_model(
    22,
    "lda-conv",
    "LDA-Conv",
    "Predicts each word with the help of the LDA topics of the turns so far.",
    TopicSettings,
)
R_LDA_CONV = conversation_model(
    23,
    "r-lda-conv",
    "R-LDA-Conv",
    "Uses both role and topics: the paper's best model.",
    TopicSettings,
)
COPY_CONV = conversation_model(
    24,
    "copy-conv",
    "Copy-Conv",
    "Beyond the paper: knows the role as it reads, and can repeat words from the conversation so far.",
    CopySettings,
)
