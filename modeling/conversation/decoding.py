"""The settings of generation. Pages and commands read them, so nothing here imports torch."""

from typing import Annotated, Literal

from msgspec import Meta

from modeling.errors import InputError
from modeling.settings import Settings

Decoder = Literal["mmi", "greedy", "beam", "temperature", "top-k", "top-p"]

DECODER_TITLES = {
    "mmi": "MMI reranking",
    "greedy": "Greedy",
    "beam": "Beam search",
    "temperature": "Temperature sampling",
    "top-k": "Top-k sampling",
    "top-p": "Top-p sampling",
}
# The decoders that read each setting. All of them read the others.
READ_BY = {
    "temperature": ("mmi", "temperature", "top-k", "top-p"),
    "top_k": ("mmi", "top-k"),
    "top_p": ("top-p",),
    "beams": ("beam",),
    "candidates": ("mmi",),
    "mmi_weight": ("mmi",),
}
LARGEST_SEED = 2**31 - 1
MOST_REPLIES = 20


class Decoding(Settings, frozen=True, kw_only=True):
    decoder: Annotated[Decoder, Meta(title="Decoder")] = "mmi"
    temperature: Annotated[
        float, Meta(ge=0.05, le=2, title="Temperature", description="Lower is safer, higher more varied.")
    ] = 0.7
    top_k: Annotated[
        int, Meta(ge=1, le=1000, title="Top k", description="Draw among this many of the likeliest words.")
    ] = 20
    top_p: Annotated[
        float, Meta(ge=0.01, le=1, title="Top p", description="Draw among the words that hold this share.")
    ] = 0.9
    beams: Annotated[int, Meta(ge=1, le=50, title="Beams", description="Replies kept at each step.")] = 5
    candidates: Annotated[
        int, Meta(ge=1, le=100, title="Candidates", description="Top-k samples drawn, then reranked.")
    ] = 10
    mmi_weight: Annotated[
        float, Meta(ge=0, le=1, title="MMI weight", description="The penalty on replies that fit anywhere.")
    ] = 0.7
    min_tokens: Annotated[int, Meta(ge=1, le=100, title="Fewest tokens")] = 6
    max_tokens: Annotated[int, Meta(ge=1, le=200, title="Most tokens")] = 30
    no_repeat: Annotated[
        int, Meta(ge=0, le=10, title="No repeats of", description="Tokens in a row; 0 allows any repeat.")
    ] = 3

    def __post_init__(self) -> None:
        if self.min_tokens > self.max_tokens:
            raise InputError(f"min_tokens ({self.min_tokens}) is above max_tokens ({self.max_tokens}).")

    @property
    def title(self) -> str:
        return DECODER_TITLES[self.decoder]

    def __str__(self) -> str:
        """The decoder, with the settings that it reads."""
        read = [
            name for name in self.__struct_fields__[1:] if self.decoder in READ_BY.get(name, DECODER_TITLES)
        ]
        return f"{self.title} ({', '.join(f'{name} {getattr(self, name)}' for name in read)})"
