"""The names of one person that a text shows without saying so: 黛玉 and 林黛玉, 关羽 and 关公, 贾琏 and 琏二爷."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import polars as pl

from chengci.linking.links import Link, Things
from chengci.linking.mentions import Mentions, distances
from chengci.linking.statements import Statement
from chengci.read import general_words
from chengci.run.kernel import Array
from chengci.text.function_words import OLD_TITLES, TITLES
from chengci.text.script import fold_script

#: Forms of address are tried for so many of the most frequent people.
_LEADING = 300
_DOUBLE_SURNAMES = "诸葛 司马 夏侯 欧阳 上官 慕容 东方 皇甫 令狐 南宫 公孙 宇文 太史 尉迟 长孙 独孤 西门".split()
#: These follow one character of a given name.
_FAMILIAR = "儿 哥儿 哥 姐 姐儿 姐姐 妹妹 丫头 姑娘 大爷 二爷 三爷 大哥 二哥".split()
_TITLES = frozenset([*TITLES, *OLD_TITLES])
#: A wife or a mother may go by a man's surname, so she is never joined to one who has it.
_RELATIVE = re.compile("(?:夫人|太太|奶奶|姥姥|嬷嬷|[氏母妈媽婆姨妃后娘嫂]|家的?)$")
#: Within so many characters of a form, the person is mostly named too, and nearer than anyone else whom it might mean.
_NEAR, _MOSTLY, _FEWEST = 2000, 0.7, 3
_SAME_EPISODE, _SEVERAL = 20_000, 5
#: One longer name has this many times the mentions of any other, if the short one is to stand for it.
_DOMINANT = 5
#: The least confidence of a name that others are joined to, and of a very rare one. Then how much rarer that is.
_LIKELY, _SURE, _RAREST_NICKNAME = 0.5, 0.8, 20
#: Of the general dictionary's words that begin with a surname, this share are full names: at least so many, at most so.
_NAMES_SHARE, _NAMESAKES = 0.55, (15, 500)


@cache
def _dictionary() -> tuple[frozenset[str], dict[str, str]]:
    """Surnames, and the part of speech of each short word."""
    words, size = general_words(), pl.col("word").str.len_chars()
    initials = words.filter(size == 3).group_by(pl.col("word").str.head(1))
    namesakes = initials.agg(names=pl.col("tag").is_in(["nr", "nrfg"]).sum(), all=pl.len())
    surnames = namesakes.filter(pl.col("names") >= (pl.col("all") * _NAMES_SHARE).clip(*_NAMESAKES))["word"]
    tags = dict(words.filter(size < 3, pl.col("frequency") > 9)["word", "tag"].rows())
    return frozenset([*surnames, *_DOUBLE_SURNAMES]) - set("阿老小那"), tags


@dataclass(frozen=True)
class Cast:
    #: In order of frequency, each with its confidence.
    people: Mapping[str, float]
    script: str

    @classmethod
    def of(cls, people: Mapping[str, float]) -> "Cast":
        joined = " ".join(people)
        return cls(people, "simplified" if fold_script(joined, "simplified") == joined else "traditional")

    def _written(self, words: Sequence[str]) -> list[str]:
        return fold_script(" ".join(words), self.script, in_doubt=self.script == "traditional").split()

    @cached_property
    def _own_surnames(self) -> set[str]:
        return {name[0] for name, own in self.people.items() if own > _LIKELY and name[1:] in self.people}

    def surname(self, name: str) -> str:
        """Or nothing. 猪 is one too, if both 猪八戒 and 八戒 are people."""
        plain, (surnames, tags) = (
            fold_script(name, "simplified") if self.script != "simplified" else name,
            _dictionary(),
        )
        is_noun = tags.get(plain[0], "").startswith("n") and plain[0] not in "子妻父兄弟"
        is_own = is_noun and name[0] in self._own_surnames and len(name) == 3
        size = 2 if plain[:2] in surnames else int(plain[0] in surnames or is_own)
        return name[:size] if 0 < len(name) - size < 3 else ""

    def is_address(self, name: str) -> bool:
        """A surname with a title or an everyday word, as 孙行者 is."""
        rest = fold_script(name[len(self.surname(name)) :], "simplified")
        is_everyday = len(rest) == 2 and (_dictionary()[1].get(rest) in ("n", "m") or rest[0] in "大老")
        return rest in _TITLES or (is_everyday and name[-2:] in self.people)

    def given_names(self) -> list[str]:
        """Of the leading people. The list may lack one that seldom stands alone."""
        rests = (
            name[-2:] for name in list(self.people)[:_LEADING] if len(name) - len(self.surname(name)) == 2 < len(name)
        )
        return [rest for rest in rests if _dictionary()[1].get(rest, "nr").startswith("nr") and rest not in self.people]

    def forms(self) -> dict[str, list[str]]:
        """Strings to look for, each with the people whom it might mean."""
        forms: defaultdict[str, list[str]] = defaultdict(list)
        leading, titles, familiar = (
            list(self.people)[:_LEADING],
            self._written(sorted(_TITLES)),
            self._written(_FAMILIAR),
        )
        addresses = [name for name in leading if self.surname(name) and self.is_address(name)]
        given, initials = {name[1:] for name in self.people}, Counter(name[0] for name in leading)
        for person in leading:
            if _RELATIVE.search(person) or person in addresses or self.people[person] < _LIKELY or len(person) > 4:
                continue
            own = [
                person[-1] + each
                for each in familiar
                if not person.endswith((*titles, *familiar, *"子人王里一二三四五六七八九十"))
            ]
            own += [person[0] + person[-1]] * (len(person) > 2 and person[0] + person[-1] in self.people)  # 牛王
            is_given = person in given and initials[person[0]] > 1  # 宝 is no surname in 宝玉 and 宝钗.
            if (
                (surname := self.surname(person))
                and not is_given
                and _dictionary()[1].get(person, "nr").startswith("nr")
            ):
                own += [surname + title for title in titles] + ["老" + surname]
                own += [name for name in addresses if self.surname(name) == surname]
            # The end of a name is linked as that, and its start is mostly another word, as 雷公 is beside 雷公嘴.
            for form in dict.fromkeys(each for each in own if each not in person):
                forms[form].append(person)
        return forms

    def titled(self) -> dict[str, str]:
        """More strings to look for: a name with something after it, and the name."""
        endings = self._written([*(title for title in OLD_TITLES if title[-1] in "萨子王帅人老"), "儿", "佛"])
        return {
            name + each: name
            for name in list(self.people)[:_LEADING]
            if not _RELATIVE.search(name)
            for each in endings
            if max(self.people[name], self.people.get(name + each, 0)) >= _LIKELY
        }

    def styled(self, statements: Sequence[Statement]) -> dict[str, list[str]]:
        """And a surname before a style name, with the people who have that surname and the name that was stated."""
        forms: defaultdict[str, list[str]] = defaultdict(list)
        by_end: defaultdict[str, list[str]] = defaultdict(list)
        for person in self.people:
            by_end[person[len(self.surname(person)) :]].append(person)
        for each in (each for each in statements if each.kind == "style name"):
            for person in filter(self.surname, by_end[each.name] if len(each.name) == 1 else [each.name]):
                forms[self.surname(person) + each.other].append(person)
        return forms


def shown_links(cast: Cast, statements: Sequence[Statement], mentions: Mentions, things: Things) -> Iterator[Link]:
    """Each must be joined before the next is asked for, since later links count on the earlier ones."""
    for form, meant in cast.styled(statements).items():
        if len(mentions.of(form)) and len(set(meant)) == 1:
            yield Link(meant[0], form, "a surname before the style name that the text gives")
            if form[-2:] in cast.people or form[-2:] not in _dictionary()[1]:
                yield Link(form, form[-2:], "the style name that the text gives")
    yield from _longer_names(cast, mentions, things)
    forms, of_women = cast.forms(), defaultdict[str, list[Link]](list)
    for form, meant in forms.items():
        # Unlisted, 王公 may be a piece of any word.
        is_whole = form in cast.people or len(form) > 2 or form[-1] in "儿兒某"
        if (
            is_whole
            and len(mentions.of(form)) >= _FEWEST
            and all(name in forms or form.endswith(name) or name.endswith(form) for name in things.names(form))
        ):
            for link in _by_company(form, [each for each in meant if each != form], mentions, things):
                if re.search("[姐妹]$|姑娘|丫[头頭]", form) and form[0] == link.name[0]:
                    of_women[link.name].append(link)
                else:
                    yield link
    # A wife is called by her husband's surname. Only his namesake gets several such forms.
    yield from (link for own in of_women.values() if len(own) > 1 for link in own)
    for form, name in cast.titled().items():
        if len(mentions.of(form)) >= (_FEWEST if form in cast.people else 2 * _FEWEST) and len(things.names(form)) == 1:
            yield Link(name, form, "a name with a title after it")


def _longer_names(cast: Cast, mentions: Mentions, things: Things) -> Iterator[Link]:
    counts = {name: len(mentions.of(name)) for name in [*cast.people, *cast.given_names()]}
    longer: defaultdict[str, list[str]] = defaultdict(list)
    for person in cast.people:
        for short in dict.fromkeys(_short_names(person, cast, counts)):
            longer[short].append(person)
    for short, own in longer.items():
        first, *others = sorted(own, key=lambda name: -counts[name])
        rivals = [each for each in others if not each.endswith(first) and each not in things.names(short)]
        # A nickname before a name makes no other person, as another surname does.
        is_clear = all(counts[first] >= counts[each] * (_DOMINANT if len(each) == len(first) else 1) for each in rivals)
        if counts[first] >= 2 and is_clear and _stands_for(short, first, cast, mentions):
            yield Link(first, short, "the end of a longer name")
            least = max(_FEWEST, counts[first] / _DOMINANT)
            nicknamed = (each for each in rivals if len(each) > len(first) and counts[each] > least)
            yield from (Link(each, short, "a nickname before a name") for each in nicknamed)


def _short_names(person: str, cast: Cast, counts: Mapping[str, int]) -> Iterator[str]:
    """What is left of a name without its surname, its nickname or its first part."""
    for cut in range(1, len(person) - 1):
        rest = person[cut:].lstrip("·")
        if rest not in counts or rest in _TITLES or _RELATIVE.search(rest):
            continue
        # A full name may be seldom said, but then the tagger is sure of it, as it is not of a verb before a name.
        is_rare = counts[person] < max(_SEVERAL, counts[rest] / _RAREST_NICKNAME)
        is_verb = _dictionary()[1].get(person[0]) == "v" and cast.surname(rest)
        is_nickname = cut > 1 and person[:cut] not in counts and not is_rare
        is_foreign = "·" in person[cut - 1 : cut + 1]
        is_parted_here = is_foreign or is_nickname or (cast.surname(person) == person[:cut] and not is_verb)
        if is_parted_here and cast.people[person] >= (_SURE if is_rare and not is_foreign else _LIKELY):
            yield rest


def _stands_for(short: str, long: str, cast: Cast, mentions: Mentions) -> bool:
    places = mentions.of(long)
    bare = np.setdiff1d(mentions.of(short), places + len(long) - len(short))
    if len(bare) < (1 if short in cast.people else _FEWEST):
        return False
    # 龙王 is any dragon king, unless the one who is named is about wherever it is said.
    is_noun = not _dictionary()[1].get(short, "nr").startswith("nr") or len(short) == 2 < len(long) - 1
    if is_noun and np.mean(distances(bare, places) < _SAME_EPISODE) < _MOSTLY:
        return False
    is_only_a_name = cast.people.get(short, 0) >= _SURE and short not in _dictionary()[1]
    return bool(np.mean(distances(places, bare) < (_SAME_EPISODE if is_only_a_name else _NEAR)) >= 0.5)


def _by_company(form: str, meant: Sequence[str], mentions: Mentions, things: Things) -> Iterator[Link]:
    rivals = {tuple(each for each in things.names(person) if each != form): person for person in reversed(meant)}
    places = mentions.of(form)
    # 鹃姐姐 is mostly a piece of 紫鹃姐姐.
    inside: list[Array] = [mentions.of(person) + len(person) - 1 for person in meant]
    own = np.setdiff1d(places, np.concatenate([places[:0], *inside]))
    if not rivals or len(own) < max(_FEWEST, len(places) / 2):
        return
    gaps = np.stack(
        [distances(own, np.setdiff1d(mentions.of(*names), places[:, None] + np.arange(-2, 3))) for names in rivals]
    )
    is_nearest = gaps == gaps.min(axis=0)
    best = int(is_nearest.mean(axis=1).argmax())
    names, person = list(rivals.items())[best]
    # A full name may be far rarer than the form, as 王熙凤 is beside 凤姐.
    near = max(np.mean(gaps[best] < _NEAR), np.mean(distances(mentions.of(*names), own) < _NEAR))
    if is_nearest[best].sum() >= _MOSTLY * (len(own) + 2 * (len(rivals) > 1)) and near >= 0.5:
        yield Link(person, form, f"a form of address, which keeps company with {person} more than with any namesake")
