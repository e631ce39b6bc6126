from annotation.models.corpus import Batch, Conversation, Corpus, Mention, Utterance
from annotation.models.label import Annotator, Label
from annotation.models.team import Membership

__all__ = ["Annotator", "Batch", "Conversation", "Corpus", "Label", "Membership", "Mention", "Utterance"]
