"""The two networks of terms, fitted by `python -m training.terms`."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chengci.judge.network import Network
from chengci.terminology.features import feature_names
from chengci.terminology.spelling import INPUTS

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")


class Networks(NamedTuple):
    #: It gives a score to each of KINDS.
    spelling: Network
    #: It gives a score to each of TYPES, and then to being no term.
    judge: Network

    def save(self, path: Path) -> None:
        arrays = {f"inputs{stage}": np.array(names) for stage, names in enumerate((INPUTS, feature_names()))}
        for stage, network in enumerate(self):
            arrays |= {f"layer{stage}.{depth}": layer for depth, layer in enumerate(network.layers)}
        np.savez_compressed(path, allow_pickle=False, **arrays)


@cache
def shipped() -> Networks:
    with np.load(WEIGHTS_FILE) as arrays:
        names = sorted(arrays)
        return Networks(*(Network([arrays[n] for n in names if n.startswith(f"layer{stage}.")]) for stage in (0, 1)))
