"""python -m training DATA: fit the judge's networks and write the weights that ship."""

import argparse
import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from chengci.judge import network, verdict
from chengci.judge.network import Network
from chengci.judge.verdict import Rounds
from chengci.lexicon.learning import DEFAULT_MAX_LENGTH
from chengci.measure import engine
from chengci.options.lexicon import LearnOptions
from chengci.pipeline.job import Job, start_job
from training.examples import Examples
from training.fitting import Recipe, fit
from training.labels import Labels, label
from training.planting import plant
from training.samples import Sample, genres, samples
from training.votes import text_of

RECIPES = [Recipe((40, 24, 4), 5000, 2), Recipe((56, 24, 4), 6000, 2), Recipe((56, 24, 1), 24_000, 1.7)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that `python -m corpora` filled")
    parser.add_argument("--tags", type=Path, default=Path(".cache/tags"), help="where spaCy's results are kept")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, default=network.WEIGHTS_FILE)
    arguments = parser.parse_args()
    choices = random.Random(arguments.seed)
    with start_job("", LearnOptions(unwrap=False, workers=1)) as job:
        texts = list(labelled(samples(genres(arguments.data, arguments.tags), choices), job, choices))
        print(f"labelled {len(texts)} texts", flush=True)
        network.save(fit_rounds(texts, arguments.seed), verdict.INPUTS, arguments.output)
    print(f"wrote {arguments.output}")


def labelled(texts: Iterable[Sample], job: Job, choices: random.Random) -> Iterator[tuple[Rounds, Labels]]:
    max_length = DEFAULT_MAX_LENGTH["auto"]
    for sample in texts:
        pieces = plant(sample.pieces, choices)
        corpus = replace(job, inputs=text_of(pieces)).read()
        min_count = sample.min_count or engine.default_min_count(corpus.unit_count)
        candidates = engine.measure(corpus, job.runner, max_length, min_count)
        rounds = Rounds(candidates, corpus, job.runner, max_length, included=np.zeros(0, np.int32))
        yield rounds, label(candidates, corpus, pieces, sample.is_fiction)


def fit_rounds(texts: list[tuple[Rounds, Labels]], seed: int) -> list[Network]:
    """Each network is fitted on what the ones before it make of the texts."""
    networks: list[Network] = []
    for recipe, play in zip(RECIPES, (Rounds.first, Rounds.second, None), strict=True):
        rng = np.random.default_rng([seed, len(networks)])
        networks.append(fit([Examples(rounds, labels, rng) for rounds, labels in texts], recipe, rng))
        print(f"fitted network {len(networks)}", flush=True)
        if play:
            for rounds, _ in texts:
                play(rounds, networks[-1])
    return networks


if __name__ == "__main__":
    main()
