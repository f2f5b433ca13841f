"""python -m training DATA: fit both networks and write the weights that ship."""

import argparse
import random
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from chengci.judge import network, verdict
from chengci.judge.features import CountFeatures
from chengci.measure import engine
from chengci.options.lexicon import LearnOptions
from chengci.pipeline.job import start_job
from training import teacher
from training.fitting import Lesson, fit
from training.labels import label
from training.planting import plant
from training.texts import training_texts

HIDDEN = (64, 32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds novels/, large/ and time/")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, default=network.WEIGHTS_FILE)
    arguments = parser.parse_args()
    choices, rng = random.Random(arguments.seed), np.random.default_rng(arguments.seed)

    with start_job("", LearnOptions(unwrap=False, workers=1)) as job:
        runner, studies = job.runner, []
        for text in training_texts(arguments.data, choices):
            tokens = plant(teacher.segment(text), choices)
            corpus = replace(job, inputs="".join(token.text for token in tokens)).read()
            candidates = engine.measure(corpus, runner, 8, engine.default_min_count(corpus.unit_count))
            ids = np.concatenate([shard.load() for shard in corpus.shards])
            labels = label(candidates, ids, [*tokens, teacher.Token("\n", True)])
            studies.append((corpus, CountFeatures(candidates, partial(verdict.each_batch, runner)), labels))
        print(f"labelled {len(studies)} texts", flush=True)

        lessons = [Lesson(counts, counts, np.arange(len(labels.cost)), labels, rng) for _, counts, labels in studies]
        first = fit(lessons, HIDDEN, rng)
        print("fitted the first network", flush=True)
        lessons = []
        for corpus, counts, labels in studies:
            _, nodes, features = verdict.first_round(first, counts, corpus, runner, np.zeros(0, np.int32))
            lessons.append(Lesson(counts, features, nodes, labels, rng))
        network.save([first, fit(lessons, HIDDEN, rng)], arguments.output)
    print(f"wrote {arguments.output}")


if __name__ == "__main__":
    main()
