"""peers.py NAME FILE: do one job with another tool, in a process of its own."""

import sys
from pathlib import Path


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


if __name__ == "__main__":
    {"smoothnlp": smoothnlp, "jieba": jieba, "rjieba": rjieba}[sys.argv[1]](Path(sys.argv[2]))
