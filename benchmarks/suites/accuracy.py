"""Word lists and segmentations against corpora that people segmented."""

import re
from importlib.util import find_spec

import chengci
from benchmarks.consumers import everyday_words, f1
from benchmarks.corpora import Corpora
from benchmarks.peers import eleve_words
from benchmarks.scoring import read_dictionary, score_segmentation, score_words, share_cut
from benchmarks.timing import heading, row

GOLD = "pd199801 msr_test cityu_test zx novel_fanren medical_dm ud_gsdsimp ud_kyoto_classical ud_japanese_gsd".split()
_OTHER = "ud_gsdsimp"


def run(corpora: Corpora) -> None:
    columns = ["R-precision", "Long words", "`classic`", "eleve", "Default list: precision, length", "`--new` p@100"]
    heading("Accuracy", "Corpus", *columns, "Unpunctuated: precision")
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
            score_words(eleve_words(raw), gold).all.r_precision if find_spec("eleve") else "",
            f"{default.precision:.3f}, {default.listed / default.expected:.2f} R",
            score_words(lexicon.filter(new=True), gold, known).new.precision_at_100,
            score_words(chengci.discover(re.sub(r"[^\w\n]", "", raw.read_text("utf-8"))), gold).all.precision,
        )

    heading("Segmentation", "Corpus", "F1", "Everyday words cut", f"F1 with the lexicon of {_OTHER}", "jieba's F1")
    other = chengci.discover(corpora.segmented(_OTHER)[0])
    for name in GOLD:
        raw, gold = corpora.segmented(name)
        texts = ["".join(words) for words in gold]
        ours, borrowed = chengci.discover(raw).segment(texts), score_segmentation(other.segment(texts), gold).f1
        row(name, score_segmentation(ours, gold).f1, share_cut(ours, gold, everyday_words()), borrowed, f1("", gold))
