"""peers.py NAME FILE: do one job with another tool, in a process of its own."""

import re
import sys
from collections import Counter
from pathlib import Path

SPACY_MODEL = "zh_core_web_md"
_TYPE_OF_ENTITY = {"PERSON": "person", "ORG": "organization", **dict.fromkeys(["GPE", "LOC", "FAC"], "place")}
_NUMBERS = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}


def smoothnlp(path: Path) -> None:
    import smoothnlp
    from smoothnlp.algorithm.phrase import extract_phrase

    # Phrase extraction is local, but the package's other functions call a remote service.
    smoothnlp.config.setHost("http://127.0.0.1:9")
    print(*extract_phrase(path.read_text("utf-8").splitlines(), top_k=20000, max_n=5), sep="\n")


def jieba(path: Path, module: str = "jieba") -> None:
    cut = __import__(module).cut
    with path.open(encoding="utf-8") as lines:
        sys.stdout.writelines(" ".join(cut(line)) for line in lines)


def rjieba(path: Path) -> None:
    jieba(path, "rjieba")


def jieba_keywords(path: Path) -> list[str]:
    from jieba.analyse import extract_tags

    return list(extract_tags(path.read_text("utf-8"), topK=None))


def eleve_words(path: Path) -> list[str]:
    """The words of eleve's own segmentation, by their uses and their autonomy."""
    from eleve import MemoryStorage, Segmenter

    storage, clauses = MemoryStorage(), list(map(list, re.findall("[一-鿿]+", path.read_text("utf-8"))))
    for clause in clauses:
        storage.add_sentence(clause)
    segment = Segmenter(storage).segment
    uses = Counter("".join(word) for clause in clauses for word in segment(clause) if len(word) > 1)
    return sorted(uses, key=lambda word: -(uses[word] - 1) * storage.query_autonomy(list(word)))


def spacy_entities(path: Path) -> dict[str, str]:
    """Commonest first, each with its commonest type."""
    import spacy

    model = spacy.load(SPACY_MODEL, enable=["ner"])
    entities = (each for line in model.pipe(path.read_text("utf-8").splitlines()) for each in line.ents)
    votes = Counter((each.text, each.label_) for each in entities if each.label_ not in _NUMBERS)
    types = {text: _TYPE_OF_ENTITY.get(label, "term") for (text, label), _ in reversed(votes.most_common())}
    return {text: types[text] for text, _ in Counter(text for text, _ in votes.elements()).most_common()}


if __name__ == "__main__":
    globals()[sys.argv[1]](Path(sys.argv[2]))
