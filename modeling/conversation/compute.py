"""Where the arithmetic runs, and in what precision."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import torch
from torch import Tensor

from modeling.processor import quickest_precision

Mapper = Callable[..., Iterator]


def best_device() -> torch.device:
    torch.backends.cudnn.allow_tf32 = False  # or a GPU's LSTM rounds float32 to ten bits
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def training_precision(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware is quicker in it. Weights and evaluation stay in float32."""
    if device.type == "cpu":
        return quickest_precision()
    return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32


@contextmanager
def single_threaded() -> Iterator[int]:
    """Keep each operation on its caller's thread. Yields the number of threads that torch had.

    OpenMP's threads wait for one another after every operation, so they crawl when any core is busy.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield threads
    finally:
        torch.set_num_threads(threads)


@contextmanager
def cores() -> Iterator[Mapper]:
    """A `map` that spreads whole tasks over the cores. Results do not depend on how many there are."""
    with single_threaded() as threads:
        # oneDNN asks OpenMP, whose limit is set for each thread apart.
        pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
        try:
            yield pool.map if threads > 1 else map
        finally:
            pool.shutdown(cancel_futures=True)


def multiplier(weight: Tensor, rows: int) -> Callable[[Tensor], Tensor]:
    """`x @ weight.T` without a gradient, for many an `x` of about so many rows.

    On AMD's newer processors oneDNN is twice as quick as MKL, and `weight` is laid out for it just once.
    """
    if not (weight.is_cpu and torch.backends.mkldnn.is_available()):
        return lambda x: x @ weight.T
    packed = torch.ops.mkldnn._reorder_linear_weight(weight.detach(), rows)
    return lambda x: torch.ops.mkldnn._linear_pointwise(x, packed, None, "none", [], "")
