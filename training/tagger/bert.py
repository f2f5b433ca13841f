"""BERT as a tagger. Tuned briefly on the teachers' marks, it learns their sense and not their slips."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch

from chengci.models.tagger import TAG_COUNT
from chengci.run.kernel import Array
from training.fit import Fit
from training.fitting import Schedule, descend, partial_label_loss
from training.tagger.sentences import Reading, stretches

SCHEDULE = Schedule(steps=700, rate=1.3e-4, decay=0.01)
_STRETCHES, _LENGTH, _FROZEN_LAYERS, _HEAD_WIDTH = 10, 96, 4, 64
#: The loss of one token levels off at the inverse of this, so that a wrong label does little harm.
_TOLERANCE = 0.3
#: It reads windows of this many tokens, and those at the edges only as neighbours.
_WINDOW, _MARGIN, _WINDOWS_AT_ONCE = 128, 6, 16
#: A token of BERT's for each point that it lacks, or that stands for a kind of Latin run.
_TOKEN_OF_POINT = {"\n": "[SEP]", "4": "2008", "1": "15", "D": "a", "E": "mp3", "C": "ibm", "B": "john", "a": "the"}
_TOKEN_OF_POINT |= {"“": '"', "”": '"', "‘": "'", "’": "'", "—": "-", " ": "[unused1]"}
#: From the parts of torch's layer to those of BERT's.
_PARTS = {"self_attn.out_proj": "attention.output.dense", "norm1": "attention.output.LayerNorm"}
_PARTS |= {"linear1": "intermediate.dense", "linear2": "output.dense", "norm2": "output.LayerNorm"}


class BertTagger(torch.nn.Module):
    def __init__(self, tokens: Sequence[str], arrays: Mapping[str, Array]) -> None:
        super().__init__()
        given = {
            name.removeprefix("bert.").replace("gamma", "weight").replace("beta", "bias"): torch.tensor(array)
            for name, array in arrays.items()
        }
        ids = {token: at for at, token in enumerate(tokens)}
        self._opening, self._id_of_point = ids["[CLS]"], np.full(0x110000, ids["[UNK]"])
        for point, token in ({each: each for each in tokens if len(each) == 1} | _TOKEN_OF_POINT).items():
            self._id_of_point[ord(point)] = ids.get(token, ids["[UNK]"])
        self._words, places, kinds = (
            given[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        self._places, self._norm = places + kinds[0], [given[f"embeddings.LayerNorm.{e}"] for e in ("weight", "bias")]
        depth = len({found[0] for name in given if (found := re.match(r"encoder.layer.\d+", name))})
        self.layers = torch.nn.Sequential(*(_layer(given, f"encoder.layer.{at}") for at in range(depth)))
        self.layers[:_FROZEN_LAYERS].requires_grad_(False)
        self.scores = torch.nn.Linear(self._words.shape[1], TAG_COUNT)
        self.scores.weight.data.normal_(0, 0.02)
        self.scores.bias.data[0] = 4  # Most tokens are outside any span.

    def forward(self, points: Array) -> torch.Tensor:
        """By stretch and token, the score of each tag."""
        ids = np.pad(self._id_of_point[points], ((0, 0), (1, 0)), constant_values=self._opening)
        values = self._words[torch.from_numpy(ids)] + self._places[: ids.shape[1]]
        values = torch.nn.functional.layer_norm(values, values.shape[-1:], self._norm[0], self._norm[1], 1e-12)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training):
            scores: torch.Tensor = self.scores(self.layers(values.to(self.scores.weight.dtype)))
        return scores[:, 1:].float()

    def tune(self, fit: Fit, texts: Sequence[Reading]) -> None:
        points, draw = np.concatenate([each.points for each in texts]), stretches(texts, fit.rng)

        def loss() -> torch.Tensor:
            places, is_allowed = draw(_STRETCHES, _LENGTH)
            losses = partial_label_loss(self(points[places]), is_allowed)[:, 4:-4]
            return (1 - torch.exp(-_TOLERANCE * losses)).mean() / _TOLERANCE

        descend([each for each in self.parameters() if each.requires_grad], loss, SCHEDULE, fit.effort)

    def chances(self, points: Array) -> Array:
        """By token, the chance of each tag."""
        return np.concatenate(list(self._chances(points)))[: len(points)]

    @torch.inference_mode()
    def _chances(self, points: Array) -> Iterator[Array]:
        padded = np.pad(points, (_MARGIN, _WINDOW), constant_values=ord("\n"))
        starts = np.arange(0, len(points), _WINDOW - 2 * _MARGIN)
        for batch in np.split(starts, range(_WINDOWS_AT_ONCE, len(starts), _WINDOWS_AT_ONCE)):
            scores = self(padded[batch[:, None] + np.arange(_WINDOW)])[:, _MARGIN:-_MARGIN]
            yield scores.softmax(-1).reshape(-1, TAG_COUNT).numpy()


def _layer(given: Mapping[str, torch.Tensor], name: str) -> torch.nn.Module:
    inner, width = given[f"{name}.intermediate.dense.weight"].shape
    layer = torch.nn.TransformerEncoderLayer(width, width // _HEAD_WIDTH, inner, 0, "gelu", 1e-12, batch_first=True)
    state: dict[str, torch.Tensor] = {}
    for kind in ("weight", "bias"):
        state |= {f"{ours}.{kind}": given[f"{name}.{theirs}.{kind}"] for ours, theirs in _PARTS.items()}
        parts = [given[f"{name}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
        state[f"self_attn.in_proj_{kind}"] = torch.cat(parts)
    layer.load_state_dict(state)
    return layer
