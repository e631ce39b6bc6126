"""What can be set when training a conversation model."""

from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, get_args

from msgspec import Meta

from modeling.errors import InputError
from modeling.settings import Settings

if TYPE_CHECKING:
    from modeling.conversation.networks import Network

Scorer = Literal["likelihood", "pmi", "tfidf", "fused"]
SCORERS: tuple[Scorer, ...] = get_args(Scorer)


def _basic(title: str, description: str, low: float | None = None, high: float | None = None) -> Meta:
    return Meta(title=title, description=description, ge=low, le=high)


def _advanced(title: str, description: str, low: float | None = None, high: float | None = None) -> Meta:
    return Meta(title=title, description=description, ge=low, le=high, extra={"advanced": True})


EmbeddingSize = Annotated[int, _basic("Embedding size (K)", "Length of a word's vector.", 2, 1024)]
HiddenSize = Annotated[int, _basic("Hidden size (H)", "Length of the LSTM's state.", 2, 1024)]
Dropout = Annotated[float, _advanced("Dropout", "Share of the LSTM's inputs and outputs left out.", 0, 0.9)]
BatchTokens = Annotated[int, _advanced("Tokens per batch", "A small corpus gets smaller batches.", 64, 8192)]
WordDecay = Annotated[
    float, _advanced("Word decay", "Pulls word vectors towards zero, those of rare words most.", 0, 1000)
]
Patience = Annotated[
    int, _advanced("Patience", "Epochs without a better dev perplexity before stopping.", 1, 200)
]


class ConversationSettings(Settings, frozen=True, kw_only=True):
    least_gain: ClassVar[float] = 0.002  # in dev loss, for an epoch to count as progress

    epochs: Annotated[
        int,
        _basic("Epochs", "At most this many; training stops once dev perplexity no longer falls.", 1, 200),
    ] = 12
    embedding_size: EmbeddingSize = 256
    hidden_size: HiddenSize = 128
    scorer: Annotated[
        Scorer, _basic("Scorer", "Ranks the replies for Recall@K. The others are reported beside it.")
    ] = "likelihood"
    min_turns: Annotated[
        int, _advanced("Fewest turns", "Shorter conversations are left out. The paper has 6.", 1, 1000)
    ] = 1
    max_turns: Annotated[
        int, _advanced("Most turns", "Longer ones are left out; 0 keeps all. The paper has 20.", 0, 100_000)
    ] = 0
    vocabulary_size: Annotated[
        int, _advanced("Vocabulary size", "The commonest training words; the rest are unknown.", 10, 100_000)
    ] = 20_000
    softmax: Annotated[
        Literal["sampled", "exact"], _advanced("Training softmax", "Perplexity is exact with either.")
    ] = "sampled"
    samples: Annotated[
        int, _advanced("Sampled words", "Words that the sampled softmax weighs at each step.", 64, 16_384)
    ] = 768
    optimizer: Annotated[
        Literal["adaptive", "sgd"],
        _advanced("Optimiser", "Adam with Adagrad for the word tables, or the paper's SGD."),
    ] = "adaptive"
    learning_rate: Annotated[
        float, _advanced("Learning rate", "Of Adam or SGD; halved when dev perplexity rises.", 0.00001, 10)
    ] = 0.004
    word_learning_rate: Annotated[
        float, _advanced("Word learning rate", "Of Adagrad, for the word tables.", 0.00001, 10)
    ] = 0.25
    word_decay: WordDecay = 0.0
    dropout: Dropout = 0.2
    batch_tokens: BatchTokens = 3072
    patience: Patience = 2
    ranking: Annotated[bool, _advanced("Measure Recall@K", "Turn off when only perplexity matters.")] = True
    encoder: Annotated[
        str,
        Meta(max_length=500),
        _advanced("Sentence encoder", "For the fused scorer; empty turns that off."),
    ] = "sentence-transformers/all-MiniLM-L6-v2"

    def __post_init__(self) -> None:
        if 0 < self.max_turns < self.min_turns:
            raise InputError(f"max_turns ({self.max_turns}) is less than min_turns ({self.min_turns}).")

    def network(self, words: int, roles: int) -> Network:
        """An untrained network of these sizes. `roles` is 0 for a model that is blind to them."""
        from modeling.conversation.networks import PaperNetwork

        return PaperNetwork(words, self.embedding_size, self.hidden_size, roles, getattr(self, "topics", 0))


class TopicSettings(ConversationSettings, frozen=True, kw_only=True):
    topics: Annotated[int, _basic("Topics (M)", "Number of LDA topics.", 2, 200)] = 50


class CopySettings(ConversationSettings, frozen=True, kw_only=True):
    least_gain: ClassVar[float] = 0.01  # its epochs are slow, and it would go on gaining a little for long

    embedding_size: EmbeddingSize = 128
    hidden_size: HiddenSize = 256
    word_decay: WordDecay = 6.0
    dropout: Dropout = 0.15
    batch_tokens: BatchTokens = 2048
    patience: Patience = 1

    def network(self, words: int, roles: int) -> Network:
        from modeling.conversation.copying import CopyNetwork

        return CopyNetwork(words, self.embedding_size, self.hidden_size, roles)
