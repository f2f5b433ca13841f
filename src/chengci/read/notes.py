"""What reading has to tell the user. Workers collect it, and it is said once at the end."""

import logging
from collections import Counter
from dataclasses import dataclass, field

from chengci.errors import ChengciError
from chengci.progress import counted, log

_NAMES_IN_A_LINE = 3


class Unreadable(ChengciError):
    """A file with nothing in it to read. In a folder or an archive it is named and skipped."""


class Malformed(ChengciError):
    """A file that is broken, or lacks a column. In a folder or an archive a few small ones are named and skipped."""


def are_too_many(odd: int, sound: int) -> bool:
    """Whether odd records or files are more than accidents, and show that the input is not what it seems."""
    return odd > 1 + sound / 10 or (odd > 0 and sound == 0)


@dataclass
class Notes:
    counts: Counter[tuple[int, str, str]] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)
    #: The files for which each choice was made.
    choices: dict[str, dict[str, None]] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    #: Why each malformed file was skipped, and how many files were read.
    malformed: list[str] = field(default_factory=list)
    files: int = 0

    def count(self, number: int, noun: str, fate: str, example: str = "", level: int = logging.WARNING) -> None:
        if number:
            self.counts[level, noun, fate] += number
            self.examples.setdefault(fate, example)

    def chose(self, name: str, choice: str) -> None:
        self.choices.setdefault(choice, {})[name] = None

    def add(self, other: "Notes") -> None:
        self.counts += other.counts
        self.examples = other.examples | self.examples
        self.skipped += other.skipped
        self.malformed += other.malformed
        self.files += other.files
        for choice, names in other.choices.items():
            self.choices.setdefault(choice, {}).update(names)

    def check(self) -> None:
        if are_too_many(len(self.malformed), self.files):
            others = len(self.malformed) - 1
            raise ChengciError(self.malformed[0] + (f" (and {counted(others, 'other file')} failed)" if others else ""))

    def say(self) -> None:
        for reason in self.skipped + self.malformed:
            log.warning("skipped: %s", reason)
        for choice, names in self.choices.items():
            first, *others = names
            few = len(names) <= _NAMES_IN_A_LINE
            log.info("%s: %s", ", ".join(names) if few else f"{first} and {len(others):,} more", choice)
        for (level, noun, fate), number in self.counts.items():
            example = self.examples[fate]
            log.log(level, "%s %s%s", counted(number, noun), fate, f", such as {example!r}" if example else "")
