"""Finding the you-forms in a text."""

import re

from modeling.dialogue import Mention

_CLITIC = r"(?:['’](?:re|ve|ll|d))?"
_STANDARD = rf"you(?:rselves|rself|rs|r|{_CLITIC})|y['’]all"
_SPOKEN = re.compile(rf"\b(?:{_STANDARD})\b", re.IGNORECASE)
_TYPED = re.compile(rf"\b(?:{_STANDARD}|ur|u{_CLITIC})\b", re.IGNORECASE)
_SHORT_FORM = re.compile(r"u(?<!\wu)r?\b")  # a quick first look: it begins with a literal

# What may stand beside "u" when it is a word. This rules out -u, /u/, u+x, \u@, {u}, u=r and U.S.
_WORD_BEGINS = re.compile(r"(?:(?:^|(?<=\s))[(\"'“‘*]?|(?<=\.\.)|(?<=[a-z]{2}[,?!]))\Z", re.IGNORECASE)
_WORD_ENDS = re.compile(r"\.\.|[,?!]|[.:;)\"'”’*]*(?:\s|\Z|[,?!])")
_IN_ADDRESS = re.compile(r"(?:://|\bwww\.|(?:^|\s)[~.]*/\S*/)\S*\Z")
_LOOK_BACK = 200

_KNOW = re.compile(r"\s+know\b(?!['’])", re.IGNORECASE)
# "do you know", "as you know", "let you know": the verb is meant.
_LITERAL_BEFORE = re.compile(
    r"\b(?:do|does|did|don['’]?t|didn['’]?t|would|wouldn['’]?t|will|should|as|if|unless|whether|let|lets"
    r"|letting|just so|now|of|once|until|hope|sure|assume|assuming|suppose|guess|things?|anyone|all)\s+\Z",
    re.IGNORECASE,
)
_SET_OFF = re.compile(r"\s*(?:[,.!…)–—-]|u[hm]\b)", re.IGNORECASE)
_TAG_QUESTION = re.compile(r",\s*\Z")
# In speech the marker is often transcribed without commas, so only a likely object makes it literal.
_OBJECT = re.compile(
    r"\s+(?:that|how|what|whats|who|whom|why|where|when|which|whether|if|about|of|more|better|best|exactly"
    r"|any\w*|some\w+|every\w+|nothing|me|him|her|them|us|your|this|it|the|a|an|all|enough|already)\b",
    re.IGNORECASE,
)


def find_mentions(text: str, spoken: bool) -> tuple[Mention, ...]:
    """Each you-form in `text`. "u" and "ur" count in typed chat only."""
    lowered = text.lower()
    typed = not spoken and _SHORT_FORM.search(lowered)
    if not (typed or "you" in lowered or "y'all" in lowered or "y’all" in lowered):
        return ()
    mentions = []
    for match in (_TYPED if typed else _SPOKEN).finditer(text):
        start, end = match.span()
        if text[start] in "uU" and not _stands_alone(text, start, end):
            continue
        if not spoken and "/" in text and _IN_ADDRESS.search(text[max(0, start - _LOOK_BACK) : start]):
            continue
        mentions.append(Mention(start, end, marker=_is_marker(text, start, end, spoken)))
    return tuple(mentions)


def _stands_alone(text: str, start: int, end: int) -> bool:
    return bool(_WORD_BEGINS.search(text, max(0, start - 1), start) and _WORD_ENDS.match(text, end))


def _is_marker(text: str, start: int, end: int, spoken: bool) -> bool:
    """Whether this is "you know" as a filler. A marker leaves the queue, so a doubtful case is not one."""
    know = _KNOW.match(text, end)
    if not know or text[start:end].lower() not in ("you", "u"):
        return False
    before, after = text[max(0, start - 20) : start], know.end()
    if _LITERAL_BEFORE.search(before):
        return False
    if _SET_OFF.match(text, after):
        return True
    if text[after : after + 20].strip()[:1] in ("", "?"):
        return spoken or bool(_TAG_QUESTION.search(before))
    return spoken and not _OBJECT.match(text, after)
