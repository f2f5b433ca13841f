"""Links between names, and the things that they add up to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from chengci.linking.statements import Statement

#: A form stands for one thing if this share of the statements agree on it.
_AGREED = 0.7
#: From this frequency in the general dictionary on, a form is an everyday word, such as 公司.
_EVERYDAY = 300
#: A short name that ends the long one is the noun for its kind if so many other terms end with it too.
_KIN = 3
#: A Latin form is taken for an example if it is stated once, and occurs this many times as often as the name.
_EXAMPLE = 8
#: One sentence on a nickname does not join two names that each occur this often.
_TWO_PEOPLE = 50
_NATION = re.compile("^(?:中华人民共和国|中華人民共和國|中国|中國)(?=...)")


class Link(NamedTuple):
    name: str
    other: str
    evidence: str


class Things:
    """Which names have been joined. Two names that are `apart` never are."""

    def __init__(self, apart: Iterable[str] = ()) -> None:
        self._apart = set(apart)
        self._names: dict[str, list[str]] = {}
        self.links: list[Link] = []

    def names(self, name: str) -> list[str]:
        return self._names.get(name) or [name]

    def join(self, link: Link, insist: bool = False) -> None:
        own, others = self.names(link.name), self.names(link.other)
        if link.other not in own and (insist or self._apart.isdisjoint(link[:2])):
            self._names |= dict.fromkeys(both := own + others, both)
            self.links.append(link)


def stated_links(
    statements: Iterable[Statement], counts: Mapping[str, int], general: Mapping[str, int], kin: Mapping[str, int]
) -> Iterator[Link]:
    """A form that stands for several things joins none.

    `general` has the frequencies of everyday words, and `kin` how many terms end with each form.
    """
    links = []
    for form, own in _by_form(statements, counts).items():
        if not (agreeing := _agreeing(own, counts)):
            continue
        kind, name, _, sentence = agreeing[0]
        is_everyday = general.get(form, 0) >= _EVERYDAY and counts[form] > 3 * counts[name]
        is_its_kind = name.endswith(form) and kin.get(form, 0) > _KIN and without_nation(name) != form
        is_example = kind == "translation" and counts[form] > _EXAMPLE * counts[name] + 10 and not name.isascii()
        are_two_people = kind == "nickname" and min(counts[form], counts[name]) > _TWO_PEOPLE
        is_doubtful = len(own) == 1 and (is_example or are_two_people)
        if not ((is_everyday and kind != "style name") or is_its_kind or is_doubtful or form[0] in "本该該"):
            links.append((kind, Link(name, form, f"{kind}: {sentence}"), len(agreeing)))
    yield from _one_translation_each(links)


def without_nation(name: str) -> str:
    """The laws and bodies of a state go by their names without the state's."""
    return _NATION.sub("", name)


def _by_form(statements: Iterable[Statement], counts: Mapping[str, int]) -> dict[str, list[Statement]]:
    """The form is the short name, or the Latin one. Where it has Chinese names, only those count."""
    found: defaultdict[str, list[Statement]] = defaultdict(list)
    for each in statements:
        if each.kind == "translation" and each.name.isascii() and not each.other.isascii():
            each = each._replace(name=each.other, other=each.name)
        if len(each.name) > 1 and each.other != each.name and counts.get(each.name) and counts.get(each.other):
            found[each.other].append(each)
    return {form: [each for each in own if not each.name.isascii()] or own for form, own in found.items()}


def _agreeing(statements: list[Statement], counts: Mapping[str, int]) -> list[Statement]:
    """Those that give the usual name, if enough of them agree."""
    names = Counter(each.name for each in statements)
    # Where the start of a name was mistaken, the right one is the end of the wrong one.
    support = {
        name: sum(times for other, times in names.items() if other.endswith(name) or name.endswith(other))
        for name in names
    }
    name = max(names, key=lambda name: (support[name], names[name], counts[name]))
    is_agreed = names[name] >= len(statements) / 3 and support[name] >= _AGREED * len(statements)
    return [each for each in statements if is_agreed and each.name == name]


def _one_translation_each(links: list[tuple[str, Link, int]]) -> Iterator[Link]:
    """数据库（MySQL） and 数据库（Redis） give examples. The names in one bracket are translations together."""
    sentences: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for kind, link, times in links:
        if kind == "translation":
            sentences[link.name][link.evidence] = max(sentences[link.name][link.evidence], times)
    for kind, link, _ in links:
        own = sentences[link.name]
        if kind != "translation" or own[link.evidence] > own.total() / 2 or len(own) == 2:
            yield link
