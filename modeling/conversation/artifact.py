"""A model on disk: JSON and safetensors, so that loading one runs no code."""

import hashlib
from pathlib import Path
from typing import Any

import msgspec
import safetensors.numpy
import torch

from modeling.conversation.model import ConversationModel, build_network
from modeling.conversation.settings import ConversationSettings
from modeling.conversation.topics import Topics
from modeling.conversation.vocabulary import Vocabulary
from modeling.errors import InputError
from modeling.models import get_model

VERSION = 1
DESCRIPTION, WEIGHTS = "model.json", "weights.safetensors"


class Description(msgspec.Struct):
    version: int
    model: str
    settings: dict[str, Any]
    roles: tuple[str, ...]
    weights_sha256: str
    words: list[str]


def save(model: ConversationModel, folder: Path) -> None:
    # named_parameters() lists tied weights once.
    arrays = {f"network.{name}": p.detach().cpu().numpy() for name, p in model.network.named_parameters()}
    arrays |= {f"arrays.{name}": array for name, array in model.arrays.items()}
    if model.topics:
        arrays["topics"] = model.topics.weights
    weights = safetensors.numpy.save(arrays)
    checksum = hashlib.sha256(weights).hexdigest()
    settings, words = model.settings.as_dict(), model.vocabulary.words
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS).write_bytes(weights)
    description = Description(VERSION, model.name, settings, model.roles, checksum, words)
    (folder / DESCRIPTION).write_bytes(msgspec.json.format(msgspec.json.encode(description)))


def load(folder: str | Path) -> ConversationModel:
    """The model in a run's folder, on the CPU."""
    try:
        return _read(Path(folder))
    except FileNotFoundError as error:
        raise InputError(
            f"This is not a conversation model: it has no {Path(error.filename).name}."
        ) from error
    except (msgspec.MsgspecError, KeyError, TypeError, RuntimeError) as error:
        raise InputError(
            f"The model's {DESCRIPTION} is damaged, or is not a conversation model's."
        ) from error


def _read(folder: Path) -> ConversationModel:
    fields = msgspec.json.decode((folder / DESCRIPTION).read_bytes())
    if fields["version"] > VERSION:
        raise InputError("This model was saved by a newer version of Deixis. Upgrade to open it.")
    description = msgspec.convert(fields, Description)
    weights = (folder / WEIGHTS).read_bytes()
    if hashlib.sha256(weights).hexdigest() != description.weights_sha256:
        raise InputError(f"The model's {WEIGHTS} is damaged: its checksum does not match.")
    arrays = safetensors.numpy.load(weights)
    settings = msgspec.convert(description.settings, get_model(description.model).settings)
    assert isinstance(settings, ConversationSettings)
    words, roles = description.words, description.roles
    network = build_network(description.model, settings, len(words), len(roles)).requires_grad_(False)
    for name, parameter in network.named_parameters():
        parameter.copy_(torch.from_numpy(arrays[f"network.{name}"]))
    topics = Topics(arrays["topics"], words) if "topics" in arrays else None
    others = {name.removeprefix("arrays."): a for name, a in arrays.items() if name.startswith("arrays.")}
    return ConversationModel(description.model, settings, Vocabulary(words), roles, network, topics, others)
