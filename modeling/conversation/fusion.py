"""What only the `fused` scorer needs: sentence vectors, and weights for all the evidence."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from modeling.conversation.cache import Arrays, cached
from modeling.conversation.compute import Mapper
from modeling.errors import InputError
from modeling.pretrained import load_encoder
from modeling.statistics.metric import signature_of

logger = logging.getLogger(__name__)

FEWEST_EXAMPLES, MOST_EXAMPLES = 20, 2000  # of the dev split, to fit the weights
TEXTS_AT_ONCE = 256
PENALTY = 2.0  # on the squared weights of standardised features


def sentence_vectors(texts: Sequence[str], encoder: str, cache: Path | None, spread: Mapper) -> np.ndarray:
    if not encoder:
        raise InputError("The fused scorer is turned off, as the setting `encoder` is empty.")

    def compute() -> Arrays:
        embed = load_encoder(encoder).embed
        logger.info("Reading %s turns with %s.", f"{len(texts):,}", encoder)
        order = np.argsort([len(text) for text in texts], kind="stable").tolist()
        first, *rest = (
            [texts[i] for i in order[at : at + TEXTS_AT_ONCE]] for at in range(0, len(texts), TEXTS_AT_ONCE)
        )
        # The tokenizer configures itself on its first call, which must not overlap another.
        vectors = np.concatenate([embed(first), *spread(embed, rest)])
        return {"vectors": vectors[np.argsort(order)].astype(np.float16)}

    return cached(cache, f"sentences-{signature_of(encoder, texts)}", compute)["vectors"].astype(np.float32)


def fit_weights(features: np.ndarray) -> np.ndarray:
    """Logistic regression over each example's candidates, the true one first: [examples, 10, F] -> [F]"""
    features = features - features.mean(axis=1, keepdims=True)
    scale = features.std(axis=(0, 1)) + 1e-6
    features = features / scale

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_p = log_softmax(features @ weights, axis=1)
        gradient = np.einsum("ec,ecf->f", np.exp(log_p), features) - features[:, 0].sum(axis=0)
        return -log_p[:, 0].sum() + PENALTY * weights @ weights, gradient + 2 * PENALTY * weights

    return minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B").x / scale
