"""Tables 4 and 5 of the paper: does prosody tell generic from referential?"""

import warnings

import numpy as np
from scipy.stats import ttest_ind

from modeling.errors import InputError
from modeling.progress import Progress
from modeling.you.ablation import ablate
from modeling.you.report_tables import Ablation, Contrast
from modeling.you.study import Study

TITLE = "Table 4. Prosodic features"
TABLE_4 = ("Prosodic", "Sent + Ctxt + POS + QM + DA", "Sent + Ctxt + POS + QM + DA + Prosodic")
MEASURES = {
    "word_pitch": "Pitch of the word (Hz)",
    "word_intensity": "Intensity of the word (dB)",
    "word_duration": "Duration of the word (ms)",
    "utterance_pitch": "Pitch of the utterance (Hz)",
    "utterance_intensity": "Intensity of the utterance (dB)",
    "utterance_duration": "Duration of the utterance (ms)",
}


def prosodic_ablation(study: Study, progress: Progress) -> Ablation:
    """On the conversations that have audio."""
    heard = [
        conversation
        for conversation in study.conversations
        if any(mention.prosody and mention.gold for turn in conversation.turns for mention in turn.mentions)
    ]
    if not heard:
        return Ablation(TITLE, [], ["No mention with a gold label has audio."])
    try:
        return ablate(TITLE, Study(heard, study.settings), TABLE_4, progress)[0]
    except InputError as error:
        return Ablation(TITLE, [], [f"The conversations with audio are not enough. {error}"])


def contrasts(study: Study) -> list[Contrast]:
    """An utterance's own measures count once for each class in it, however many mentions it has."""
    mentions = [row for row in study.labelled(study.rows) if study.examples[row].mention.prosody]
    utterances = {
        (id(study.examples[row].conversation), study.examples[row].position, study.gold[row]): row
        for row in mentions
    }
    found = []
    for field, measure in MEASURES.items() if mentions else ():
        rows = mentions if field.startswith("word") else list(utterances.values())
        referential = study.gold[rows] == study.task.classes.index("referential")
        values = np.array([getattr(study.examples[row].mention.prosody, field) for row in rows], float)
        first, second = values[referential & ~np.isnan(values)], values[~referential & ~np.isnan(values)]
        with warnings.catch_warnings(action="ignore"):  # too few values, or equal ones, give NaN
            test = ttest_ind(first, second, equal_var=False, alternative="greater")
            results = [first.mean(), second.mean(), test.statistic, test.pvalue]
        defined = [float(result) if np.isfinite(result) else None for result in results]
        found.append(Contrast(measure, len(first), len(second), *defined))
    return found
