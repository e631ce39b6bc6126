from annotation.models.corpus import Batch, Conversation, Corpus, Mention, Utterance
from annotation.models.label import Annotator, Label, Referral
from annotation.models.plan import Assignment, Bookmark, Plan
from annotation.models.prediction import Prediction, PredictionSet
from annotation.models.recording import Recording
from annotation.models.snapshot import Snapshot
from annotation.models.team import Invitation, Membership

__all__ = [
    "Annotator",
    "Assignment",
    "Batch",
    "Bookmark",
    "Conversation",
    "Corpus",
    "Invitation",
    "Label",
    "Membership",
    "Mention",
    "Plan",
    "Prediction",
    "PredictionSet",
    "Recording",
    "Referral",
    "Snapshot",
    "Utterance",
]
