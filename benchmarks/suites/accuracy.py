"""Word lists and segmentations against corpora that people segmented."""

import re

import chengci
from benchmarks.corpora import Corpora
from benchmarks.scoring import read_dictionary, score_segmentation, score_words
from benchmarks.timing import heading, row

GOLD = "pd199801 msr_test cityu_test zx novel_fanren medical_dm ud_gsdsimp ud_kyoto_classical ud_japanese_gsd".split()


def run(corpora: Corpora) -> None:
    columns = ["R-precision", "Long words", "`classic`", "Default list: precision, length", "`--new` p@100"]
    heading("Accuracy", "Corpus", *columns, "Unpunctuated: precision", "Segmentation F1")
    known = read_dictionary(corpora.data / "gold/jieba_dict.txt.xz")
    for name in GOLD:
        raw, gold = corpora.segmented(name)
        lexicon = chengci.discover(raw)
        ranked = score_words(chengci.discover(raw, sort="confidence", min_confidence=0), gold)
        default = score_words(lexicon, gold).all
        row(
            name,
            ranked.all.r_precision,
            ranked.long.r_precision,
            score_words(chengci.discover(raw, method="classic"), gold).all.r_precision,
            f"{default.precision:.3f}, {default.listed / default.expected:.2f} R",
            score_words(lexicon.filter(new=True), gold, known).new.precision_at_100,
            score_words(chengci.discover(re.sub(r"[^\w\n]", "", raw.read_text("utf-8"))), gold).all.precision,
            score_segmentation(lexicon.segment(["".join(words) for words in gold]), gold).f1,
        )
