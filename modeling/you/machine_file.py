"""A machine's arrays in a safetensors file. Its names and weights go in the classifier's JSON."""

from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save
from scipy import sparse

from modeling.you.machine import Machine
from modeling.you.space import Points, Space


def write(machine: Machine, path: Path) -> dict[str, Any]:
    space, named = machine.space, machine.support.sparse
    arrays = {
        "support/values": named.data,
        "support/columns": named.indices,
        "support/row_starts": named.indptr,
        "support/dense": machine.support.dense,
        "coefficients": machine.coefficients,
        "intercepts": machine.intercepts,
        "sharpness": machine.sharpness,
        **{f"scales/{block}": values for block, values in space.scales.items()},
        **{f"centres/{block}": values for block, values in space.centres.items()},
    }
    path.write_bytes(save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))
    return {"gamma": machine.gamma, "weights": space.weights, "vocabularies": space.vocabularies}


def read(stored: dict[str, Any], path: Path) -> Machine:
    arrays, weights, vocabularies = load_file(path), stored["weights"], stored["vocabularies"]
    scales = {block: arrays[f"scales/{block}"] for block in weights}
    centres = {block: arrays[f"centres/{block}"] for block in weights if block not in vocabularies}
    shape = len(arrays["coefficients"]), 1 + sum(map(len, vocabularies.values()))
    parts = arrays["support/values"], arrays["support/columns"], arrays["support/row_starts"]
    return Machine(
        Space(weights, vocabularies, scales, centres),
        Points(sparse.csr_array(parts, shape), arrays["support/dense"]),
        arrays["coefficients"],
        arrays["intercepts"],
        stored["gamma"],
        arrays["sharpness"],
    )
