"""What a text says in so many words: that two names are of one thing, or what a term means."""

import re
from collections.abc import Collection, Container, Iterator
from typing import NamedTuple

import polars as pl

from chengci.contrast.lines import Lines
from chengci.linking.edges import LONGEST, Ending, full_name, marked_name, name_ending, translated_name
from chengci.text.wrapping import HIDDEN


class Statement(NamedTuple):
    #: One of: definition, short name, other name, translation, style name, nickname.
    kind: str
    name: str
    #: Empty for a definition.
    other: str
    sentence: str


#: So far before a cue is its name looked for.
_REACH = 120
_HAN = "[一-鿿]"
_SHORTENS, _RENAMES = (
    "[简簡统統合][称稱][为為]?",
    "(?:[又也亦俗或别別全][称稱]|[又也亦]被[称稱]|[又也]叫|又名)[为為做作]?",
)
_NICKNAMES = "[绰綽诨諢混外别別道][号號名]|[小乳法表][名字]|法[号號]|人[称稱]|自[号號]"
_MEANS = "[是系係]指|指的是|[：:]\\s*[指謂]"
_OPEN, _CLOSE = '[“「『"《]', '[”」』"》]'
_OPENS_A_NAME = r"[（(]\s*(?:[A-Za-z]|即|下[称稱])|[A-Za-z*]\s?[（(]"
#: Only a sentence with one of these is looked at.
_CUE = "|".join([_SHORTENS, _RENAMES, _NICKNAMES, "所[称稱]|[称稱]之?[为為]|指|[，名\\s].{0,2}字", _OPENS_A_NAME])
_SENTENCE = re.compile(r"[^。！？\n]+[。！？]?")
_BRACKET = re.compile(r"[（(]((?:[^（()）]|[（(][^（()）]*[）)]){2,120})[）)]")
_LATIN = re.compile(r"[A-Za-z](?:[A-Za-z0-9&'’+/ -]|[.,](?= ?[A-Z]))*[A-Za-z0-9.+]")
_INTRODUCED = re.compile(
    rf"(?:以下|下文|下|或|英文|通常)?\s*(?:({_SHORTENS}|(?<=下)[称稱]|[缩縮][写寫][为為]?)|{_RENAMES}|即)[：:\s]*(.+)"
)
_NAMED = re.compile(
    rf"[，,]?\s*(?:({_SHORTENS})|{_RENAMES})[：:\s]*(?:{_OPEN}|\*\*)?([\w·]{{2,16}})(?:{_CLOSE}|\*\*)?\s*(?=[，,。；;（(]|$)"
)
_NAMING = re.compile(f"{_SHORTENS}|{_RENAMES}")
_IS_NAMING = re.compile("[为為做作名]|[俗别別全亦][称稱]")
_SURNAMED = re.compile(rf"姓({_HAN}{{1,2}}?)[，,\s]*[单單双雙]?[名讳諱]({_HAN}{{1,2}})$")
_GIVEN = re.compile(rf"[名讳諱]({_HAN})$")
_STYLED = re.compile(rf"[，,\s]*[表本]?字({_HAN}{{2}})(?:[，,][后後]改字?({_HAN}{{2}}))?(?=[，,。．.；;”]|者?也)")
_NICKNAMED = re.compile(
    rf"[，,]?(?:{_NICKNAMES})(?:[叫唤喚][做作]?|[为為曰是])?{_OPEN}?({_HAN}{{2,5}}){_CLOSE}?(?=[，,。；”]|$)"
)
_TERM = rf"(?:{_OPEN}|\*\*)?(?P<name>[\w·/ -]{{2,{LONGEST}}}?)(?:{_CLOSE}|\*\*)?"
_TERM += r"\s*(?:[（(][^（()）]{1,80}[）)])?(?:\*\*)?"
_START = r"(?:^|(?<=[，,；;：:、.．）)\s>]))"
_DEFINITIONS = [
    re.compile(rf"所[称稱][的之]?\s*{_TERM}者?(?:[，,：:\s]|(?=均?(?:{_MEANS}|指|包括|[为為謂係]|是)))"),
    re.compile(rf"(?<![简簡统統合又也亦俗名])[称稱]之?[为為]\s*{_TERM}[。；]?$"),
    re.compile(
        r"^[\s>\d.*-]*?\*\*(?P<name>[^*（()）：:，,、\[]{2,16}?)\s?(?:\*\*\s?)?[（(][A-Za-z][^（()）]+[）)](?:\*\*)?\s*[：:是].{6}"
    ),
]
_MEANT, _MEANING = re.compile(rf"{_START}{_TERM}[，,：:]? ?(?:一般|通常|主要|就|则|均)?$"), re.compile(_MEANS)
#: A row of a table of definitions.
_ROW = re.compile(r"^[\s|]*((?:[\w·-]{2,12}[、/])*[\w·-]{2,12}?)[\s|]*指[\s|]*([^\s|].{3,})$")
_FIRM = re.compile(
    r"[\w·（()）]{2,30}?(?:公司|集团|委员会|交易所|事务所|银行|大学|协会|中心|[局部院厂])(?=$|[，,。（(\s|])"
)
#: What stands before a term in its definition, and what shows that a string is no term.
_PREAMBLE = re.compile(
    r"^(?:第.{1,7}?[条條]\s*|[①-⑳])?(?:(?:本|前|上).{0,18}?(?:[称稱]|所[说指]|[规規]定|中)[的之]|所[谓謂]的?|前[款项項][的之]?|其中的?)?"
)
_NO_TERM = re.compile(
    r"^(?:[这這那它此该該即也而但本]|其(?!他)|一般|通常|主要|这里)|[这這那它了]|[的之不就也都]$|所[称稱]|^[\W\d]+$"
)


def statements_in(lines: Lines, terms: Container[str], about: Collection[str] | None) -> list[Statement]:
    """A `sentence` is as the source has it, but for hard wraps. Only lines with a name of `about` are read."""
    texts = pl.Series([lines.searched]).str.split("\n").explode()
    starts = (texts.str.len_chars() + 1).cum_sum().shift(fill_value=0)
    found: list[Statement] = []
    plain = texts.str.replace_all(HIDDEN, "")
    rows = (plain.str.contains(_HAN) if about is None else plain.str.contains_any([*about, "字"])).arg_true()
    rows = rows.filter(plain.gather(rows).str.contains(_CUE))
    for line, start in zip(texts.gather(rows).to_list(), starts.gather(rows).to_list(), strict=True):
        for match in _SENTENCE.finditer(line):
            sentence, written = match[0], lines.text[start + match.start() : start + match.end()]
            if HIDDEN in sentence:
                written = "".join(own for own, seen in zip(written, sentence, strict=True) if seen != HIDDEN)
            if re.search(_CUE, sentence := " ".join(sentence.replace(HIDDEN, "").split())):
                found += (Statement(*each, written.strip()) for each in read_sentence(sentence, terms))
    return found


def read_sentence(sentence: str, terms: Container[str]) -> Iterator[tuple[str, str, str]]:
    """The kind, name and other name of each statement.

    >>> list(read_sentence("荷电状态（SOC）是指剩余电量的比例。", ()))
    [('translation', '荷电状态', 'SOC'), ('definition', '荷电状态', '')]
    """
    for bracket in _BRACKET.finditer(sentence):
        yield from _bracketed(sentence[max(0, bracket.start() - _REACH) : bracket.start()], bracket[1].strip(), terms)
    plain = _BRACKET.sub("", sentence)
    for named in _NAMED.finditer(plain) if _NAMING.search(plain) else ():
        ending = name_ending(plain[: named.start()].removesuffix("以下"), terms)
        # In a story, 又叫 and 又称 are mostly plain verbs.
        is_verb = re.search("叫(?![做作])", named[0]) and (
            named[0][0] not in "，," or re.search("[了道“他她你我]", plain)
        )
        is_verb = is_verb or re.search("[了的]", named[2])
        if (
            ending
            and not is_verb
            and (named[1] or ending.name in terms or named[2] in terms or _IS_NAMING.search(named[0]))
        ):
            yield from _introduced(named[1] or "", ending, named[2].split("或"))
    if "字" in sentence or _NICKNAMED.search(sentence):
        yield from _personal(sentence, terms)
    yield from (("definition", name, "") for name in dict.fromkeys(_defined(sentence)))
    if (row := _ROW.match(sentence)) and (firm := marked_name(row[2].rstrip(" |")) or _firm(row[2])):
        yield from (
            ("short name", firm, name) for name in re.split("[、/]", row[1]) if full_name(Ending(firm, firm), name)
        )
    elif row and re.search(r"[\s|]指[\s|]", sentence):
        yield "definition", re.split("[、/]", row[1])[0], ""


def _firm(text: str) -> str | None:
    return (
        found[0] if (found := _FIRM.match(text)) and not re.search("[的了对在]|^[导定挥标令示出]", found[0]) else None
    )


def _introduced(shortening: str, ending: Ending, names: list[str]) -> Iterator[tuple[str, str, str]]:
    """A short name for a description, or for several things together, is defined and not linked."""
    for other in (name.strip() for name in names if re.fullmatch(r"[\w·&. -]{2,24}(?<!的)", name)):
        if not shortening:
            if not ending.is_part:
                yield "other name", ending.name, other
        elif shortening[0] not in "统統合" and (name := full_name(ending, other)):
            yield "short name", name, other
        elif other[0] not in "本各该該":
            yield "definition", other, ""


def _bracketed(before: str, inside: str, terms: Container[str]) -> Iterator[tuple[str, str, str]]:
    parts = [
        part.strip(" *`") for part in re.split(r"[，；;：]|,(?= ?(?:[A-Z]+\b|[一-鿿]))|:(?= ?[一-鿿])| - ", inside)
    ]
    introduced = [found for part in parts if (found := _INTRODUCED.fullmatch(part))]
    english = [part for part in parts if _LATIN.fullmatch(part) and _is_english_name(part)]
    if before.endswith("]") or not (introduced or english or parts[0] in terms):  # The first is a link in Markdown.
        return
    if not (ending := name_ending(before, terms)):
        return
    for found in introduced:
        names = re.findall(rf"{_OPEN}(.+?){_CLOSE}", found[2]) or re.split("或者?", found[2])
        yield from _introduced(found[1] or "", ending, [name for name in names if found[0][0] != "即" or name in terms])
    if latin := re.search(r"(?:^|\s|[一-鿿])([A-Za-z0-9][A-Za-z0-9 -]*)$", ending.name):
        # After a Latin name, a bracket is as often a remark or a call as another name.
        name = min((latin[1], latin[1].split()[-1]), key=lambda each: not _spell_each_other([each, *english[:1]]))
        is_spelled_out = _spell_each_other([name, *english[:1]])
        is_term = len(parts) == 1 and parts[0] in terms and len(parts[0]) > 3 and name[0].isupper()
        chinese = [part for part in parts if re.fullmatch(f"{_HAN}{{2,12}}", part) and not _INTRODUCED.match(part)]
        others = english[:1] * is_spelled_out + chinese[:1] * (is_spelled_out or is_term)
        yield from (("translation", name, other) for other in others)
    elif english and english[0] == parts[0] and (name := translated_name(ending, english[0], terms)):
        others = english[:2] if _spell_each_other(english[:2]) else english if len(english) == 1 else []
        yield from (("translation", name, other) for other in others)


def _spell_each_other(names: list[str]) -> bool:
    return len(names) == 2 and " " not in min(names, key=len) and _has_initials(*sorted(names, key=len))


def _is_english_name(text: str) -> bool:
    """Not an identifier, a unit, a number or a list."""
    is_other = re.search(r"\b[a-z]+[A-Z]|[a-z]\.[a-z]|\d\d|[\s-]\d|[A-Za-z]{2}/|/ |[A-Z]{3} [A-Z]+ [A-Z]", text)
    return not is_other and (len(text) > 3 or (text.isupper() and text.isalpha()))


def _has_initials(short: str, long: str) -> bool:
    letters = iter(long.lower())
    own = re.sub("[^a-z]", "", short.lower())
    return (
        len(long) > 2 * len(own) > 2
        and own[0] == long[0].lower()
        and sum(each in letters for each in own) >= len(own) - (len(own) > 3)
    )


def _personal(sentence: str, terms: Container[str]) -> Iterator[tuple[str, str, str]]:
    """A style name that follows a given name alone is stated of that one character."""
    subjects = {}
    for styled in _STYLED.finditer(sentence):
        before = sentence[: styled.start()]
        named = _SURNAMED.search(before) or _GIVEN.search(before)
        if subject := "".join(named.groups()) if named else _last_term(before, terms):
            subjects[styled.end()] = subject
            yield from (("style name", subject, style) for style in styled.groups() if style)
    for nicknamed in _NICKNAMED.finditer(sentence):
        if name := subjects.get(nicknamed.start()) or _last_term(sentence[: nicknamed.start()], terms):
            yield "nickname", name, nicknamed[1]


def _last_term(text: str, terms: Container[str]) -> str | None:
    return next((text[-size:] for size in (4, 3, 2) if text[-size:] in terms), None)


def _defined(sentence: str) -> Iterator[str]:
    found = [each for pattern in _DEFINITIONS for each in pattern.finditer(sentence)]
    verbs = (verb.start() for verb in _MEANING.finditer(sentence))
    for each in [*found, *filter(None, (_MEANT.search(sentence, max(0, at - _REACH), at) for at in verbs))]:
        name, is_formal = _PREAMBLE.sub("", each["name"].strip()).strip(), each.re is _DEFINITIONS[0]
        if (
            len(name) > 1
            and re.search(r"[^\W\d]", name)
            and (is_formal or not (_NO_TERM.search(name) or len(name) > 20))
        ):
            yield name
