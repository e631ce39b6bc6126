"""The papers' own figures. They were measured on other data, so they are never ranked with a run."""

from dashboard.tables import Change, Precise, Table

_CONVERSATION = [
    ("Baseline", 32, 128, None, 54.93, 0.12, 0.22),
    ("R-Conv", 256, 128, None, 48.89, 0.15, 0.25),
    ("LDA-Conv", 256, 128, 100, 51.13, 0.13, 0.24),
    ("R-LDA-Conv", 256, 128, 50, 46.75, 0.16, 0.26),
]
_CHANGES = {model: Change(dev / _CONVERSATION[0][4] - 1) for model, _, _, _, dev, _, _ in _CONVERSATION[1:]}
_CLASSIFIER = [
    ("Majority class", 0.5459, 0.7063),
    ("Sent", 0.6705, 0.5714),
    ("Sent + Ctxt + POS + QM", 0.7630, 0.7284),
    ("DA", 0.8092, 0.7975),
    ("Sent + Ctxt + POS + QM + DA", 0.8439, 0.8421),
]

TABLES = {
    "conversation": Table(
        "Published figures, from other data",
        ["Model", "K", "H", "M", "Dev perplexity", "Against Baseline", "Recall@1", "Recall@2"],
        [
            [model, k, h, m, Precise(dev), _CHANGES.get(model), *map(Precise, recalls)]
            for model, k, h, m, dev, *recalls in _CONVERSATION
        ],
        "“LSTM based Conversation Models”, Tables 2 and 3, on the Ubuntu Dialogue Corpus with another "
        "vocabulary. Only the relative gains can be set beside yours.",
    ),
    "classifier": Table(
        "Published figures, from other data",
        ["Features", "Accuracy", "F"],
        [[features, Precise(accuracy), Precise(f)] for features, accuracy, f in _CLASSIFIER],
        "“Disambiguating Between Generic and Referential ‘You’ in Dialog”, Table 3: "
        "by utterance, on Switchboard.",
    ),
}
