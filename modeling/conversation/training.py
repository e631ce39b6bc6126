"""Epoch after epoch until dev perplexity stops falling, with a checkpoint after each."""

import logging
import math
import time
from pathlib import Path

import msgspec
import numpy as np
import safetensors
import safetensors.torch
from torch import Tensor

from modeling.conversation.cache import replacing
from modeling.conversation.compute import Mapper, cores
from modeling.conversation.corpus import Corpus
from modeling.conversation.networks import Network
from modeling.conversation.perplexity import turn_losses
from modeling.conversation.settings import ConversationSettings
from modeling.conversation.trainer import Trainer
from modeling.errors import InputError
from modeling.progress import Progress

logger = logging.getLogger(__name__)

POINTS_PER_EPOCH = 8


class History(msgspec.Struct):
    dev_losses: list[float] = []
    pace: float = 1.0
    stalled: int = 0
    seconds: float = 0.0  # in all
    step_seconds: float = 0.0  # without evaluation and checkpoints

    @property
    def best_epoch(self) -> int:
        return int(np.argmin(self.dev_losses)) + 1


def fit(
    network: Network,
    train: Corpus,
    dev: Corpus,
    settings: ConversationSettings,
    seed: int,
    progress: Progress,
    checkpoint: Path | None = None,
) -> History:
    """Leave in `network` the weights of the epoch with the best dev perplexity."""
    trainer = Trainer(network, train, settings, seed)
    best = [weights.clone() for weights in trainer.average]
    history = _resume(checkpoint, [*trainer.state, *best], settings.epochs)
    with cores() as spread:
        while len(history.dev_losses) < settings.epochs and history.stalled < settings.patience:
            began = time.perf_counter()
            _run_epoch(trainer, history, settings.epochs, spread, progress)
            history.step_seconds += time.perf_counter() - began
            loss = _finite(turn_losses(network, dev, spread).sum() / len(dev.tokens))
            history.seconds += time.perf_counter() - began
            gain = min(history.dev_losses, default=math.inf) - loss
            history.dev_losses.append(loss)
            if gain > 0:
                _copy(best, trainer.average)
            history.stalled = 0 if gain > settings.least_gain else history.stalled + 1
            history.pace *= 0.5 if history.stalled else 1
            _save(checkpoint, [*trainer.state, *best], history)
            epoch, perplexity = len(history.dev_losses), math.exp(loss)
            logger.info("Epoch %d: dev perplexity %.2f after %.0f s", epoch, perplexity, history.seconds)
            point = {"epoch": epoch, "seconds": history.seconds, "dev_perplexity": perplexity}
            progress(epoch / settings.epochs, _status(epoch, settings.epochs, history.seconds), point)
    _copy(trainer.average, best)
    return history


def _run_epoch(trainer: Trainer, history: History, epochs: int, spread: Mapper, progress: Progress) -> None:
    number, total, began = len(history.dev_losses), len(trainer.corpus.tokens), time.perf_counter()
    seen, recent_loss, recent_tokens = 0, 0.0, 0
    for loss, tokens in trainer.epoch(number, history.pace, spread):
        _finite(loss / max(tokens, 1))
        seen, recent_loss, recent_tokens = seen + tokens, recent_loss + loss, recent_tokens + tokens
        done, seconds = number + seen / total, history.seconds + time.perf_counter() - began
        point = None
        if seen * POINTS_PER_EPOCH // total > (seen - tokens) * POINTS_PER_EPOCH // total:
            point = {"epoch": done, "seconds": seconds, "train_loss": recent_loss / recent_tokens}
            recent_loss, recent_tokens = 0.0, 0
        progress(done / epochs, _status(done, epochs, seconds), point)


def _status(done: float, epochs: int, seconds: float) -> str:
    left = seconds / done * (epochs - done)
    if left < 90:
        wait = f"{5 * math.ceil(left / 5)} s"
    else:
        wait = f"{left / 60:.0f} min" if left < 5400 else f"{left / 3600:.1f} h"
    return f"Epoch {math.ceil(done)} of {epochs}" + (f", up to {wait} of training left" if left else "")


def _finite(loss: float) -> float:
    if not loss < 60:
        raise InputError("Training diverged. Lower learning_rate or word_learning_rate.")
    return float(loss)


def _copy(targets: list[Tensor], sources: list[Tensor]) -> None:
    for target, source in zip(targets, sources, strict=True):
        target.copy_(source)


def _save(checkpoint: Path | None, state: list[Tensor], history: History) -> None:
    if checkpoint:
        # cuDNN keeps an LSTM's weights in one buffer, which safetensors refuses; `cpu()` parts them.
        tensors = {str(index): tensor.cpu() for index, tensor in enumerate(state)}
        with replacing(checkpoint) as path:
            path.write_bytes(
                safetensors.torch.save(tensors, {"history": msgspec.json.encode(history).decode()})
            )


def _resume(checkpoint: Path | None, state: list[Tensor], epochs: int) -> History:
    if not checkpoint or not checkpoint.exists():
        return History()
    try:
        with safetensors.safe_open(checkpoint, "pt") as stored:
            history = msgspec.json.decode(stored.metadata()["history"], type=History)
            tensors = [stored.get_tensor(str(index)) for index in range(len(state))]
    except safetensors.SafetensorError, msgspec.DecodeError:
        logger.warning("The checkpoint is damaged, so training starts again.")
        return History()
    if len(history.dev_losses) > epochs:
        return History()
    _copy(state, tensors)
    logger.info("Resuming after epoch %d.", len(history.dev_losses))
    return history
