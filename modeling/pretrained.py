"""Pretrained text encoders, from the Hugging Face Hub or a folder. No code of theirs is ever run."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from modeling.errors import InputError

if TYPE_CHECKING:
    import numpy as np
    import torch

logger = logging.getLogger(__name__)

# What pages and the API offer, unless the server's settings list others.
ENCODERS = (
    "FacebookAI/roberta-base",
    "FacebookAI/roberta-large",
    "distilbert/distilroberta-base",
    "sentence-transformers/all-MiniLM-L6-v2",
)
LONGEST = 256  # tokens of one text
TOKENS_PER_BATCH = 1024


@dataclass(frozen=True)
class Encoder:
    name: str
    tokenizer: Any
    network: Any

    def states(self, texts: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], torch.Tensor, Any]]:
        """Run token ids through the network in batches of like length, so that little is padding.

        Yields each batch's positions in `texts`, its mask [B, T], and every layer's output [B, T, d].
        """
        import torch

        order = sorted(range(len(texts)), key=lambda row: -len(texts[row]))
        done = 0
        while done < len(order):
            width = len(texts[order[done]])
            rows = order[done : done + max(1, TOKENS_PER_BATCH // width)]
            done += len(rows)
            pad = [self.tokenizer.pad_token_id or 0]
            ids = torch.tensor([[*texts[row], *pad * (width - len(texts[row]))] for row in rows])
            mask = torch.arange(width) < torch.tensor([[len(texts[row])] for row in rows])
            with torch.inference_mode():
                output = self.network(input_ids=ids, attention_mask=mask, output_hidden_states=True)
            yield rows, mask, output.hidden_states

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Sentence vectors [n, d] of unit length: the last layer, averaged over tokens."""
        import torch

        vectors = torch.zeros(len(texts), self.network.config.hidden_size)
        ids = self.tokenizer(list(texts), truncation=True, max_length=LONGEST)["input_ids"] if texts else []
        for rows, mask, layers in self.states(ids):
            vectors[rows] = (layers[-1].float() * mask[..., None]).sum(dim=1)
        return torch.nn.functional.normalize(vectors).numpy()


@lru_cache(maxsize=2)
def load_encoder(name: str) -> Encoder:
    """The encoder of that Hub name or folder. It is downloaded once, and read from disk afterwards."""
    try:
        return _read(name)
    except (OSError, ValueError) as error:
        if Path(name).exists():
            raise _unusable(name) from error
    _download(name)
    try:
        return _read(name)
    except (OSError, ValueError) as error:
        raise _unusable(name) from error


def _read(name: str) -> Encoder:
    import transformers

    from modeling.processor import quickest_precision

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    safely = {"local_files_only": True, "trust_remote_code": False}
    dtype = quickest_precision()
    network = transformers.AutoModel.from_pretrained(name, use_safetensors=True, dtype=dtype, **safely)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **safely)
    if network.config.is_encoder_decoder or len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise ValueError("This is not an encoder with its vocabulary.")
    return Encoder(name, tokenizer, network.eval())


def _download(name: str) -> None:
    from huggingface_hub import errors, snapshot_download

    logger.info("Downloading the encoder %s. This happens once.", name)
    try:
        wanted = ["*.json", "*.txt", "*.model", "model*.safetensors"]
        snapshot_download(name, allow_patterns=wanted, ignore_patterns=["*/*"])
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise InputError(f"{name!r} is neither a folder nor a public model on huggingface.co.") from error
    except Exception as error:  # the Hub's client passes on whatever its HTTP library raises
        raise InputError(
            f"The encoder {name} is not on this machine yet, and could not be downloaded from "
            "huggingface.co. Connect to the internet once, or give a folder that holds it."
        ) from error


def _unusable(name: str) -> InputError:
    return InputError(
        f"{name} cannot be used. It must be a text encoder that transformers knows, with its "
        "config.json, its tokenizer and weights in the safetensors format."
    )
