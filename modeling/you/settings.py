"""What can be chosen when training a classifier, and what each classifier adds to the paper's features."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from modeling.errors import InputError
from modeling.pretrained import ENCODERS
from modeling.progress import Progress
from modeling.settings import Settings
from modeling.you import lexical_features
from modeling.you.examples import Example
from modeling.you.tasks import TaskName

Group = Literal["Sent", "POS", "DA", "Q_DA", "Ctxt", "QM", "Prosodic"]

Cost = Annotated[
    float,
    Meta(
        ge=0.001,
        le=1000,
        title="Cost (C)",
        description="Higher values fit the training labels more closely.",
        extra={"advanced": True},
    ),
]


class SvmSettings(Settings, frozen=True, kw_only=True):
    task: Annotated[
        TaskName,
        Meta(
            title="Task",
            description="two-way: generic or referential. number: singular or plural. all: every sense.",
        ),
    ] = "two-way"
    features: Annotated[
        tuple[Group, ...],
        Meta(
            min_length=1,
            title="Feature groups",
            description="Word patterns (Sent), parts of speech, dialogue acts, the question act alone "
            "(Q_DA), question marks (QM), and prosody, which needs audio. Ctxt is an oracle: it reads "
            "earlier gold labels, so a run that uses it cannot predict.",
        ),
    ] = ("Sent", "POS", "DA", "QM")
    cost: Cost = 1.0
    folds: Annotated[
        int,
        Meta(
            ge=2,
            le=20,
            title="Folds",
            description="For cross-validation, where no test split has labels.",
            extra={"advanced": True},
        ),
    ] = 5

    def added_blocks(self) -> Mapping[str, float]:
        """The blocks of features beyond the paper's, each with its share of the squared distance."""
        return {}

    def added_features(
        self, examples: Sequence[Example], cache: Path | None, progress: Progress
    ) -> Mapping[str, Any]:
        """For each of those blocks, an array [examples, d] or each example's list of names."""
        return {}

    @property
    def oracle(self) -> bool:
        return "Ctxt" in self.features

    def check_can_predict(self) -> None:
        if self.oracle:
            raise InputError(
                "This run uses Ctxt, an oracle that reads gold labels. Train one without it to predict."
            )


class LexicalSettings(SvmSettings, frozen=True, kw_only=True):
    cost: Cost = 3.0

    def added_blocks(self) -> Mapping[str, float]:
        return lexical_features.WEIGHTS

    def added_features(
        self, examples: Sequence[Example], cache: Path | None, progress: Progress
    ) -> Mapping[str, Any]:
        return lexical_features.lexical(examples)


class EncoderSettings(SvmSettings, frozen=True, kw_only=True):
    cost: Cost = 3.0
    encoder: Annotated[
        str,
        Meta(min_length=1, max_length=250, title="Encoder", description="It is downloaded on first use."),
    ] = ENCODERS[0]

    def added_blocks(self) -> Mapping[str, float]:
        from modeling.you.embedding import WEIGHTS

        return WEIGHTS

    def added_features(
        self, examples: Sequence[Example], cache: Path | None, progress: Progress
    ) -> Mapping[str, Any]:
        from modeling.you.embedding import embed

        vectors = embed(examples, self.encoder, cache, progress)
        return dict(zip(self.added_blocks(), vectors.swapaxes(0, 1), strict=True))
