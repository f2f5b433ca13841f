"""Accuracy on the gold corpora, by the scorer that lies beside the data folder."""

import json
import lzma
import subprocess
import sys
from collections.abc import Iterable

import chengci
from benchmarks.corpora import Corpora
from benchmarks.timing import heading, row

GOLD = "pd199801 msr_test cityu_test zx novel_fanren medical_dm ud_gsdsimp ud_kyoto_classical ud_japanese_gsd".split()


def accuracy(corpora: Corpora) -> None:
    import jieba

    heading(
        "Accuracy", "Corpus", "R-precision", "Long words", "`classic`", "Default list: precision, length",
        "`--new` p@100", "Segmentation F1", "jieba's F1 → with export",
    )  # fmt: skip
    result, known = corpora.folder / "result.txt", corpora.data / "gold/jieba_dict.txt.xz"
    for name in GOLD:
        gold = corpora.data / f"gold/{name}.txt.xz"
        raw = corpora.text(
            f"{name}.txt", lambda gold=gold: lzma.decompress(gold.read_bytes()).decode().replace(" ", "")
        )

        def score(job: str, lines: Iterable[str], gold=gold) -> dict:
            result.write_text("".join(f"{line}\n" for line in lines), "utf-8")
            command = [sys.executable, corpora.data.parent / "tools/score.py", job, gold, result, "--known", known]
            return json.loads(subprocess.check_output(command))

        lexicon, lines, tokenizer = (chengci.discover(raw), raw.read_text("utf-8-sig").splitlines(), jieba.Tokenizer())
        ranked, default = (
            score("words", chengci.discover(raw, sort="confidence", min_confidence=0)),
            score("words", lexicon)["all"],
        )
        without = score("cuts", (" ".join(tokenizer.cut(line)) for line in lines))["f1"]
        lexicon.export("jieba", corpora.folder / "user.dict")
        tokenizer.load_userdict(str(corpora.folder / "user.dict"))
        row(
            name,
            ranked["all"]["r_precision"],
            ranked["long"]["r_precision"],
            score("words", chengci.discover(raw, method="classic"))["all"]["r_precision"],
            f"{default['precision']}, {default['listed'] / default['R']:.2f} R",
            score("words", lexicon.filter(new=True))["new"]["p@100"],
            score("cuts", map(" ".join, lexicon.segment(lines)))["f1"],
            f"{without} → {score('cuts', (' '.join(tokenizer.cut(line)) for line in lines))['f1']}",
        )
