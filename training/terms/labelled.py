"""The model-labelled strings of `labels/`.

Each line is a label and some strings, with tabs between. `vocabulary.tsv` has common words of spaCy's vectors, and each
other file has candidates from one genre of the training texts. No string of the checklists is among them.
"""

from pathlib import Path

FOLDER = Path(__file__).with_name("labels")
#: The kinds that a label allows. A borderline string would be in a full glossary, but not in a short one.
KINDS_OF_LABEL = {"none": "noun verb modifier function phrase piece", "borderline": "term role noun"}


def _read(paths: list[Path]) -> dict[str, str]:
    rows = (line.split("\t") for path in paths for line in path.read_text("utf-8").splitlines())
    return {string: label for label, *strings in rows for string in strings}


def vocabulary_labels() -> dict[str, str]:
    return _read([FOLDER / "vocabulary.tsv"])


def candidate_labels() -> dict[str, str]:
    return _read(sorted(path for path in FOLDER.glob("*.tsv") if path.stem != "vocabulary"))
