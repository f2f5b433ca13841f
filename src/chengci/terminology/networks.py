"""The two networks of terms, fitted by `python -m training.terms`."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from chengci.judge import network
from chengci.judge.network import Network
from chengci.terminology.features import feature_names
from chengci.terminology.spelling import INPUTS

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
_INPUTS = (INPUTS, tuple(feature_names()))


class Networks(NamedTuple):
    #: It gives a score to each of KINDS.
    spelling: Network
    #: It gives a score to each of TYPES, and then to being no term.
    judge: Network

    def save(self, path: Path) -> None:
        network.save(self, _INPUTS, path)


@cache
def shipped() -> Networks:
    return Networks(*network.load(WEIGHTS_FILE, _INPUTS))
