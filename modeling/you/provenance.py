"""Which of a classifier's inputs the corpus gave, and which were predicted."""

from collections.abc import Collection, Iterable, Sequence

from modeling.dialogue import Conversation
from modeling.you.acts import question_is_given, tagset_of
from modeling.you.examples import Example
from modeling.you.tokens import has_pos

ORACLE = "Ctxt is an oracle: it reads the gold labels of earlier utterances, which no real input has."


def provenance(examples: Sequence[Example], groups: Collection[str]) -> list[str]:
    """Sentences for the reader, about the gold `examples` and the feature groups in use."""

    def sentence(what: str, given: int, otherwise: str) -> str:
        if given == len(examples):
            return f"{what} were given by the corpus."
        if given:
            return f"{what} were given for {given:,} of {len(examples):,} mentions; elsewhere {otherwise}."
        return f"{what} were not given, so {otherwise}."

    notes = []
    coarse = "a coarse question tagger stood in"
    if "POS" in groups:
        notes.append(
            sentence("Parts of speech", sum(has_pos(e.turn) for e in examples), "a tagger predicted them")
        )
    if "DA" in groups:
        tagged = sum(bool(example.turn.act) for example in examples)
        notes.append(sentence("Dialogue acts", tagged, coarse))
    if "DA" in groups or "Q_DA" in groups:
        questions = sum(question_is_given(example.conversation, example.turn) for example in examples)
        if "DA" not in groups or questions != tagged:
            notes.append(sentence("Question acts", questions, coarse))
    if "Prosodic" in groups:
        measured = sum(example.mention.prosody is not None for example in examples)
        notes.append(f"Prosody was measured for {measured:,} of {len(examples):,} mentions.")
    if "Ctxt" in groups:
        notes.append(ORACLE)
    return notes


def unlearnt_tags(conversations: Iterable[Conversation], learnt: Collection[str]) -> list[str]:
    if all(tagset_of(conversation) in (None, *learnt) for conversation in conversations):
        return []
    return ["These act tags were not among those learnt, so only the question flag carries over."]
