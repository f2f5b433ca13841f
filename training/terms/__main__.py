"""python -m training.terms DATA: fit the vectors and networks of `chengci terms`, and write those that ship."""

import argparse
import random
from dataclasses import asdict
from pathlib import Path

import numpy as np

from chengci.options.lexicon import LearnOptions
from chengci.pipeline.job import start_job
from chengci.terminology.networks import WEIGHTS_FILE, Networks
from chengci.terminology.spelling import VECTORS_FILE
from training.terms import steps
from training.terms.judge import fit_judge
from training.terms.vectors import build_vectors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds domains/, large/, lists/ and time/")
    parser.add_argument("--tags", type=Path, default=Path(".cache/tags"), help="where spaCy's results are kept")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    data, choices, rng = arguments.data, random.Random(arguments.seed), np.random.default_rng(arguments.seed)

    vectors = build_vectors(data, arguments.tags)
    with start_job("", LearnOptions(unwrap=False)) as job:
        texts = steps.natural_texts(data, job, choices) + steps.planted_texts(data, job, choices)
        print(f"counted {len(texts)} texts", flush=True)
        votes = steps.gather_votes(data, arguments.tags, texts)
        spellers = steps.fit_spellers(data, votes, vectors, choices, rng)
        print("fitted the spelling networks", flush=True)
        features, examples = steps.judge_examples(data, texts, votes, vectors, spellers, job, rng)
    networks = Networks(spellers.full, fit_judge(features, examples, rng))
    np.savez_compressed(VECTORS_FILE, **asdict(vectors))
    networks.save(WEIGHTS_FILE)
    print(f"wrote {VECTORS_FILE} and {WEIGHTS_FILE}")


if __name__ == "__main__":
    main()
