"""Where a name begins, when a bracket or a verb of naming shows where it ends."""

import re
from collections.abc import Container
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from chengci.read import general_dictionary
from chengci.text.function_words import CLASSES
from chengci.text.script import fold_script

LONGEST, _SHORT_MARKED = 32, 9
_MARKED = re.compile(r'(?:《([^《》]+)》|[“「『"]([^“”「」『』"]+)[”」』"]|\*\*([^*]+)\*\*|`([\w -]+)`)\s*$')
#: The bracket may stand inside the marks.
_OPENED = re.compile(r"(?:《|“|(?:^|[^*])\*\*)(\w[\w -]{1,15})$")
#: A firm's name may have a bracket in it.
_CLAUSE = re.compile(r"(?:[\w·&+-]|(?<=\w) (?=\w)|(?<=\w)[（(][一-鿿]{2,4}[）)](?=\w)|(?<=[A-Za-z])[./](?=\w))+$")
_OPENING = re.compile(
    r"^(?:.*(?:[唤喚叫][做作名]|子公司|[读讀]于)|[业業]?[经經](?=[^营營济濟理典])|第.{1,7}?[条條章节節]\s*|\d+\s+|[\d年月日]+[年月日]|[\w]{0,8}?指(?![标標数數针針令纹导導定挥]))"
)
_GRAMMAR = frozenset(" ".join(CLASSES[name] for name in CLASSES if name != "locative").split()) | {"比如", "例如", "如"}
#: Verbs that follow a noun, as those inside a name do, but take the name as their object.
_GRAMMAR |= {"设立", "建立", "成立", "设置", "组建", "从事", "提供", "属于", "成为", "作为", "实行"}
#: jieba's tags of prepositions, conjunctions, pronouns and particles, and then of what seldom opens a name.
_FUNCTION_TAGS, _OUTER_TAGS = ("p", "c", "r", "u"), ("v", "d", "m", "q", "f", "t")
#: After these, what looks like a name is only the end of a phrase or of a list.
_JOINING = "的之或及和与與、"
#: Characters for each English word, at the least.
_USUAL_RATIO = 1.6


class Ending(NamedTuple):
    name: str
    #: All that the name could be.
    clause: str
    is_part: bool = False
    #: The name with each further word before it, as far as a word of grammar.
    longer: tuple[str, ...] = ()


def marked_name(before: str) -> str | None:
    """What stands in title marks, quotation marks or bold type at the end."""
    found = _MARKED.search(before[-2 * LONGEST :])
    name = next(filter(None, found.groups())).strip() if found else ""
    return name if re.fullmatch(r"\w[^\[\]`]+", name) else None


@lru_cache(2**12)
def _tagged(clause: str) -> list[tuple[str, str]]:
    is_simplified = len(clause.encode("gb2312", "ignore")) == len(clause.encode("gbk", "ignore"))
    return list(general_dictionary().tag(clause if is_simplified else fold_script(clause, "simplified"), False))


def name_ending(before: str, terms: Container[str]) -> Ending | None:
    """The name with which this text ends. `terms` are those that the corpus is known to have.

    >>> [name_ending(each, ()).name for each in ("它使用了电池管理系统", "根据《民法典》", "成立质量保证部")]
    ['电池管理系统', '民法典', '质量保证部']
    """
    if name := marked_name(before):
        return Ending(name, name)
    if (opened := _OPENED.search(before.rstrip())) and (before.count("**") % 2 or "**" not in opened[0]):
        before = opened[1]
        if not re.search("[的之是在和与]", before) and len(before) <= _SHORT_MARKED:
            return Ending(before, before)
    before = before.rstrip()[-LONGEST:]
    if not (found := _CLAUSE.search(before)) or not (clause := _OPENING.sub("", found[0])):
        return None
    words = _tagged(clause)
    starts = list(accumulate((len(word) for word, _ in words), initial=0))
    first = len(words)
    is_grammar = [word in _GRAMMAR or tag.startswith(_FUNCTION_TAGS) for word, tag in words]
    limit = max((at + 1 for at, own in enumerate(is_grammar) if own), default=0)
    while first > limit:
        first -= 1
        # A verb belongs to a name near its end, as in 负载均衡, or after a noun, as in 电池管理系统.
        is_after_noun = first > 0 and words[first - 1][1].startswith(("n", "j", "b", "l")) and len(words[first][0]) > 1
        is_short = len(words) - first < 3 and len(clause) - starts[first + 1] < 4 and len(words[first][0]) + first > 1
        # Two lone characters are a word that the dictionary lacks, as 灭活 is.
        is_piece = first < len(words) - 1 and starts[first + 2] - starts[first] == 2
        if (
            words[first][1] in _OUTER_TAGS
            and first < len(words) - 1
            and not (is_after_noun or is_piece)
            and not (is_short and words[first][1] != "m")
        ):
            first += 1
            break
    term = next((clause[at:] for at in range(len(clause) - 1) if clause[at:] in terms), "")
    name = max(term, clause[starts[first] :].strip(), key=len)
    longer = [clause[starts[at] :].strip() for at in reversed(range(limit, first)) if words[at][1] not in ("m", "q")]
    is_part = before[: -len(name)].endswith(tuple(_JOINING))
    return Ending(name, clause, is_part, tuple(each for each in longer if len(each) > len(name))) if name[1:] else None


def translated_name(ending: Ending, english: str, terms: Container[str]) -> str | None:
    """A Chinese name has about two characters for each English word. One that is far off is not its translation."""
    is_initials = english.isupper() and english.isalpha() and len(english) < 7
    words = len(english) if is_initials else len(re.findall(r"[A-Z][a-z]+|[A-Z]{5,}|[A-Z]|[a-z]{4,}", english))
    least, most = (1.3 if is_initials else 1) * words, 3 * words + 4
    # A name that falls short of the usual length has mostly lost its first word.
    is_whole = words < 3 or (is_initials and (ending.name in terms or len(ending.name) < words))
    usual = 0 if is_whole else _USUAL_RATIO * words
    mended = next((each for each in (ending.name, *ending.longer[:2]) if len(each) >= usual), ending.name)
    if ending.is_part and len(mended) < usual:
        return None
    for name in (mended, "" if re.search("[的之是在和与]", ending.clause) else ending.clause):
        is_short_term = is_initials and len(name) == words == 3 and name in terms
        if (least <= len(name) <= most or is_short_term) and re.search("[一-鿿]$", name):
            return name
    return None


def full_name(ending: Ending, short: str) -> str | None:
    """The name of which `short` is made. A short name that is made of none stands for a description."""
    name, start = ending.name, ending.clause.rfind(short[0], 0, len(ending.clause) - len(ending.name))
    start -= start > 0 and ending.clause[start - 1] in "（("
    if short[0] not in name and start >= 0 and not re.search("[的之]", ending.clause[start:]):
        name = ending.clause[start:]
    elif ending.is_part and name in short:
        return None
    is_made_of = 3 * sum(each in name for each in short) >= 2 * len(short) or short.isascii() != name.isascii()
    return name if is_made_of and len(name) > len(short) * (not short.isascii()) else None
