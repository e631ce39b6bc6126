"""The paper's tables as records. They are stored as JSON, so a field may be added but never renamed."""

from msgspec import Struct

from modeling.statistics.figure import Figure

BASELINE = "Baseline"


class Row(Struct):
    """A line of Table 3 or 4: feature groups joined by " + ", or the baseline."""

    features: str
    oracle: bool
    figures: dict[str, Figure]  # accuracy, precision, recall, f1


class Ablation(Struct):
    title: str
    rows: list[Row]
    notes: list[str]


class Contrast(Struct):
    """A line of Table 5. The test is Welch's, one-sided: are generic mentions reduced?"""

    measure: str
    referential_count: int
    generic_count: int
    referential: float | None
    generic: float | None
    t: float | None
    p: float | None


class Mistake(Struct):
    mention: int | None
    gold: str
    label: str
    question: bool  # its utterance is one


class Report(Struct):
    counts: dict[str, dict[str, int]]  # Table 1: a fold or split → sense → mentions
    ablation: Ablation  # Table 3
    prosodic: Ablation  # Table 4; without rows, its notes say why
    contrasts: list[Contrast]  # Table 5
    mistakes: list[Mistake]  # section 7
    mistaken_features: str  # whose mistakes they are
    transfers: list[Ablation]  # section 8
    version: int = 1
