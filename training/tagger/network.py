"""The tagger as torch fits it, and its export to the arrays that `chengci.models.tagger` runs."""

from collections.abc import Callable

import numpy as np
import torch

from chengci.models.tagger import DILATIONS, HASHED_ROWS, INPUTS, TAG_COUNT
from chengci.models.vectors import TAGS, Vectors
from chengci.run.kernel import Array
from training.fit import named_layers
from training.fitting import as_layer

WIDTH, CHARACTER_DIMENSIONS = 128, 64
#: The rows and the dimensions of the tables that start from nothing.
_TABLES = {"pair": (HASHED_ROWS, 16), "place_in_word": (16, 8), "word_rarity": (16, 4), "in_title_marks": (2, 2)}
_TABLES |= {"entry_tag": (len(TAGS) + 2, 8), "place_in_entry": (16, 6), "entry_rarity": (16, 4)}
#: A table is stored as whole numbers, in steps of this much.
_STEP = 1 / 24
#: The shares of tokens that are shown without their character, their pair and their word, as unknown ones will be.
_HIDDEN = torch.tensor([0.04, 0.45, 0.45, 0.07, 0, 0, 0, 0.05, 0, 0])


class TaggerNetwork(torch.nn.Module):
    def __init__(self, characters: Array, vectors: Vectors) -> None:
        """`characters` has the first vector of each character, after a row for the unknown ones."""
        super().__init__()
        tables = {name: torch.randn(shape) * (name != "pair") * 0.5 for name, shape in _TABLES.items()}
        self.tables = torch.nn.ParameterDict(tables | {"character": torch.from_numpy(characters).float()})
        self._clusters = torch.from_numpy(vectors.clusters).float() * _STEP
        inputs = sum(self._table(name).shape[1] for name in INPUTS)
        sizes = [(inputs, WIDTH), *[(WIDTH, WIDTH)] * len(DILATIONS), (WIDTH, TAG_COUNT)]
        self.linears = [torch.nn.Linear(*size) for size in sizes]
        self._modules_in_order = torch.nn.ModuleList(self.linears)
        self.mixes = torch.nn.Parameter(torch.randn(len(DILATIONS), 3, WIDTH) * 0.6)

    def _table(self, name: str) -> torch.Tensor:
        return self._clusters if name == "word_cluster" else self.tables["pair" if name == "word" else name]

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        """From `describe`, by stretch, token and input, to the score of each tag."""
        rows = rows * (torch.rand(rows.shape) >= _HIDDEN) if self.training else rows
        look_up: Callable[..., torch.Tensor] = torch.nn.functional.embedding
        values = torch.cat([look_up(rows[..., at], self._table(name)) for at, name in enumerate(INPUTS)], -1)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training):
            values = self.linears[0](values)
            for dilation, mix, linear in zip(DILATIONS, self.mixes.to(values.dtype), self.linears[1:], strict=False):
                mixed = torch.addcmul(values * mix[1], values.roll(dilation, 1), mix[0])
                values = values + linear(torch.addcmul(mixed, values.roll(-dilation, 1), mix[2])).relu()
            scores: torch.Tensor = self.linears[-1](values)
        return scores.float()

    def arrays(self) -> dict[str, Array]:
        layers = list(map(as_layer, self.linears))
        layers[0][:-1] *= _STEP
        tables = {name: (table.detach() / _STEP).round().clip(-127, 127) for name, table in self.tables.items()}
        arrays = {name: table.numpy().astype(np.int8) for name, table in tables.items()}
        return arrays | named_layers("tagger", layers) | {"mixes": self.mixes.detach().numpy()}
