"""What this machine's processor is quick at."""

import torch


def quickest_precision() -> torch.dtype:
    """Told by the make, not by a trial, so that a seed gives one result.

    Intel's processors have bfloat16 instructions that are slower than float32, unless they also have AMX.
    """
    has = torch.cpu.get_capabilities()
    quick = has.get("amx_bf16") or (has.get("avx512_bf16") and "AMD" in has["cpu_name"])
    return torch.bfloat16 if quick and torch.ops.mkldnn._is_mkldnn_bf16_supported() else torch.float32
